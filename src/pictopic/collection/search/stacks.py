"""Each picture once among the results."""

from collections.abc import Callable

import numpy as np

from pictopic.arrays import Ids
from pictopic.store import Store


def first_of_each(ranked: Callable[[int | None], Ids], pictures: Ids, limit: int | None) -> Ids:
    """The file of each picture that ranks highest. `ranked` gives so many of the best files."""
    depth = limit and 2 * limit
    while True:
        ids = ranked(depth)
        first = np.sort(np.unique(pictures[ids], return_index=True)[1])
        if not (limit and depth) or len(first) >= limit or len(ids) < depth:
            return ids[first[:limit]]
        depth *= 4


def other_files(store: Store, ids: list[int]) -> dict[int, list[str]]:
    """For those that have copies or versions, the paths of these, the best first."""
    pictures, wanted = store.pictures.files(ids), set(ids)
    paths = store.photos.paths(photo for picture in pictures for photo in picture)
    return {
        photo: [paths[other][0] for other in picture if other != photo]
        for picture in pictures
        for photo in wanted.intersection(picture)
    }
