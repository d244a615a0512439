"""Making and changing lightboxes."""

from collections.abc import Callable
from dataclasses import dataclass

from pictopic.collection.lightboxes.selection import Unavailable, gone
from pictopic.errors import NotFound, PictopicError
from pictopic.keywords import UNPRINTABLE
from pictopic.store import Store

MAX_NAME_CHARACTERS = 200
MAX_PHOTOS = 10_000


@dataclass(frozen=True)
class Lightbox:
    name: str
    ids: list[int]
    """Of its photos, in order."""
    gone: list[Unavailable]
    """Those that were deleted. One that comes back has its place again."""


def read(store: Store, name: str) -> Lightbox:
    if not (spelled := store.lightboxes.spelling(_checked(name))):
        raise NotFound(f'there is no lightbox "{name}"')
    ids = store.lightboxes.photo_ids(spelled)
    absent = {each.id: each for each in gone(store, ids)}
    return Lightbox(spelled, [each for each in ids if each not in absent], list(absent.values()))


def change(
    store: Store, name: str, rearranged: Callable[[list[int]], list[int]], *, create: bool = False
) -> Lightbox:
    """`rearranged` makes the new list of ids from the present one."""
    with store.transaction():
        name = _checked(name) if create else read(store, name).name
        ids = list(dict.fromkeys(rearranged(store.lightboxes.photo_ids(name))))
        if len(ids) > MAX_PHOTOS:
            raise PictopicError(f"a lightbox holds {MAX_PHOTOS:,} photos at most")
        remembered = store.photos.paths(ids)
        store.lightboxes.set(name, [each for each in ids if each in remembered])
        return read(store, name)


def rename(store: Store, name: str, new_name: str) -> Lightbox:
    with store.transaction():
        name, new_name = read(store, name).name, _checked(new_name)
        if store.lightboxes.spelling(new_name) not in (None, name):
            raise PictopicError(f'there is already a lightbox "{new_name}"')
        store.lightboxes.rename(name, new_name)
        return read(store, new_name)


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_CHARACTERS or UNPRINTABLE.search(name):
        raise PictopicError(
            f"a lightbox's name is 1 to {MAX_NAME_CHARACTERS} printable characters,"
            f" not {name[:40]!r}"
        )
    return name
