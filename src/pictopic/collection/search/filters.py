"""The photos that pass an exact filter."""

import os

from pictopic.arrays import Ids, Mask
from pictopic.collection.search.query import Filter, first_day, rating_comparison
from pictopic.collection.state.snapshot import Snapshot
from pictopic.keywords import fold
from pictopic.store import Store


def passing(snapshot: Snapshot, condition: Filter) -> Mask:
    """By photo id."""
    match condition.field:
        case "keyword":
            holds = snapshot.mask(_with_keyword(snapshot.store, condition.value))
        case "folder":
            holds = snapshot.mask(_in_folder(snapshot, condition.value))
        case "after":
            holds = snapshot.days >= first_day(condition.value)
        case "before":
            holds = (snapshot.days > 0) & (snapshot.days < first_day(condition.value))
        case _:
            compare, stars = rating_comparison(condition.value)
            holds = compare(snapshot.ratings, stars)
    return ~holds if condition.negated else holds


def _with_keyword(store: Store, name: str) -> Ids:
    return store.keywords.photos_with(*(term.id for term in store.keywords.terms_named(name)))


def _in_folder(snapshot: Snapshot, name: str) -> Ids:
    """A path names one folder. A name, or several joined by "/", is looked for at any depth."""
    name, photos = os.path.expanduser(name), snapshot.store.photos
    if os.path.isabs(name) or name.split("/")[0] in (".", ".."):
        return photos.ids_under(os.path.realpath(name) if "\0" not in name else name)
    wanted = "/" + fold(name).replace("\\", "/").strip("/") + "/"
    return photos.ids_in(folder for folder, path in snapshot.folders.items() if wanted in path)
