"""The page and its entry for each topic. It reads without its script, which adds the search."""

import hashlib
from base64 import b64encode
from collections import defaultdict
from html import escape
from pathlib import Path

import numpy as np

from pictopic.arrays import best_first
from pictopic.corpus.description import relevance
from pictopic.corpus.model import TopicModel
from pictopic.corpus.page import figures
from pictopic.corpus.page.layout import circles
from pictopic.files import write_output

MAPPED_TOPICS = 300
CORRELATED_TOPICS = 150

_RELATED_TOPICS = 4
_SEARCHED_WORDS = 100
_SEARCHED_CHANCE = 0.005  # of the likeliest word's: below it lies what the prior gives every word
_WEIGHTS = (0.2, 0.4, 0.6, 0.8, 1)  # the steps of the page's slider

_CONTROLS = """<form hidden>
<input type="search" id="search" placeholder="Search words and documents" aria-label="Search">
<label>Sort by <select id="order"><option>share{coherence}<option>number</select></label>
<label>Words: distinctive <input type="range" id="weight" min="0.2" max="1" step="0.2" value="1"
aria-label="From distinctive to frequent words"> frequent</label>
</form>"""


def write_topic_page(path: Path, model: TopicModel, n_words: int = 10) -> None:
    style, script = (
        Path(__file__).with_name(f"page.{x}").read_text("utf-8") for x in ("css", "js")
    )
    digest = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    entries = _Entries(model, n_words)
    by_share = np.argsort(-model.shares, kind="stable").tolist()
    mapped = by_share[:MAPPED_TOPICS]
    similarity = entries.roots[mapped] @ entries.roots[mapped].T
    placed = dict(zip(mapped, circles(similarity, model.shares[mapped]), strict=True))
    heading = f"{model.n_topics:,} topic{'s' * (model.n_topics != 1)}"
    facts = f"{model.method.upper()} · {len(model.vocabulary):,} terms"
    if model.coherences:
        facts += f" · mean coherence {np.mean(model.coherences):.2f}"
    else:
        facts += " · train the model again for coherence and typical documents"
    parts = [
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        f"<title>{heading}</title><style>{style}</style>",
        f"<header><h1>{heading}</h1><p>{facts}</p>",
        _CONTROLS.format(coherence="<option>coherence" * bool(model.coherences)),
        f"</header><main>{figures.topic_map(model, placed)}",
        '<div><p class="columns"><span id="found" role="status"></span><span>Share</span>',
        '<span title="How often its top words share a document, from -1 to 1">Coherence</span></p>',
        f'<div id="topics" data-words="{n_words}">',
        *(entries.entry(n, placed[n].family if n in placed else None) for n in by_share),
        "</div></div></main>",
    ]
    if model.correlations is not None and model.n_topics > 1:
        largest = by_share[:CORRELATED_TOPICS]
        parts.append(figures.correlation_map(model, largest, model.correlations))
    if model.trials:
        parts.append(figures.trial_table(model))
    parts.append(f"<script>{script}</script>")
    write_output(path, "\n".join(parts).encode(), ".html", ".htm")


class _Entries:
    def __init__(self, model: TopicModel, n_words: int) -> None:
        self._model, self._n_words = model, n_words
        self._chances = model.word_chances()
        self._overall = model.shares @ self._chances
        self.roots = np.sqrt(self._chances)  # their products are Bhattacharyya coefficients
        self._forms = defaultdict(list)
        for form, term in model.forms.items():
            self._forms[term].append(form)

    def entry(self, number: int, family: int | None) -> str:
        model = self._model
        share, coherence = model.shares[number], ""
        if model.coherences:
            coherence = f"{model.coherences[number]:.2f}"
        related = self._links("Similar words", number, self.roots @ self.roots[number], "similar")
        if model.correlations is not None:
            related += self._links("Occurs with", number, model.correlations[number], "correlated")
        return (
            f'<article id="topic-{number}" class="family-{family}" data-number="{number}"'
            f' data-share="{share:.6f}" data-coherence="{coherence}"'
            f' data-terms="{escape(self._searched_terms(number))}"><details name="topic"><summary>'
            f'<span class="number">{number}</span><h2>{escape(model.names[number])}</h2>'
            f"<span>{share:.1%}</span><span>{coherence}</span></summary>"
            f'<div class="body"><div>{self._words(number)}</div>'
            f"<div>{self._examples(number)}{related}</div></div></details></article>"
        )

    def _searched_terms(self, number: int) -> str:
        row = self._chances[number]
        columns = best_first(row, row >= _SEARCHED_CHANCE * row.max(), _SEARCHED_WORDS)
        terms = (self._model.vocabulary[column] for column in columns)
        return "|".join(" ".join([term, *self._forms[term]]) for term in terms)

    def _words(self, number: int) -> str:
        """Every word that some step of the slider shows, the likeliest first."""
        row, overall = self._chances[number], self._overall
        tops = (best_first(relevance(row, overall, w), row > 0, self._n_words) for w in _WEIGHTS)
        columns = sorted({column for top in tops for column in top}, key=lambda c: (-row[c], c))
        items = "".join(
            f'<li data-chance="{row[c]:.3g}" data-overall="{overall[c]:.3g}"'
            f' style="--weight:{row[c] / row.max():.0%}"{" hidden" * (place >= self._n_words)}>'
            f"<button>{escape(self._model.vocabulary[c])}</button>"
            f"<small>{self._model.shares[number] * row[c] / overall[c]:.0%}</small>"
            for place, c in enumerate(columns)
        )
        return f"<h3>Words <small>share of their uses</small></h3><ol class=words>{items}</ol>"

    def _examples(self, number: int) -> str:
        items = ""
        for text, weight in self._model.examples[number] if self._model.examples else ():
            title, _, opening = escape(text).rpartition("\n")
            part = f"{weight:+.2f}" if self._model.method == "lsa" else f"{weight:.0%}"
            items += f"<li><small>{part}</small><p><b>{title}</b> {opening}</p>"
        return items and f"<h3>Typical documents</h3><ol class=examples>{items}</ol>"

    def _links(self, heading: str, number: int, closeness: np.ndarray, kind: str) -> str:
        others = (closeness >= figures.VISIBLE_CORRELATION) & (np.arange(len(closeness)) != number)
        links = "".join(
            f'<li><a href="#topic-{other}">{figures.title(self._model, other)}</a>'
            f" <small>{closeness[other]:.2f}</small>"
            for other in best_first(closeness, others, _RELATED_TOPICS)
        )
        return links and f"<h3>{heading}</h3><ul class={kind}>{links}</ul>"
