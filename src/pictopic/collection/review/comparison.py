"""Compare keywords by their meanings and by their photos."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from pictopic.arrays import Floats, Ids, unit_rows
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors

_LOOK_ALIKE = 0.5
_TOLD_APART = 2.2  # standard deviations between two keywords' photos
_EXAMPLE_PHOTOS = 60
# Words that differ in one of these ways are close for a text model, and never the same.
_CONTRASTS = (
    ("morning", "evening"),
    ("summer", "winter"),
    ("young", "adult"),
    ("male", "female"),
    ("small", "large"),
    ("city", "country"),
    ("indoors", "outdoors"),
)


class Comparison:
    def __init__(self, snapshot: Snapshot, words: WordVectors, term_ids: list[int]) -> None:
        self._snapshot, self._term_ids = snapshot, term_ids
        self._meanings = unit_rows(words.of_terms(term_ids) - words.neutral_word)
        self._meaning = dict(zip(term_ids, self._meanings, strict=True))
        poles = words.of_fixed_list([word for pair in _CONTRASTS for word in pair])
        self._contrasts = unit_rows(poles[::2] - poles[1::2])
        photo_ids = np.flatnonzero(snapshot.embedded)
        sample = snapshot.vectors.read(photo_ids[:: len(photo_ids) // 2000 + 1])
        self._centre = sample.mean(axis=0)
        self._sample = sample - self._centre
        self._look, self._photos = cache(self._mean_photo), cache(self._embedded_with)

    def close_in_meaning(self, least: float) -> Iterator[tuple[int, int]]:
        for rows in np.argwhere(np.triu(self._meanings @ self._meanings.T, 1) >= least):
            yield self._term_ids[rows[0]], self._term_ids[rows[1]]

    def closeness(self, one: int, other: int) -> float:
        return float(self._meaning[one] @ self._meaning[other])

    def sameness(self, one: int, other: int) -> float:
        """Their closeness, less the plainest contrast between them."""
        difference = unit_rows(self._meaning[one] - self._meaning[other])
        return self.closeness(one, other) - float(np.abs(self._contrasts @ difference).max())

    def look_alike(self, one: int, other: int) -> bool:
        """Whether their photos are alike, also in what the two words differ in."""
        first, second = self._look(one), self._look(other)
        difference = self._meaning[one] - self._meaning[other]
        return bool(
            unit_rows(first) @ unit_rows(second) >= _LOOK_ALIKE
            and (first - second) @ difference <= _TOLD_APART * (self._sample @ difference).std()
        )

    def is_part_of(self, one: int, other: int) -> bool:
        """Whether most photos of the first have the second, but not the other way round."""
        first, second = self._photos(one), self._photos(other)
        return bool(len(first) / 2 < np.isin(first, second).sum() < len(second) / 2)

    def _embedded_with(self, term: int) -> Ids:
        snapshot = self._snapshot
        return np.flatnonzero(
            snapshot.mask(snapshot.store.keywords.photos_with(term)) & snapshot.embedded
        )

    def _mean_photo(self, term: int) -> Floats:
        photos = self._photos(term)
        some = photos[:: len(photos) // _EXAMPLE_PHOTOS + 1]
        mean: Floats = self._snapshot.vectors.read(some).mean(axis=0) - self._centre
        return mean
