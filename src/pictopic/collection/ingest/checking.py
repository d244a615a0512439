"""Verify an index, and rebuild whatever in it can be derived."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Ids
from pictopic.collection.context import Context
from pictopic.collection.decisions.log import complete_backup
from pictopic.collection.ingest.embedding import embed_waiting
from pictopic.encoders.siglip import SiglipEncoder
from pictopic.errors import StoreError
from pictopic.files import remove_unfinished
from pictopic.store import Store
from pictopic.store.database import Damaged, way_to_start_anew

_ABANDONED_SECONDS = 3600  # a search may be learning, without the writer's lock
_FULL_TEXT = "SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5%'"


class Damage(NamedTuple):
    part: str
    """One of "catalogue", "backup", "model", "vectors" and "learning"."""
    problem: str
    repaired: bool


def check(context: Context) -> list[Damage]:
    store = context.store
    with store.sole_writer():
        found = list(_check_catalogue(store))
        if not all(damage.repaired for damage in found):
            return found  # nothing else can be judged by it
        if count := complete_backup(store):
            found.append(Damage("backup", f"actions missing from it: {count:,}", True))
        found += [
            Damage("learning", f"what the method {method} had learned was damaged", True)
            for method in drop_damaged_learning(store)
        ]
        if store.model:
            found += [*_check_model(context), *_check_vectors(context)]
    context.learn(context.method)
    return found


def _check_catalogue(store: Store) -> Iterator[Damage]:
    if not (complaint := _complaint(store)):
        return
    try:
        with store.transaction():
            store.database.run("REINDEX")
            _command_full_text(store, "rebuild")
        repaired = not _complaint(store)
    except StoreError:
        repaired = False
    advice = "" if repaired else f". {way_to_start_anew(store.folder)}"
    yield Damage("catalogue", complaint + advice, repaired)


def _complaint(store: Store) -> str | None:
    try:
        if (verdict := store.database.value("PRAGMA integrity_check(1)")) != "ok":
            return str(verdict).splitlines()[-1]
        if table := store.database.value("PRAGMA foreign_key_check"):
            return f"the table {table} refers to rows that are missing"
        _command_full_text(store, "integrity-check")
    except Damaged as error:
        return str(error.__cause__)
    return None


def _command_full_text(store: Store, command: str) -> None:
    for (table,) in store.database.run(_FULL_TEXT):
        store.database.run(f'INSERT INTO "{table}" ("{table}") VALUES (?)', command)


def _check_model(context: Context) -> Iterator[Damage]:
    encoder = context.encoder
    if isinstance(encoder, SiglipEncoder) and encoder.reconvert_if_damaged():
        # The damaged files may have made some of these.
        context.store.database.run("DELETE FROM term_vectors")
        context.store.learned.delete_all()
        yield Damage("model", f"the converted files in {encoder.cache_dir} were damaged", True)


def drop_damaged_learning(store: Store) -> list[str]:
    """Returns the methods that have to learn again."""
    remove_unfinished(store.folder / "learned", _ABANDONED_SECONDS)
    return store.learned.drop_damaged()


def drop_damaged_vectors(store: Store) -> Ids:
    """Mark as waiting the photos whose vector is missing or damaged, and return them."""
    ids = store.photos.ids("embedded")
    damaged = np.setdiff1d(ids, store.vectors.sound_rows(), assume_unique=True)
    if len(damaged):
        store.learned.delete_all()
        store.photos.update(damaged.tolist(), embedded=False)
        store.vectors.erase(damaged)
    return damaged


def _check_vectors(context: Context) -> Iterator[Damage]:
    store = context.store
    damaged = drop_damaged_vectors(store)
    embed_waiting(store, context.encoder, context.progress)
    if count := len(np.intersect1d(damaged, store.photos.ids("embedded"))):
        yield Damage("vectors", f"photos with a damaged vector: {count:,}", True)
    if count := store.photos.count("listed AND NOT embedded"):
        problem = (
            f"photos with neither a vector nor a file within reach: {count:,}. Index again when"
            " their drive is back, or add their vectors again"
        )
        yield Damage("vectors", problem, False)
