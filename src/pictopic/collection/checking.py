"""Verify an index, and rebuild whatever in it can be derived."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pictopic.collection.context import Context
from pictopic.collection.deciding import BACKUP
from pictopic.collection.embedding import embed_waiting
from pictopic.encoders.siglip import SiglipEncoder
from pictopic.errors import StoreError
from pictopic.store import Store
from pictopic.store.database import Damaged, Ids

_FULL_TEXT = "photo_words", "term_words"


class Damage(NamedTuple):
    part: str
    """One of "catalogue", "model", "vectors" and "learning"."""
    problem: str
    repaired: bool


def check(context: Context) -> list[Damage]:
    store = context.store
    with store.sole_writer():
        found = list(_check_catalogue(store))
        if not all(damage.repaired for damage in found):
            return found  # nothing else can be judged by it
        if store.model:
            found += [*_check_model(context), *_check_vectors(context)]
    found += [
        Damage("learning", f"what {method} had learned was damaged", True)
        for method in store.learned.drop_damaged()
    ]
    context.learn(context.method, thorough=True)
    return found


def _check_catalogue(store: Store) -> Iterator[Damage]:
    if not (complaint := _complaint(store)):
        return
    try:
        with store.transaction():
            store.database.run("REINDEX")
            for table in _FULL_TEXT:
                store.database.run(f"INSERT INTO {table} ({table}) VALUES ('rebuild')")
        repaired = not _complaint(store)
    except StoreError:
        repaired = False
    advice = (
        f". Index your folders into a new index, then: pictopic keyword import"
        f" {store.folder / BACKUP}"
    )
    yield Damage("catalogue", complaint + ("" if repaired else advice), repaired)


def _complaint(store: Store) -> str | None:
    database = store.database
    try:
        if (verdict := database.value("PRAGMA integrity_check(1)")) != "ok":
            return str(verdict).splitlines()[-1]
        if table := database.value("PRAGMA foreign_key_check"):
            return f"the table {table} refers to rows that are missing"
        for table in _FULL_TEXT:
            database.run(f"INSERT INTO {table} ({table}) VALUES ('integrity-check')")
    except Damaged as error:
        return str(error.__cause__)
    return None


def _check_model(context: Context) -> Iterator[Damage]:
    encoder = context.encoder
    if isinstance(encoder, SiglipEncoder) and encoder.mend():
        yield Damage("model", f"the converted files in {encoder.cache_dir} were damaged", True)


def drop_damaged_vectors(store: Store) -> Ids:
    """Mark as waiting the photos whose vector is missing or is no unit vector, and return them."""
    ids = store.photos.ids("embedded")
    damaged = np.setdiff1d(ids, store.vectors.sound_rows(), assume_unique=True)
    if len(damaged):
        store.photos.update(damaged.tolist(), embedded=False)
        store.vectors.erase(damaged)
        store.learned.delete_all()
    return damaged


def _check_vectors(context: Context) -> Iterator[Damage]:
    store = context.store
    damaged = drop_damaged_vectors(store)
    if len(damaged):
        embed_waiting(store, context.encoder, context.progress)
    waiting = store.photos.ids("listed AND NOT embedded")
    if count := len(np.setdiff1d(damaged, waiting)):
        yield Damage("vectors", f"{count:,} photos had damaged vectors", True)
    if count := len(np.intersect1d(damaged, waiting)):
        problem = (
            f"{count:,} photos with damaged vectors have no file within reach. Index again when"
            " their drive is back, or add their vectors again"
        )
        yield Damage("vectors", problem, False)
