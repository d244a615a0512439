"""Where topics lie on the map, and which of them are alike."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage
from scipy.spatial.distance import squareform

SIDE = 600
FAMILIES = 8

_FILLED = 0.22  # the share of the map that circles cover
_SMALLEST_RADIUS, _LARGEST_RADIUS, _GAP = 5, 70, 2
_PUSHES = 200


class Circle(NamedTuple):
    x: float
    y: float
    radius: float
    family: int


def circles(similarity: NDArray[Any], shares: NDArray[Any]) -> list[Circle]:
    """Similar topics lie near each other, by t-SNE on Hellinger distances. None hides another."""
    radii = SIDE * np.sqrt(_FILLED * shares / shares.sum() / np.pi)
    radii = (radii * min(1, _LARGEST_RADIUS / radii.max())).clip(min=_SMALLEST_RADIUS)
    if len(shares) == 1:
        return [Circle(SIDE / 2, SIDE / 2, float(radii[0]), 0)]
    from sklearn.manifold import TSNE

    distances = np.sqrt((1 - similarity).clip(min=0))
    perplexity = min(8, max(1, len(shares) / 3))
    tsne = TSNE(
        perplexity=perplexity, metric="precomputed", init="random", method="exact", random_state=0
    )
    points = tsne.fit_transform(distances).astype(float)
    points = (points - points.min(axis=0)) / np.ptp(points, axis=0).clip(min=1e-9)
    margin = radii.max() + _GAP
    points = _pushed_apart(margin + points * (SIDE - 2 * margin), radii)
    count = min(FAMILIES, round(len(shares) ** 0.5))
    families = fcluster(_tree(distances, "ward"), count, "maxclust") - 1
    return list(map(Circle, *points.T.tolist(), radii.tolist(), families.tolist()))


def in_blocks(correlations: NDArray[Any]) -> list[int]:
    """An order in which topics that occur together are neighbours."""
    return leaves_list(_tree((1 - correlations).clip(min=0), "average")).tolist()


def _tree(distances: NDArray[Any], method: str) -> NDArray[Any]:
    return linkage(squareform(distances, checks=False), method, optimal_ordering=True)


def _pushed_apart(points: NDArray[Any], radii: NDArray[Any]) -> NDArray[Any]:
    margins = radii[:, None] + _GAP
    for _ in range(_PUSHES):
        offsets = points[:, None] - points
        distances = np.linalg.norm(offsets, axis=2).clip(min=1e-6)
        overlaps = (margins + radii - distances).clip(min=0)
        points = points + (offsets * (overlaps / distances / 2)[..., None]).sum(axis=1)
        points = points.clip(margins, SIDE - margins)
    return points
