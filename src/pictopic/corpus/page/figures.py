"""The page's drawings, as SVG, and its table of trials."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pictopic.corpus.model import TopicModel
from pictopic.corpus.page.layout import SIDE, Circle, in_blocks

VISIBLE_CORRELATION = 0.03

_CELL, _LABEL_WIDTH, _LABEL_CHARACTERS = 14, 260, 38
_RADIUS_FOR_NUMBER = 8


def title(model: TopicModel, number: int) -> str:
    return escape(f"{number}: {model.names[number]}")


def topic_map(model: TopicModel, placed: dict[int, Circle]) -> str:
    shapes = "".join(
        f'<a href="#topic-{number}" id="circle-{number}" class="family-{family}" tabindex="-1"'
        f' data-share="{model.shares[number]:.1%}"><title>{title(model, number)}</title>'
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}"/>'
        + (f'<text x="{x:.1f}" y="{y:.1f}">{number}</text>' * (radius >= _RADIUS_FOR_NUMBER))
        + "</a>"
        for number, (x, y, radius, family) in placed.items()
    )
    some = f" These are the {len(placed)} largest." if len(placed) < model.n_topics else ""
    return (
        f'<figure id="map"><svg viewBox="0 0 {SIDE} {SIDE}" aria-label="Map of the topics">'
        f'<g id="links"></g>{shapes}</svg><figcaption><b id="pointed"></b>Topics with similar'
        f" words lie together and share a colour. Area shows share.{some}</figcaption></figure>"
    )


def correlation_map(model: TopicModel, numbers: Sequence[int], correlations: NDArray[Any]) -> str:
    ordered = [numbers[place] for place in in_blocks(correlations[np.ix_(numbers, numbers)])]
    strongest = abs(correlations - np.eye(len(correlations))).max().clip(min=VISIBLE_CORRELATION)
    shapes = []
    for row, number in enumerate(ordered):
        label = f"{model.names[number][:_LABEL_CHARACTERS]} {number}"
        top, left = (row + 2) * _CELL, _LABEL_WIDTH + row * _CELL
        shapes.append(
            f'<a href="#topic-{number}" tabindex="-1">'
            f'<text x="{_LABEL_WIDTH - 6}" y="{top + _CELL - 3}">{escape(label)}</text>'
            f'<text transform="translate({left + 3} {2 * _CELL - 4}) rotate(90)">{number}</text>'
            "</a>"
        )
        for column, other in enumerate(ordered):
            if abs(value := correlations[number, other]) >= VISIBLE_CORRELATION:
                kind = "same" if other == number else "together" if value > 0 else "apart"
                shapes.append(
                    f'<rect x="{_LABEL_WIDTH + column * _CELL}" y="{top}" width="{_CELL - 1}"'
                    f' height="{_CELL - 1}" class="{kind}" opacity="{abs(value) / strongest:.2f}">'
                    f"<title>{value:+.2f} with {title(model, other)}</title></rect>"
                )
    side = len(ordered) * _CELL
    among = f" among the {len(ordered)} largest topics" if len(ordered) < model.n_topics else ""
    return (
        f'<section id="correlations"><h2>Correlations{among}</h2><p>Orange topics occur in the same'
        f" documents, and blue ones in different ones. Full colour is {strongest:.2f}.</p>"
        f'<div class="wide" tabindex="0"><svg width="{_LABEL_WIDTH + side}"'
        f' height="{side + 2 * _CELL}">{"".join(shapes)}</svg></div></section>'
    )


def trial_table(model: TopicModel) -> str:
    rows = "".join(
        f"<tr{' class=chosen' * (number == model.n_topics)}><td>{number}<td>{perplexity:,.1f}"
        f"<td>{coherence:.3f}"
        for number, perplexity, _, coherence in model.trials
    )
    return (
        f"<section><h2>Why {model.n_topics} topics</h2><p>Of the numbers that predict held-out"
        " documents well (a low perplexity), this is the most coherent.</p>"
        f"<table><tr><th>Topics<th>Perplexity<th>Coherence{rows}</table></section>"
    )
