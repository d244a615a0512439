"""Take forgotten photos out of what was learned, without fitting a large collection again."""

import os

import numpy as np

from pictopic.arrays import Floats, Ids, Mask, blocks, unit_rows
from pictopic.collection.state.explanations import LearnedPhotos
from pictopic.collection.state.methods import DEFAULT, QUICK_PHOTOS, learning_digest
from pictopic.relevance.related import RelatedKeywords
from pictopic.relevance.shoots import Circumstances
from pictopic.relevance.space import Space
from pictopic.store import Store
from pictopic.store.learned import Arrays, Learned, arrays_of
from pictopic.store.photos import Subset
from pictopic.store.vectors import Vectors

_SAME_PHOTO = 0.999


def last_forgetting(store: Store) -> str | None:
    """Changes whenever photos are forgotten."""
    return store.settings.get("last forgetting")


def unlearn(store: Store, ids: Ids) -> None:
    """While their vectors are still there. What cannot be amended is deleted."""
    files, is_large = store.learned, store.photos.count(Subset.EMBEDDED) > QUICK_PHOTOS
    if len(ids):
        store.settings.set("last forgetting", os.urandom(8).hex())
    for method in set(files.methods()) - {DEFAULT}:
        files.delete(method)
    tried = None
    while is_large and tried != (tried := files.stamp(DEFAULT)):  # a learning may come between
        if _amend(store, ids):
            return
    files.delete_all()


def _amend(store: Store, ids: Ids) -> bool:
    is_outdated = store.learned.is_outdated(DEFAULT, learning_digest())
    if is_outdated or not (learned := store.learned.open(DEFAULT)):
        return False
    if not len(ids):
        return True
    if not all(file.is_sound() for file in learned.files):  # or a new checksum would hide it
        return False
    if (kept := _without_their_vectors(learned, store.vectors.open(), ids)) is None:
        return False
    whole, *changes = (file.without(ids, [LearnedPhotos, Circumstances]) for file in learned.files)
    basis = learned.basis._replace(photos_changed=learned.basis.photos_changed + len(ids))
    whole = {**whole, **kept}
    return store.learned.amend(DEFAULT, learned, basis, next(iter(changes), None), whole)


def _without_their_vectors(learned: Learned, vectors: Vectors, ids: Ids) -> Arrays | None:
    """The parts that hold some photos' vectors. None if too little would be left."""
    from pictopic.relevance.kernel import Ridge

    def theirs(rows: Floats, centre: Floats) -> Mask:
        found, known = np.zeros(len(rows), np.bool_), ids[ids < len(vectors)]
        for part in blocks(len(known), len(rows)):
            directions = unit_rows(vectors.read(known[part]) - centre)
            found |= (unit_rows(rows) @ directions.T > _SAME_PHOTO).any(axis=1)
        return found

    related = learned.part(RelatedKeywords)
    gone = theirs(related.sample.astype(np.float32), related.centre)
    arrays = arrays_of([related._replace(sample=related.sample[~gone])])
    if not learned.has(Ridge):
        return arrays
    ridge = learned.part(Ridge)
    gone = theirs(ridge.landmarks, learned.part(Space).centre)
    return arrays | arrays_of([ridge.without(gone)]) if gone.mean() < 0.5 else None
