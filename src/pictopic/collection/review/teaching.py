"""Propose photos for a keyword from its examples alone, without waiting for a learning."""

from dataclasses import dataclass

import numpy as np

from pictopic.arrays import Floats, Ids, Mask, best_first
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors

_SAMPLE = 1000
_RIDGE = 0.05
_LEAST_LIKENESS = 1.0  # how far examples stand out for one another, in deviations, to vouch for any
_MOST_WORD_WEIGHT = 0.7
_WORD_AGREEMENT = [0.5, 2.5]  # how far the examples stand out for the word, in deviations


@dataclass(frozen=True)
class Proposal:
    path: str
    id: int
    score: float
    """Higher is better; comparable within one call only."""
    likely: bool
    """Whether more examples score below it than rejected photos do above it."""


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
    judged = left_out / spread + np.vstack([examples, rejected]) @ word
    of_examples, of_rejected = np.split(judged, [len(examples)])
    are_alike = of_examples.mean() > _LEAST_LIKENESS * (others @ query).std()
    likely = _among_the_examples(scores, of_examples, of_rejected) & are_alike

    best = best_first(scores, unjudged, limit).tolist()
    paths = store.photos.paths(best)
    return [
        Proposal(paths[photo][0], photo, float(scores[photo]), bool(likely[photo]))
        for photo in best
        if photo in paths
    ]


def _among_the_examples(scores: Floats, of_examples: Floats, of_rejected: Floats) -> Mask:
    """Accepting the best photos leaves lower scores, so the bar cannot lie at the best examples."""
    below = np.searchsorted(np.sort(of_examples), scores, "right")
    above = len(of_rejected) - np.searchsorted(np.sort(of_rejected), scores)
    return below > above


def _sample(ids: Ids) -> Ids:
    return ids[:: len(ids) // _SAMPLE + 1]


def _fit(examples: Floats, rejected: Floats, others: Floats) -> tuple[Floats, Floats]:
    """The direction, and what each example, then each rejected photo, would score if left out."""
    judged = np.vstack([examples, rejected])
    is_example = np.arange(len(judged)) < len(examples)
    weighted = judged / np.where(is_example, len(examples), len(judged)).astype(np.float32)[:, None]
    scatter = weighted.T @ judged + others.T @ others / len(others)
    scatter[np.diag_indices_from(scatter)] += _RIDGE
    pulls = np.linalg.solve(scatter, weighted.T).T
    direction, leverage = pulls[is_example].sum(axis=0), (pulls * judged).sum(axis=1)
    return direction, (judged @ direction - leverage * is_example) / (1 - leverage)
