"""The photos that pass an exact filter."""

import os
from functools import cached_property

import numpy as np

from pictopic.arrays import Ids, Mask, mask_of
from pictopic.collection.search.query import Filter, first_day, rating_comparison
from pictopic.keywords import fold
from pictopic.store import Store

_DAY = "CAST(replace(substr(taken, 1, 10), '-', '') AS INTEGER)"


class Filters:
    """Keeps the columns that it has read, so it is valid until the next write."""

    def __init__(self, store: Store, size: int) -> None:
        self._store, self._size = store, size

    def passing(self, condition: Filter) -> Mask:
        """By photo id."""
        match condition.field:
            case "keyword":
                holds = mask_of(self._with_keyword(condition.value), self._size)
            case "folder":
                holds = mask_of(self._in_folder(condition.value), self._size)
            case "after":
                holds = self._days >= first_day(condition.value)
            case "before":
                holds = (self._days > 0) & (self._days < first_day(condition.value))
            case _:
                compare, stars = rating_comparison(condition.value)
                holds = compare(self._ratings, stars)
        return ~holds if condition.negated else holds

    @cached_property
    def _days(self) -> Ids:
        return self._store.photos.numbers(_DAY, "taken IS NOT NULL", self._size)

    @cached_property
    def _ratings(self) -> Ids:
        return self._store.photos.numbers("rating", "rating IS NOT NULL", self._size)

    @cached_property
    def _folders(self) -> dict[int, str]:
        folders = self._store.photos.folders()
        return {folder: fold(path).replace(os.sep, "/") for folder, path in folders.items()}

    def _with_keyword(self, name: str) -> Ids:
        keywords = self._store.keywords
        if term := keywords.term(name):
            return keywords.photos_with(term.id)
        if "|" in name:
            return keywords.photos_below(tuple(name.split("|")))
        return np.zeros(0, np.int64)

    def _in_folder(self, name: str) -> Ids:
        """A path names one folder. A name, or several joined by "/", is looked for at any depth."""
        name, photos = os.path.expanduser(name), self._store.photos
        if os.path.isabs(name) or name.split("/")[0] in (".", ".."):
            return photos.ids_under(os.path.realpath(name) if "\0" not in name else name)
        wanted = "/" + fold(name).replace("\\", "/").strip("/") + "/"
        return photos.ids_in(folder for folder, path in self._folders.items() if wanted in path)
