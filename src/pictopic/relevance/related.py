"""What the keywords near a query in meaning add to it, for every photo at once.

A linear ridge regression gives each keyword a direction among the photos' vectors. Directions add
up, so those of the related keywords fold into one more query vector, and a search stays one scan.
"""

from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pictopic.arrays import AnyFloats, Floats, Mask, blocks, unit_rows
from pictopic.relevance.ranking import FULL_BELIEF
from pictopic.relevance.space import Rows

if TYPE_CHECKING:
    from scipy import sparse

_SAMPLE_PHOTOS, _KEPT_PHOTOS = 20_000, 512
_RIDGE = 6.0
_DOUBTING_PHOTOS = 3  # of text score 0, added to each keyword's own
_RELATED, _SAME = 0.35, 0.7  # similarities of meanings
_RIDGE_POINTS = 0.4  # for one standard deviation
_HALF_WEIGHT_PHOTOS = 30
_EXPANSION = 0.6
_PLAINLY_SHOWN = 3.0  # standard deviations of the text score
_CONSISTENCY = [0.85, 0.93]  # of free tagging, and of a controlled vocabulary


class RelatedKeywords(NamedTuple):
    meanings: Floats
    """Unit vectors, a row for each keyword."""
    directions: NDArray[np.float16]
    familiarity: Floats
    """From 0 to 1: whether the image-text model takes the word for what its photos show."""
    photos: Floats
    centre: Floats
    sample: AnyFloats
    """Some photos less the centre, to measure a direction's spread on."""
    belief_weight: Floats
    """One number: the points that a unit of a familiar keyword's log-odds is worth."""

    @classmethod
    def of(cls, vectors: Rows, tags: "sparse.csr_array", words: Floats, subjects: Mask) -> Self:
        """`words` are the keywords' vectors less the neutral word.

        Every photo counts alike, keyworded or not, so no other keyword changes a direction.
        """
        rows = np.arange(len(vectors))
        some = rows[:: -(-len(rows) // _SAMPLE_PHOTOS)]
        sample = vectors[some]
        sample -= (centre := sample.mean(axis=0))
        scatter = sample.T @ sample
        photos = tags.sum(axis=0).astype(np.float32)
        sums = -photos[:, None] * centre
        for part in blocks(len(rows), len(centre)):
            sums += tags[part].T @ vectors[rows[part]]
        ridge = np.float32(_RIDGE) * np.eye(len(centre), dtype=np.float32)
        directions = sums @ np.linalg.inv(scatter + ridge) * (len(some) / len(rows))

        meanings = unit_rows(words)
        spreads = np.sqrt(np.vecdot(meanings @ scatter, meanings).clip(1e-10) / len(some))
        agreement = np.vecdot(sums, meanings) / spreads / (photos + _DOUBTING_PHOTOS) * subjects
        known = np.flatnonzero(agreement > 1)
        typed = tags[some][:, known]
        completeness = _completeness(typed, sample, meanings[known] / spreads[known, None])
        consistency = _consistency(typed, meanings[known], tags[some][:, subjects].nnz)
        weight = FULL_BELIEF * completeness ** np.interp(consistency, _CONSISTENCY, [2, 0])
        return cls(
            meanings,
            directions.astype(np.float16),
            agreement.clip(0, 1).astype(np.float32),
            photos,
            centre,
            sample[:: -(-len(sample) // _KEPT_PHOTOS)].astype(np.float16),
            np.array([weight], np.float32),
        )

    def widened(self) -> Self:
        """Half precision keeps the file small, but converting it took longer than the sums."""
        return self._replace(sample=self.sample.astype(np.float32))

    def addition(self, departure: Floats, step: float, own: int | None) -> Floats:
        """What to add to a query's vector less the neutral word; `step` of it earns a point.

        `own` is the row of the keyword that the query names.
        """
        length = np.linalg.norm(departure) + np.float32(1e-9)
        # Not a BLAS product, whose threads would go on spinning beside the scan that follows.
        closeness = (np.vecdot(self.meanings, departure) / length - _RELATED) / (1 - _RELATED)
        weights = closeness.clip(0) ** 2 * self.familiarity
        if own is not None:
            weights *= self.familiarity[own]
            weights[own] = 0
        near = np.flatnonzero(weights)
        others = np.einsum("k,kd", weights[near], self.meanings[near]) / (weights.sum() + 0.5)
        expanded = unit_rows(departure / length + _EXPANSION * others) * length

        if own is not None:
            weights[own], near = 1, np.append(near, own)
        direction = np.einsum("k,kd", weights[near], self.directions[near])
        spread = np.vecdot(self.sample, direction).std() + 1e-9
        examples = np.vecdot(weights, self.photos)
        points = _RIDGE_POINTS * examples / (examples + _HALF_WEIGHT_PHOTOS)
        return np.asarray(expanded - departure + direction * (points * step / spread), np.float32)


def _completeness(typed: "sparse.csr_array", photos: Floats, words: Floats) -> float:
    """Of what keyworded photos plainly show, the share that was typed."""
    keyworded = np.flatnonzero(typed.count_nonzero(axis=1))
    shown = found = 0
    for part in blocks(len(keyworded), len(words)):
        plain = photos[keyworded[part]] @ words.T > _PLAINLY_SHOWN
        shown += int(plain.sum())
        found += int(typed[keyworded[part]].multiply(plain).sum())
    return (found + 10) / (shown + 30)


def _consistency(typed: "sparse.csr_array", meanings: Floats, all_tags: int) -> float:
    """Of the photos with a keyword or a word of the same meaning, the share that have the keyword.

    It is near 1 where each thing has one name. With free tagging, a keyword says how one person
    put it, and what is learned from it is narrower than what the word means.
    """
    either = np.zeros(len(meanings))
    for part in blocks(len(meanings), max(typed.shape)):
        same = (meanings @ meanings[part].T > _SAME).astype(np.float32)
        either[part] = (typed @ same > 0).sum(axis=0)
    own = typed.sum(axis=0)
    presumed = 0.05 * all_tags + 20  # a few familiar words do not speak for a private vocabulary
    return float((own @ (own / either.clip(1)) + presumed) / (own.sum() + presumed))
