"""How much each photo is like some images."""

from typing import Self

import numpy as np

from pictopic.arrays import Floats, Mask
from pictopic.collection.search.word_match import WordMatch
from pictopic.collection.state.snapshot import Snapshot
from pictopic.relevance import ranking

_LIKE_WEIGHT, _UNLIKE_WEIGHT = 2.0, 1.5
_ITSELF = 0.997  # a vector's similarity to its rounded copy is higher


class ExampleImages:
    def __init__(self, snapshot: Snapshot, vectors: Floats, allowed: Mask) -> None:
        self._snapshot, self._allowed = snapshot, allowed
        scales = snapshot.model.scales
        similarities = snapshot.similarities(vectors, allowed)
        self._same = similarities.max(axis=0) >= _ITSELF
        self._points = (similarities - scales.alike) / scales.image_step
        self._points[:, ~snapshot.embedded] = ranking.UNSEEN_POINTS
        self._nearest: Floats = self._points.max(axis=0)
        self.alike = self._nearest > 0

    def scores(self) -> Floats:
        scores: Floats = _LIKE_WEIGHT * (self._nearest + self._points.mean(axis=0)) / 2
        return scores

    def hits(self, words: WordMatch | None) -> Mask:
        """Those that also fit the words; if there are none, those that only fit the words."""
        if not words:
            return self.alike
        # The images give the main subject, so the words need only be a detail.
        both = self.alike & (words.relevant | (words.likeness.order > ranking.DETAIL_POINTS))
        return both if (both & self._allowed).any() else words.relevant

    def same_pictures(self) -> Mask:
        """The examples themselves, with their copies and versions."""
        pictures = self._snapshot.pictures
        return np.isin(pictures, pictures[self._same], kind="table")

    def penalty(self, hits: Mask, liked: Self | None) -> Floats:
        """For being like them in what sets them apart from the liked images, or from most hits."""
        if liked:
            points = self._nearest - liked._nearest
        else:
            points = self._nearest - (np.median(self._nearest[hits]) if hits.any() else 0)
        penalty: Floats = _UNLIKE_WEIGHT * points.clip(-1)
        return penalty
