"""The examples that look most like a photo."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pictopic.arrays import Floats, Ids, Mask, blocks, unit_rows
from pictopic.latent.neighbours import as_matrix, nearest
from pictopic.relevance.space import Rows, Space

NEIGHBOURS = 30
CLOSE, WIDE = 0.05, 0.2  # bandwidths of their votes


class Neighbours(NamedTuple):
    """For some photos, the nearest of the examples. No photo is its own neighbour."""

    rows: Ids
    photos: Ids
    similarity: Floats
    look: NDArray[np.float16]
    """The mean sketch of the closest."""

    @classmethod
    def of(cls, space: Space, vectors: Rows, rows: Ids, examples: Ids) -> Self:
        points = space.sketch(vectors, examples)
        lengths = np.sqrt(np.einsum("ij,ij->i", points, points)).clip(1e-12)
        points /= lengths[:, None]
        own = np.array_equal(rows, examples)
        queries = points if own else unit_rows(space.sketch(vectors, rows))
        found, similarity = nearest(points, NEIGHBOURS + 1, queries)
        photos = examples[found]
        similarity[photos == rows[:, None]] = -np.inf
        neighbours = cls(rows, photos, similarity, np.empty(queries.shape, np.float16))
        for part in blocks(*queries.shape):
            shares = neighbours.part(part).nearness(CLOSE)
            shares *= lengths[found[part]] / (shares.sum(axis=1, keepdims=True) + 0.1)
            neighbours.look[part] = as_matrix(found[part], shares, len(points)) @ points
        return neighbours

    def part(self, part: slice) -> "Neighbours":
        return Neighbours._make(field[part] for field in self)

    def nearness(self, bandwidth: float, among: Mask | bool = True) -> Floats:
        """Weights that are 1 for each photo's nearest."""
        similarity = np.where(among, self.similarity, -np.inf)
        best = similarity.max(axis=1, keepdims=True, initial=-1)
        return np.asarray(np.exp((similarity - best) / bandwidth), np.float32)
