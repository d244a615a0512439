"""The part of a large collection that bears on a few photos, so that the rest need not be read."""

import numpy as np

from pictopic.arrays import Ids, Mask, best_first, blocks
from pictopic.collection.state.snapshot import Snapshot
from pictopic.relevance.shoots import AREA, NO_GROUP, Circumstances
from pictopic.relevance.space import Space

_NEAR_A_SHOOT = 500  # photos: in time, in its folder, and in its area
_LEAST_SAMPLE = 2000
_LOOK_ALIKES = 100  # the model picks its own from these, by a finer measure
_CARRIERS = 200


def surroundings(snapshot: Snapshot, known: Circumstances, ids: Ids) -> Ids:
    """These photos, those `known` to be near them, and a sample of all that outnumbers both."""
    own = snapshot.circumstances_among(ids)
    count = _NEAR_A_SHOOT * len(np.unique(own.shoots))
    usable = snapshot.mask(np.arange(len(known.times))) & snapshot.embedded
    times, folders = snapshot.padded(known.times), snapshot.padded(known.folders)
    near = [ids, _some(usable & np.isin(folders, own.folders), count)]
    if len(moments := np.sort(own.times[~np.isnan(own.times)])):
        nearest = moments[((moments[1:] + moments[:-1]) / 2).searchsorted(times)]
        closeness = -np.abs(times - nearest).astype(np.float32)
        near.append(best_first(closeness, usable & ~np.isnan(times), count))
    if not np.isnan(own.positions).all():
        areas = np.setdiff1d(own.squares(AREA), NO_GROUP)
        near.append(_some(usable & snapshot.padded(np.isin(known.squares(AREA), areas)), count))
    sample = _some(snapshot.embedded, max(2 * sum(map(len, near)), _LEAST_SAMPLE))
    return np.unique(np.concatenate([*near, sample]))


def look_alikes(snapshot: Snapshot, space: Space, ids: Ids, examples: Mask) -> Ids:
    """`examples` has a row for each set of photos among which to look."""
    queries = (snapshot.vectors.read(ids) - space.centre) @ space.axes @ space.axes.T
    found = [
        best_first(scores, among, _LOOK_ALIKES)
        for part in blocks(len(ids), snapshot.size // 4)
        for scores in snapshot.similarities(queries[part])
        for among in examples
    ]
    return np.concatenate(found)


def some_carriers(snapshot: Snapshot, ids: Ids) -> Ids:
    """Of these photos' keywords, to tell which others those come with."""
    keywords = snapshot.store.keywords
    terms = np.unique(keywords.pairs(ids)[1]).tolist()
    return np.concatenate([ids, *(keywords.some_photos_with(term, _CARRIERS) for term in terms)])


def _some(chosen: Mask, count: int) -> Ids:
    """Drawn by chance, as a fixed step could fall in with a pattern such as RAW and JPEG."""
    ids = np.flatnonzero(chosen)
    return np.random.default_rng(0).choice(ids, min(count, len(ids)), replace=False)
