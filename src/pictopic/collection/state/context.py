"""The part of a large collection that bears on a few photos, so that the rest need not be read."""

import numpy as np

from pictopic.arrays import Ids, Mask, best_first, blocks
from pictopic.collection.state.snapshot import Snapshot
from pictopic.relevance.shoots import AREA, NO_GROUP, Circumstances
from pictopic.relevance.space import Space
from pictopic.store.learned import Learned

_NEAR_A_SHOOT = 500  # photos: in time, in its folder, and in its area
_MOST_NEAR = 5000
_LEAST_SAMPLE, _MOST_SAMPLE = 2000, 10_000
_FEW_PHOTOS = 100  # each costs a scan of the collection
_LOOK_ALIKES = 100  # the model picks its own from these, by a finer measure
_CARRIERS, _MOST_CARRIERS = 200, 20_000
_EXAMPLES = 15_000


def surroundings(snapshot: Snapshot, learned: Learned, ids: Ids) -> Ids:
    """These photos, the `learned` ones that are near them, and a sample of all."""
    own = snapshot.circumstances_among(ids)
    count = len(ids) + min(_NEAR_A_SHOOT * len(np.unique(own.shoots)), _MOST_NEAR)
    times, folders = (learned.field(Circumstances, name) for name in ("times", "folders"))
    usable = snapshot.mask(np.arange(len(times))) & snapshot.embedded
    times, folders = snapshot.padded(times), snapshot.padded(folders)
    near = [ids, _some(usable & np.isin(folders, own.folders), count)]
    if len(moments := np.sort(own.times[~np.isnan(own.times)])):
        nearest = moments[((moments[1:] + moments[:-1]) / 2).searchsorted(times)]
        closeness = -np.abs(times - nearest).astype(np.float32)
        near.append(best_first(closeness, usable & ~np.isnan(times), count))
    if not np.isnan(own.positions).all():
        areas, known = np.setdiff1d(own.squares(AREA), NO_GROUP), learned.part(Circumstances)
        near.append(_some(usable & snapshot.padded(np.isin(known.squares(AREA), areas)), count))
    sample = _some(snapshot.embedded, np.clip(2 * sum(map(len, near)), _LEAST_SAMPLE, _MOST_SAMPLE))
    return np.unique(np.concatenate([*near, sample]))


def alike_photos(snapshot: Snapshot, space: Space, ids: Ids, examples: Mask) -> Ids:
    """In looks or keywords; for many photos, a sample. `examples` has a row for each kind."""
    if len(ids) > _FEW_PHOTOS:
        return _some(np.asarray(examples.any(axis=0)), _EXAMPLES)
    return np.concatenate([_look_alikes(snapshot, space, ids, examples), _carriers(snapshot, ids)])


def _look_alikes(snapshot: Snapshot, space: Space, ids: Ids, examples: Mask) -> Ids:
    queries = (snapshot.vectors.read(ids) - space.centre) @ space.axes @ space.axes.T
    found = [
        best_first(scores, among, _LOOK_ALIKES)
        for part in blocks(len(ids), snapshot.size // 4)
        for scores in snapshot.similarities(queries[part])
        for among in examples
    ]
    return np.concatenate(found)


def _carriers(snapshot: Snapshot, ids: Ids) -> Ids:
    """Of these photos' keywords, to tell which others those come with."""
    keywords = snapshot.store.keywords
    terms = np.unique(keywords.pairs(ids)[1]).tolist()
    count = min(_CARRIERS, _MOST_CARRIERS // max(len(terms), 1))
    return np.concatenate([ids, *(keywords.some_photos_with(term, count) for term in terms)])


def _some(chosen: Mask, count: int) -> Ids:
    """Drawn by chance, as a fixed step could fall in with a pattern such as RAW and JPEG."""
    ids = np.flatnonzero(chosen)
    return np.random.default_rng(0).choice(ids, min(count, len(ids)), replace=False)
