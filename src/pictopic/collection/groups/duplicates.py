"""The copies, versions and bursts of a collection."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pictopic.arrays import Ids, blocks
from pictopic.collection.state.snapshot import Snapshot
from pictopic.relevance.shoots import DAY

BURST_SECONDS = 10
_FIRST_PAIRS = 1000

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
        bursts = _bursts(snapshot, rest[1])[slice(*rest)]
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


def _bursts(snapshot: Snapshot, count: int | None) -> list[list[int]]:
    """Pictures that repeat each other within seconds: the best rated first, then by id.

    Photos are compared in the order of their ids, until the first `count` bursts are whole.
    """
    pairs = np.sort(snapshot.pictures[_successive(snapshot)], axis=1)
    pairs = pairs[(pairs[:, 0] != pairs[:, 1]) & snapshot.embedded[pairs].all(axis=1)]
    pairs = pairs[np.argsort(pairs[:, 0], kind="stable")]
    repeating, bursts, done = pairs[:0], [], 0
    while done < len(pairs):
        more = pairs[done : (done := 4 * done + _FIRST_PAIRS)]
        repeating = np.vstack([repeating, _repeating(snapshot, more)])
        bursts = _joined(repeating)[:count]
        if len(bursts) == count and max(map(max, bursts), default=0) < more[-1, 0]:
            break
    return [sorted(ids, key=lambda photo: -snapshot.ratings[photo]) for ids in bursts]


def _successive(snapshot: Snapshot) -> Ids:
    """Rows of a photo and the next from its camera, if that came within seconds."""
    times, cameras = snapshot.store.circumstances.times(snapshot.size), np.zeros(snapshot.size, int)
    photos, names = snapshot.columns.name_pairs("camera")
    cameras[photos] = names
    ids = np.flatnonzero(times % DAY > 0)  # a bare date is stored as its midnight
    ids = ids[np.lexsort((times[ids], cameras[ids]))]
    at = np.flatnonzero((np.diff(times[ids]) <= BURST_SECONDS) & (np.diff(cameras[ids]) == 0))
    return np.column_stack([ids[at], ids[at + 1]])


def _repeating(snapshot: Snapshot, pairs: Ids) -> Ids:
    similarity = [
        np.vecdot(*map(snapshot.vectors.read, pairs[rows].T))
        for rows in blocks(len(pairs), snapshot.model.encoder.dimension)
    ]
    repeating: Ids = pairs[np.concatenate(similarity) >= snapshot.model.scales.repeating[0]]
    return repeating


def _joined(pairs: Ids) -> list[list[int]]:
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    photos, ends = np.unique(pairs.ravel(), return_inverse=True)
    links = sparse.coo_array(
        (np.ones(len(pairs)), (ends[::2], ends[1::2])), shape=(len(photos),) * 2
    )
    labels, groups = connected_components(links, directed=False)[1], defaultdict(list)
    for photo, label in zip(photos.tolist(), labels.tolist(), strict=True):
        groups[label].append(photo)
    return list(groups.values())
