"""Verify an index, and rebuild whatever in it can be derived."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Ids
from pictopic.collection.decisions.importing import restore_from_backup
from pictopic.collection.decisions.log import complete_backup
from pictopic.collection.ingest.embedding import embed_here
from pictopic.collection.ingest.new_vectors import EMBEDDING, NewVectors
from pictopic.collection.progress import Progress
from pictopic.collection.state.model import IndexModel
from pictopic.encoders import Encoder
from pictopic.encoders.siglip import SiglipEncoder
from pictopic.files import remove_unfinished
from pictopic.store import Store, integrity
from pictopic.store.database import way_to_start_anew
from pictopic.store.photos import Subset

_ABANDONED_SECONDS = 3600  # a search may be learning, without the writer's lock
_VECTORS_A_SCAN = 50_000
_VERIFIED = "vectors verified"


class Damage(NamedTuple):
    part: str
    """One of "catalogue", "backup", "model", "vectors" and "learning"."""
    problem: str
    repaired: bool


def check(store: Store, model: IndexModel, progress: Progress) -> list[Damage]:
    with store.sole_writer():
        found = list(_check_catalogue(store))
        if not all(damage.repaired for damage in found):
            return found  # nothing else can be judged by it
        if count := restore_from_backup(store):
            problem = f"it was older than the backup of decisions; actions brought back: {count:,}"
            found.append(Damage("catalogue", problem, True))
        if count := complete_backup(store):
            found.append(Damage("backup", f"actions missing from it: {count:,}", True))
        found += [
            Damage("learning", f"what the method {method} had learned was damaged", True)
            for method in drop_damaged_learning(store)
        ]
        if store.model:
            found += [
                *_check_model(store, model.encoder),
                *_check_vectors(store, model, progress),
            ]
    return found


def _check_catalogue(store: Store) -> Iterator[Damage]:
    if complaint := integrity.first_fault(store.database):
        repaired = integrity.rebuild_indexes(store.database)
        advice = "" if repaired else f". {way_to_start_anew(store.folder)}"
        yield Damage("catalogue", complaint + advice, repaired)


def _check_model(store: Store, encoder: Encoder) -> Iterator[Damage]:
    if isinstance(encoder, SiglipEncoder) and encoder.reconvert_if_damaged():
        # The damaged files may have made some of these.
        store.keywords.delete_vectors()
        store.learned.delete_all()
        yield Damage("model", f"the converted files in {encoder.cache_dir} were damaged", True)


def drop_damaged_learning(store: Store) -> list[str]:
    """Returns the methods that have to learn again."""
    remove_unfinished(store.folder / "learned", _ABANDONED_SECONDS)
    return store.learned.drop_damaged()


def drop_some_damage(store: Store) -> None:
    """What each scan can afford: a large index is verified in turns, and its learning after all."""
    start, limit = int(store.settings.get(_VERIFIED) or 0), store.photos.id_limit()
    if (end := start + _VECTORS_A_SCAN) >= limit:
        drop_damaged_learning(store)
    drop_damaged_vectors(store, start, end)
    if start or end < limit:
        store.settings.set(_VERIFIED, str(end if end < limit else 0))


def drop_damaged_vectors(store: Store, start: int = 0, end: int | None = None) -> Ids:
    """Mark as waiting the photos whose vector is missing or damaged, and return them."""
    ids = store.photos.embedded_between(start, end or store.photos.id_limit())
    damaged = np.setdiff1d(ids, store.vectors.sound_rows(start, end), assume_unique=True)
    if len(damaged):
        store.learned.delete_all()
        store.photos.update(damaged.tolist(), embedded=False)
        store.vectors.erase(damaged)
    return damaged


def _check_vectors(store: Store, model: IndexModel, progress: Progress) -> Iterator[Damage]:
    damaged = drop_damaged_vectors(store)
    with closing(NewVectors(store, model, progress, embed_here)) as vectors:
        for done, total in vectors.finish():
            progress(EMBEDDING, done, total)
    if count := len(np.intersect1d(damaged, store.photos.ids(Subset.EMBEDDED))):
        yield Damage("vectors", f"photos with a damaged vector: {count:,}", True)
    if count := store.photos.count(Subset.AWAITING_EMBEDDING):
        problem = (
            f"photos with neither a vector nor a file within reach: {count:,}. Index again when"
            " their drive is back, or add their vectors again"
        )
        yield Damage("vectors", problem, False)
