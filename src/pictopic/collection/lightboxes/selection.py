"""Photos that were chosen some time ago, of which some may be gone by now."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pictopic.collection.decisions.deciding import photos_at
from pictopic.errors import NotFound
from pictopic.files import PathLike
from pictopic.store import Store
from pictopic.store.photos import State

Chosen = PathLike | int | Iterable[PathLike | int]
"""Paths of photos or of folders, or photos' ids."""


@dataclass(frozen=True)
class Unavailable:
    id: int
    path: str
    """Where it was last seen, or "photo 42" if that has been forgotten."""
    reason: str


def chosen_ids(store: Store, chosen: Chosen) -> list[int]:
    """In order, and each once. A folder's photos come by name."""
    ids = []
    for each in [chosen] if isinstance(chosen, str) or not isinstance(chosen, Iterable) else chosen:
        if isinstance(each, int):
            if not store.photos.was_given(each):
                raise NotFound(f"there is no photo with the id {each}")
            ids.append(each)
        else:
            paths = store.photos.paths(photos_at(store, each).tolist())
            ids += sorted(paths, key=paths.__getitem__)
    return list(dict.fromkeys(ids))


def gone(store: Store, ids: Sequence[int]) -> list[Unavailable]:
    """Those of the photos that the index no longer lists."""
    entries = {entry.id: entry for entry in store.photos.entries(ids)}
    found = []
    for photo_id in ids:
        if not (entry := entries.get(photo_id)):
            found.append(Unavailable(photo_id, f"photo {photo_id}", "it has left the index"))
        elif reason := "it is no longer there" if entry.state == State.GONE else entry.error:
            found.append(Unavailable(photo_id, entry.path, reason))
    return found
