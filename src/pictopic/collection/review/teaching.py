"""Propose photos for a keyword from its examples alone, without waiting for a learning."""

from dataclasses import dataclass

import numpy as np

from pictopic.arrays import Floats, Ids, best_first
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors

_SAMPLE = 1000
_RIDGE = 0.05
_LIKELY_ABOVE = 0.9  # of the examples
_MOST_WORD_WEIGHT = 0.7
_WORD_AGREEMENT = [0.5, 2.5]  # how far the examples stand out for the word, in deviations


@dataclass(frozen=True)
class Proposal:
    path: str
    id: int
    score: float
    """Higher is better; comparable within one call only."""
    likely: bool
    """Whether it fits as well as the best examples do."""


def propose(
    snapshot: Snapshot, words: WordVectors, keyword: str, limit: int | None
) -> list[Proposal]:
    """Ridge regression of the examples against the rejected photos and a sample of the rest."""
    store = snapshot.store
    term = store.keywords.one_term(keyword)
    if term is None:
        return []
    carriers = snapshot.mask(store.keywords.photos_with(term.id))
    ruled = snapshot.mask(np.array([*snapshot.verdicts(term.id)], np.int64))
    unjudged = snapshot.embedded & ~carriers & ~ruled
    if not ((carriers & snapshot.embedded).any() and unjudged.any()):
        return []
    examples, rejected, others = (
        snapshot.vectors.read(_sample(np.flatnonzero(photos & snapshot.embedded)))
        for photos in (carriers, ruled & ~carriers, unjudged)
    )
    centre = others.mean(axis=0)
    examples, rejected, others = examples - centre, rejected - centre, others - centre

    direction, left_out = _fit(examples, rejected, others)
    word = words.of_text(keyword)
    word_spread, spread = ((others @ each).std() + 1e-6 for each in (word, direction))
    agreement = (examples @ word).mean() / word_spread
    word = word * np.interp(agreement, _WORD_AGREEMENT, [0, _MOST_WORD_WEIGHT]) / word_spread
    query = (direction / spread + word).astype(np.float32)
    scores = snapshot.similarities(query[None])[0] - centre @ query
    bar = np.quantile(left_out / spread + examples @ word, _LIKELY_ABOVE)

    best = best_first(scores, unjudged, limit).tolist()
    paths = store.photos.paths(best)
    return [
        Proposal(paths[photo][0], photo, float(scores[photo]), bool(scores[photo] >= bar))
        for photo in best
        if photo in paths
    ]


def _sample(ids: Ids) -> Ids:
    return ids[:: len(ids) // _SAMPLE + 1]


def _fit(examples: Floats, rejected: Floats, others: Floats) -> tuple[Floats, Floats]:
    """The direction, and what each example would score if it had been left out."""
    scatter = (
        examples.T @ examples / len(examples)
        + rejected.T @ rejected / (len(examples) + len(rejected))
        + others.T @ others / len(others)
    )
    scatter[np.diag_indices_from(scatter)] += _RIDGE
    pulls = np.linalg.solve(scatter, examples.T / len(examples)).T
    direction, leverage = pulls.sum(axis=0), (pulls * examples).sum(axis=1)
    return direction, (examples @ direction - leverage) / (1 - leverage)
