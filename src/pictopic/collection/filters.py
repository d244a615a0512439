"""The photos that pass an exact filter."""

import os

import numpy as np

from pictopic.collection.query import Filter, first_day, rating_comparison
from pictopic.media.keywords import fold
from pictopic.store import Store
from pictopic.store.database import Ids


def passing(store: Store, condition: Filter) -> Ids:
    """The photos for which the condition holds, leaving its negation to the caller."""
    match condition.field:
        case "keyword":
            return _with_keyword(store, condition.value)
        case "folder":
            return _in_folder(store, condition.value)
        case "after":
            return store.photos.ids("taken >= ?", first_day(condition.value))
        case "before":
            return store.photos.ids("taken < ?", first_day(condition.value))
        case _:
            operator, stars = rating_comparison(condition.value)
            return store.photos.ids(f"coalesce(rating, 0) {operator} ?", stars)


def _with_keyword(store: Store, name: str) -> Ids:
    term = store.keywords.term(name)
    if term:
        return store.keywords.photos_with(term.id)
    if "|" in name:
        return store.keywords.photos_below(tuple(name.split("|")))
    return np.zeros(0, np.int64)


def _in_folder(store: Store, name: str) -> Ids:
    """A path names one folder. A name, or several joined by "/", is looked for at any depth."""
    name = os.path.expanduser(name)
    if os.path.isabs(name) or name.split("/")[0] in (".", ".."):
        return store.photos.ids_under(os.path.realpath(name) if "\0" not in name else name)
    wanted = "/" + fold(name).replace("\\", "/").strip("/") + "/"
    return store.photos.ids_in(
        folder_id
        for folder_id, path in store.photos.folders().items()
        if wanted in fold(path).replace(os.sep, "/")
    )
