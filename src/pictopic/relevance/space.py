"""The coordinates in which a collection's photos and words are compared."""

from typing import TYPE_CHECKING, NamedTuple, Protocol, Self

import numpy as np

from pictopic.arrays import Floats, Ids, Mask, blocks, unit_rows

if TYPE_CHECKING:
    from scipy import sparse

DOUBTING_PHOTOS = 3  # of text score 0, added to each keyword's own
_NEIGHBOUR_DIMENSIONS = 192
_SAMPLE_PHOTOS = 20_000


class Rows(Protocol):
    """Photos' vectors: an array, or something that reads them when asked."""

    def __len__(self) -> int: ...

    def __getitem__(self, rows: Ids, /) -> Floats: ...


class Space(NamedTuple):
    """The collection's own coordinates for photos and words."""

    centre: Floats
    axes: Floats
    words: Floats
    """Scaled so that their products with centred photos have unit variance."""
    meanings: Floats
    """Unit vectors, for comparing words with one another."""

    @classmethod
    def of(cls, vectors: Rows, word_vectors: Floats, neutral_word: Floats) -> Self:
        from scipy import linalg  # a search reads this class, and needs no SciPy

        from pictopic.relevance.blas import one_thread

        sample = vectors[np.arange(0, len(vectors), -(-len(vectors) // _SAMPLE_PHOTOS))]
        sample -= (centre := sample.mean(axis=0))
        covariance = sample.T @ sample / len(sample)
        with one_thread():
            axes = linalg.eigh(covariance, driver="evd")[1][:, -_NEIGHBOUR_DIMENSIONS:]
        words = word_vectors - neutral_word
        spread = np.sqrt(np.einsum("kd,kd->k", words @ covariance, words).clip(1e-10))
        return cls(centre, axes, words / spread[:, None], unit_rows(words))

    def of_keywords(self, chosen: Mask) -> Self:
        return self._replace(words=self.words[chosen], meanings=self.meanings[chosen])

    def directions(self, vectors: Floats) -> Floats:
        return unit_rows(vectors - self.centre)

    def sketch(self, vectors: Rows, rows: Ids) -> Floats:
        """Short vectors that are good enough to find neighbours by."""
        sketches = np.empty((len(rows), self.axes.shape[1]), np.float32)
        for part in blocks(len(rows), len(self.centre)):
            sketches[part] = (vectors[rows[part]] - self.centre) @ self.axes
        return sketches

    def text_scores(self, vectors: Floats) -> Floats:
        return (vectors - self.centre) @ self.words.T

    def text_agreement(self, vectors: Rows, tags: "sparse.csr_array") -> Floats:
        """The mean text score of each keyword's photos, drawn towards 0 if they are few."""
        rows, counts = np.flatnonzero(tags.sum(axis=1)), tags.sum(axis=0)
        sums = -counts[:, None] * self.centre
        for part in blocks(len(rows), len(self.centre)):
            sums += tags[rows[part]].T @ vectors[rows[part]]
        agreement: Floats = np.einsum("kd,kd->k", sums, self.words) / (counts + DOUBTING_PHOTOS)
        return agreement
