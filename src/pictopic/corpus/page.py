"""A model's topics as one HTML file that needs nothing else."""

from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pictopic.corpus.model import Topic, TopicModel
from pictopic.files import write_output

MAPPED_TOPICS = 150

_CELL, _LABEL_WIDTH = 14, 280  # pixels
_VISIBLE_CORRELATION = 0.03
_RELATED_TOPICS = 3

_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Topics</title>
<style>
  :root { color-scheme: light dark; font: 14px/1.5 system-ui, sans-serif }
  body { margin: 2rem } small { font-weight: normal; opacity: .7 }
  main { display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fill, minmax(190px, 1fr)) }
  h3, ol { margin: 0; padding: 0; list-style: none } article:target { outline: 2px solid #d9730d }
  li { padding: 0 .3rem; margin-top: 1px; overflow-wrap: anywhere;
       background: linear-gradient(90deg, #4a90d944 var(--weight), transparent 0) }
  text { fill: currentColor; font-size: 11px; text-anchor: end }
</style>
"""


def write_topic_page(path: Path, model: TopicModel, n_words: int = 10) -> None:
    topics = sorted(model.topics(n_words), key=lambda topic: -topic.share)
    parts = [
        _HEAD,
        f"<h1>{len(topics)} topics <small>{model.method.upper()},"
        f" {len(model.vocabulary):,} terms</small></h1>\n<main>",
        *(_card(topic, model.correlations) for topic in topics),
        "</main>",
    ]
    if model.correlations is not None and len(topics) > 1:
        parts.append(_correlation_map(topics[:MAPPED_TOPICS], model.correlations))
    write_output(path, "\n".join(parts).encode(), ".html", ".htm")


def _name(topic: Topic) -> str:
    return escape(f"{topic.number}: {', '.join(topic.words[:3])}")


def _card(topic: Topic, correlations: NDArray[Any] | None) -> str:
    words = "".join(
        f'<li style="--weight: {max(weight, 0) / topic.weights[0]:.0%}">{escape(word)}</li>'
        for word, weight in zip(topic.words, topic.weights, strict=True)
    )
    related = ""
    if correlations is not None:
        row = correlations[topic.number]
        links = [
            f'<a href="#topic-{other}">{other}</a>'
            for other in np.argsort(-row)[: _RELATED_TOPICS + 1]
            if other != topic.number and row[other] > _VISIBLE_CORRELATION
        ]
        related = f"<small>Goes with {', '.join(links)}</small>" if links else ""
    return (
        f'<article id="topic-{topic.number}"><h3>{topic.number} <small>{topic.share:.1%}</small>'
        f"</h3><ol>{words}</ol>{related}</article>"
    )


def _correlation_map(topics: Sequence[Topic], correlations: NDArray[Any]) -> str:
    """A heat map, ordered so that topics that occur together form blocks."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    numbers = [topic.number for topic in topics]
    distances = 1 - correlations[np.ix_(numbers, numbers)][np.triu_indices(len(topics), 1)]
    tree = linkage(distances.clip(min=0), "average", optimal_ordering=True)
    ordered = [topics[position] for position in leaves_list(tree)]
    shapes = []
    for row, topic in enumerate(ordered):
        shapes.append(
            f'<a href="#topic-{topic.number}"><text x="{_LABEL_WIDTH - 6}"'
            f' y="{(row + 1) * _CELL - 3}">{_name(topic)}</text></a>'
        )
        for column, other in enumerate(ordered):
            if abs(value := correlations[topic.number, other.number]) >= _VISIBLE_CORRELATION:
                shapes.append(
                    f'<rect x="{_LABEL_WIDTH + column * _CELL}" y="{row * _CELL}" width="{_CELL}"'
                    f' height="{_CELL}" fill="{"#d9730d" if value > 0 else "#4a90d9"}"'
                    f' opacity="{abs(value):.2f}"><title>{value:+.2f} with {_name(other)}</title>'
                    "</rect>"
                )
    side = len(ordered) * _CELL
    return (
        f"<h2>Correlations <small>among the {len(ordered)} largest topics. Orange: together;"
        f' blue: apart</small></h2>\n<svg width="{_LABEL_WIDTH + side}" height="{side}">'
        f"{''.join(shapes)}</svg>"
    )
