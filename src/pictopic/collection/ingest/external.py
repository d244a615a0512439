"""Photos that arrive as vectors computed elsewhere."""

import os
from collections.abc import Iterable, Sequence
from datetime import date, datetime

import numpy as np
from numpy.typing import ArrayLike

from pictopic.arrays import Floats, unit_rows
from pictopic.collection.ingest.new_vectors import store_vectors
from pictopic.collection.ingest.readings import path_words
from pictopic.errors import ModelError, PictopicError
from pictopic.keywords import Keyword, make_keyword, merge_keywords
from pictopic.store import Store
from pictopic.store.keywords import FROM_CALLER
from pictopic.store.photos import State

_BATCH = 8192


def checked_vectors(vectors: ArrayLike, count: int, dimension: int) -> Floats:
    rows = np.asarray(vectors, np.float32)
    if rows.ndim != 2 or len(rows) != count:
        raise PictopicError(
            f"{count} paths need {count} vectors, not an array of shape {rows.shape}"
        )
    if rows.shape[1] != dimension:
        raise ModelError(
            f"the index's model has {dimension} dimensions; these have {rows.shape[1]}"
        )
    squared_lengths = np.einsum("ij,ij->i", rows, rows)
    if len(bad := np.flatnonzero(~np.isfinite(squared_lengths) | (squared_lengths == 0))):
        raise PictopicError(f"vector {bad[0]} is zero or not finite")
    return rows


def checked_times(taken: Sequence[date | str | None], count: int) -> list[str | None]:
    """As the catalogue holds them: by the local clock, without its zone."""
    if len(taken) != count:
        raise PictopicError(f"{count} paths came with {len(taken)} capture times")
    try:
        times = [datetime.fromisoformat(str(time)) if time else None for time in taken]
    except ValueError as error:
        raise PictopicError(f"a capture time is written 2024-06-30T14:05:00; {error}") from None
    return [time.replace(tzinfo=None).isoformat("T", "seconds") if time else None for time in times]


def _parsed(names: Iterable[str] | str) -> tuple[Keyword, ...]:
    names = names.split(";") if isinstance(names, str) else names
    return merge_keywords(make_keyword(name.split("|")) for name in names)


def add_external(
    store: Store,
    paths: Sequence[str],
    vectors: Floats,
    keywords: Sequence[Iterable[str]] | None,
    taken: Sequence[str | None] | None,
    general: Floats,
) -> None:
    for start in range(0, len(paths), _BATCH):
        batch = slice(start, start + _BATCH)
        with store.transaction():
            ids = [_photo_at(store, path) for path in paths[batch]]
            store_vectors(store, ids, unit_rows(vectors[batch]), general)
            for photo_id, time in zip(ids, taken[batch], strict=True) if taken else ():
                store.photos.update([photo_id], taken=time)
            if keywords is not None:
                carried = dict(zip(ids, map(_parsed, keywords[batch]), strict=True))
                store.keywords.set(FROM_CALLER, carried)


def _photo_at(store: Store, path: str) -> int:
    if known := store.photos.at(path, State.PRESENT, State.OFFLINE):
        return known.id
    photo_id = store.photos.add(path)
    store.words.set(photo_id, path=path_words(path, os.path.dirname(path)))
    return photo_id
