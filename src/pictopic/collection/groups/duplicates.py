"""The copies, versions and bursts of a collection."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pictopic.arrays import blocks
from pictopic.collection.state.snapshot import Snapshot

BURST_SECONDS = 10

DuplicateKind = Literal["copy", "version", "burst"]


@dataclass(frozen=True)
class Duplicates:
    kind: DuplicateKind
    paths: list[str]
    """All files of a picture, or one for each picture of a burst. The best is first."""
    ids: list[int]


def find_duplicates(
    snapshot: Snapshot, page: slice, kind: DuplicateKind | None = None
) -> list[Duplicates]:
    """Pictures in the order of their best files' ids, and then bursts."""
    best = np.unique(snapshot.pictures[snapshot.pictures != np.arange(snapshot.size)])
    if kind == "burst":
        best = best[:0]
    elif kind:
        best = best[np.isin(best, snapshot.store.pictures.with_versions()) == (kind == "version")]
    found = list(_pictures(snapshot, best[page].tolist()))
    if kind in (None, "burst") and (page.stop is None or page.stop > len(best)):
        rest = [None if end is None else max(end - len(best), 0) for end in (page.start, page.stop)]
        bursts = _bursts(snapshot)[slice(*rest)]
        paths = snapshot.store.photos.paths(photo for burst in bursts for photo in burst)
        found += [Duplicates("burst", [paths[photo][0] for photo in ids], ids) for ids in bursts]
    return found


def _pictures(snapshot: Snapshot, best: list[int]) -> Iterator[Duplicates]:
    store = snapshot.store
    pictures = store.pictures.files(best)
    files = {each.id: each for each in store.photos.entries(p for ids in pictures for p in ids)}
    for ids in pictures:
        identical = len({files[photo].fingerprint for photo in ids}) == 1
        yield Duplicates("copy" if identical else "version", [files[p].path for p in ids], ids)


def _bursts(snapshot: Snapshot) -> list[list[int]]:
    """Pictures that repeat each other within seconds: the best rated first, then by id."""
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    pairs = snapshot.store.pictures.successive(BURST_SECONDS)
    pairs = snapshot.pictures[pairs[(pairs < snapshot.size).all(axis=1)]]
    pairs = pairs[(pairs[:, 0] != pairs[:, 1]) & snapshot.embedded[pairs].all(axis=1)]
    if not len(pairs):
        return []
    similarity = [
        np.vecdot(*map(snapshot.vectors.read, pairs[rows].T))
        for rows in blocks(len(pairs), snapshot.model.encoder.dimension)
    ]
    pairs = pairs[np.concatenate(similarity) >= snapshot.model.scales.repeating[0]]
    links = sparse.coo_array((np.ones(len(pairs)), pairs.T), shape=(snapshot.size,) * 2)
    labels, bursts = connected_components(links, directed=False)[1], defaultdict(list)
    for photo in np.unique(pairs).tolist():
        bursts[labels[photo]].append(photo)
    return [sorted(ids, key=lambda photo: -snapshot.ratings[photo]) for ids in bursts.values()]
