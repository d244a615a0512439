"""What filters, sorting and facets read of every photo, as arrays by id. Each is read once."""

import os
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from pictopic.arrays import Ids, Mask, mask_of
from pictopic.store import Store
from pictopic.store.names import PLACES, Name, NameField, key_of
from pictopic.store.photos import Subset
from pictopic.store.terms import Term
from pictopic.store.words import plain

ORIENTATIONS = "landscape", "portrait", "square"
_NEARLY_SQUARE = 1.02


class Entry(NamedTuple):
    """A keyword or a name, as completion offers it."""

    plain: str
    kind: str
    levels: tuple[str, ...]
    label: str
    """What its filter takes."""
    photos: int


class Columns:
    def __init__(self, store: Store, size: int) -> None:
        self._store, self._size = store, size
        self.terms_by_kind: WeakKeyDictionary[object, dict[str, list[Term]]] = WeakKeyDictionary()
        """Kept for as long as the beliefs from which the kinds came."""
        self._pairs: dict[NameField, tuple[Ids, Ids]] = {}
        self._people: dict[tuple[Term, ...], tuple[list[str], Ids, Ids]] = {}

    @cached_property
    def rejected(self) -> Mask:
        return mask_of(self._store.photos.ids(Subset.REJECTED), self._size)

    @cached_property
    def _sides(self) -> tuple[Ids, Ids]:
        numbers = self._store.photos.numbers
        return numbers("width", self._size), numbers("height", self._size)

    @cached_property
    def pixels(self) -> Ids:
        """Zero where the size is not known."""
        return np.multiply(*self._sides)

    @cached_property
    def orientations(self) -> dict[str, Mask]:
        width, height = self._sides
        wide, tall = width > _NEARLY_SQUARE * height, height > _NEARLY_SQUARE * width
        return dict(zip(ORIENTATIONS, (wide, tall, (width > 0) & ~wide & ~tall), strict=True))

    @cached_property
    def date_ranks(self) -> Ids:
        """From 1 for the earliest, and 0 without a date."""
        dated, ranks = self._store.photos.ids_by_date(), np.zeros(self._size, np.int64)
        dated = dated[dated < self._size]
        ranks[dated] = np.arange(1, len(dated) + 1)
        return ranks

    @cached_property
    def folder_ids(self) -> Ids:
        return self._store.photos.numbers("folder_id", self._size)

    @cached_property
    def folder_paths(self) -> dict[int, str]:
        return self._store.photos.folders()

    @cached_property
    def plain_folders(self) -> dict[int, str]:
        """Their paths as a filter compares them."""
        return {each: plain(path).replace(os.sep, "/") for each, path in self.folder_paths.items()}

    @cached_property
    def names(self) -> dict[int, Name]:
        return {name.id: name for name in self._store.names.all()}

    def name_pairs(self, field: NameField) -> tuple[Ids, Ids]:
        """Each photo's id with the id of each name that it has in a field."""
        if field not in self._pairs:
            photos, names = self._store.names.pairs(field)
            self._pairs[field] = photos[photos < self._size], names[photos < self._size]
        return self._pairs[field]

    @cached_property
    def spellings(self) -> dict[str, str]:
        """The keywords, places and people as their owner spells them, by their plain form."""
        names = [name.spelling for name in self.names.values() if name.field != "rights"]
        return {key_of(name): name for name in names + self._store.words.keyword_names()}

    @cached_property
    def spelled_words(self) -> dict[str, str]:
        """The same for the single words of longer names."""
        words = {word for name in self.spellings.values() if " " in name for word in name.split()}
        return {key_of(word): word for word in sorted(words)}

    @cached_property
    def terms(self) -> list[Term]:
        return list(self._store.keywords.terms().values())

    def people(self, terms: list[Term]) -> tuple[list[str], Ids, Ids]:
        """The names of faces and of these keywords, and which photo shows which of them."""
        if (known := self._people.get(tuple(terms))) is not None:
            return known
        photos, faces = self.name_pairs("person")
        order = np.argsort(faces, kind="stable")
        ids, starts = np.unique(faces[order], return_index=True)
        shown = zip(ids.tolist(), np.split(photos[order], starts[1:]), strict=False)
        named = [(self.names[face].spelling, some) for face, some in shown if face in self.names]
        headings = {term.path[:-1] for term in terms}
        carried = self._store.keywords.photos_with
        named += [(term.spelling, carried(term.id)) for term in terms if term.path not in headings]
        people: dict[str, tuple[int, str]] = {}
        cells = [np.zeros(0, np.int64)]
        for name, some in named:
            person, _ = people.setdefault(key_of(name), (len(people), name))
            cells.append(some[some < self._size] << 32 | person)
        pairs = np.divmod(np.unique(np.concatenate(cells)), 1 << 32)
        self._people = {tuple(terms): (known := ([name for _, name in people.values()], *pairs))}
        return known

    @cached_property
    def entries(self) -> list[Entry]:
        """The commonest first."""
        counts = self._store.keywords.counts()
        entries = [
            Entry(plain(term.spelling), "keyword", term.path, term.label, counts[term.id])
            for term in self.terms
            if term.id in counts
        ]
        for name, photos in self._store.names.counts():
            kind = "place" if name.field in PLACES else name.field
            entries.append(
                Entry(plain(name.spelling), kind, (name.spelling,), name.spelling, photos)
            )
        return sorted((e for e in entries if e.kind != "rights"), key=lambda entry: -entry.photos)

    def vocabulary_entries(self, typed: str, limit: int) -> list[Entry]:
        """Terms under each of their names and synonyms, whether or not a photo has them."""
        entries: list[Entry] = []
        if len(typed.encode(errors="replace")) < 3:  # a letter or two start thousands of species
            return entries
        for path, synonyms, _ in self._store.vocabularies.containing(typed, limit):
            term = self._store.keywords.term_at(path)
            photos = len(np.unique(self._store.keywords.photos_with(term.id))) if term else 0
            names, label = (path[-1], *synonyms), term.label if term else "|".join(path)
            entries += [Entry(plain(name), "keyword", path, label, photos) for name in names]
        return entries
