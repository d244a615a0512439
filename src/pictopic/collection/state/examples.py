"""A collection's photos and keywords as the arrays that models learn from."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from pictopic.arrays import Floats, Ids
from pictopic.collection.state.snapshot import Snapshot
from pictopic.keywords import Keyword
from pictopic.relevance.model import PhotoArrays
from pictopic.relevance.shoots import NO_GROUP, Circumstances
from pictopic.relevance.tags import Tags
from pictopic.store.terms import Term

MAX_KEYWORDS = 5000
MIN_KEYWORDS = 1000
_LABELLED_SHARE = 0.98


def room_for_keywords(photos: int) -> int:
    return int(np.clip(photos // 5, MIN_KEYWORDS, MAX_KEYWORDS))


def vocabulary(snapshot: Snapshot, asked: Sequence[int] = ()) -> Ids:
    """The terms worth learning: the commonest, as many as the collection's size justifies.

    Beyond those, any that the owner decided on or `asked` about.
    """
    room, counts = room_for_keywords(int(snapshot.embedded.sum())), term_counts(snapshot)
    commonest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    rest = commonest[room:]
    taught = rest[np.isin(rest, snapshot.store.decisions.verdict_pairs()[1])][:MAX_KEYWORDS]
    return np.unique(np.r_[commonest[:room], taught, rest[np.isin(rest, asked)]])


def term_counts(snapshot: Snapshot) -> Ids:
    """Of embedded photos, by term id."""
    counts, embedded = np.zeros(0, np.int64), np.append(snapshot.embedded, False)
    for photos, terms in snapshot.store.keywords.pairs_in_parts():
        more = np.bincount(terms[embedded.take(photos, mode="clip")], minlength=len(counts))
        counts = more + np.pad(counts, (0, len(more) - len(counts)))
    return counts


class Examples:
    """Rows are the embedded photos, in the order of their ids.

    `among` takes only those of some photos, and their other versions.
    """

    def __init__(self, snapshot: Snapshot, among: Ids | None = None) -> None:
        self._store, self._snapshot = snapshot.store, snapshot
        chosen = snapshot.embedded if among is None else snapshot.with_versions(among)
        self.photo_ids: Ids = np.flatnonzero(chosen & snapshot.embedded)
        self._only = None if among is None else self.photo_ids
        self._rows, self._terms = self._by_row(*snapshot.store.keywords.pairs(self._only))

    def photos(self, term_ids: Ids) -> PhotoArrays:
        """As the relevance model reads them."""
        decided = self._table(*self._verdicts, term_ids)
        paths = self._paths(term_ids)
        tags = Tags.of(self.tags(term_ids), decided, _parents(paths))
        where = self._without_label_folders(self.circumstances, tags.carried.tocoo(), paths)
        return PhotoArrays(self, tags, where, self.pictures)

    @cached_property
    def circumstances(self) -> Circumstances:
        if self._only is None:
            return self._snapshot.circumstances.take(self.photo_ids)
        return self._snapshot.circumstances_among(self._only)

    def _without_label_folders(
        self, where: Circumstances, tags: sparse.coo_array, paths: list[Keyword]
    ) -> Circumstances:
        """A folder whose name is a keyword of all its photos cannot vouch for that keyword."""
        columns = {path[-1]: column for column, path in enumerate(paths)}
        label = np.full(where.folders.max() + 2, -1)
        for folder, path in self._snapshot.folders.items():
            if folder < len(label) - 1:
                label[folder] = columns.get(path.rstrip("/").rpartition("/")[2], -1)
        folders = where.folders[tags.row[tags.col == label[where.folders[tags.row]]]]
        labelled = np.bincount(folders + 1, minlength=len(label))[where.folders + 1]
        mere_label = labelled >= _LABELLED_SHARE * np.bincount(where.folders + 1)[where.folders + 1]
        if not mere_label.any():
            return where
        return Circumstances.of(
            where.times, np.where(mere_label, NO_GROUP, where.folders), where.positions
        )

    def parents(self, term_ids: Ids) -> Ids:
        """The position of each one's parent among them, or -1."""
        return _parents(self._paths(term_ids))

    def _paths(self, term_ids: Ids) -> list[Keyword]:
        paths = self._store.keywords.folded_paths(term_ids.tolist())
        return [paths.get(term, ("",)) for term in term_ids.tolist()]

    @cached_property
    def pictures(self) -> Ids:
        """For each row, the one that stands for all versions of its picture."""
        best = self._snapshot.pictures[self.photo_ids]
        order = np.argsort(best != self.photo_ids, kind="stable")  # the best may have no vector
        _, first, picture = np.unique(best[order], return_index=True, return_inverse=True)
        return order[first][picture][np.argsort(order)]

    @cached_property
    def _verdicts(self) -> tuple[Ids, Ids]:
        return self._by_row(*self._store.decisions.verdict_pairs(self._only))

    def _by_row(self, photos: Ids, terms: Ids) -> tuple[Ids, Ids]:
        usable = np.isin(photos, self.photo_ids, kind="table")
        return np.searchsorted(self.photo_ids, photos[usable]), terms[usable]

    def tags(self, term_ids: Ids) -> sparse.csr_array:
        return self._table(self._rows, self._terms, term_ids)

    def _table(self, rows: Ids, terms: Ids, term_ids: Ids) -> sparse.csr_array:
        wanted = np.isin(terms, term_ids, kind="table")
        cells = rows[wanted], np.searchsorted(term_ids, terms[wanted])
        ones = np.ones(len(cells[0]), np.float32)
        return sparse.csr_array((ones, cells), shape=(len(self.photo_ids), len(term_ids)))

    def __len__(self) -> int:
        return len(self.photo_ids)

    def __getitem__(self, rows: Ids | slice) -> Floats:
        """Their vectors. All at once, a million would take 3 GB."""
        return self._snapshot.vectors.read(self.photo_ids[rows])

    @cached_property
    def signatures(self) -> Ids:
        """A number for each photo id that changes with its pixels, time or picture's keywords."""
        mixed = (self._terms * 2654435761 % (1 << 31)) ** 2 % 1_000_003
        signatures = np.zeros(self._snapshot.size, np.int64)
        pixels = self._snapshot.vectors.baseline_similarities[0, self.photo_ids].view(np.int32)
        keywords = np.bincount(self._rows, mixed, len(self.photo_ids)).astype(np.float64)
        keywords += np.bincount(self.pictures, keywords)[self.pictures]
        times = np.nan_to_num(self.circumstances.times)
        signatures[self.photo_ids] = keywords + times + pixels
        return signatures

    def terms(self, term_ids: Ids) -> list[Term]:
        terms = self._store.keywords.terms(term_ids.tolist())
        return [terms.get(term) or Term(term, ("",)) for term in term_ids.tolist()]

    def names(self, term_ids: Ids) -> list[str]:
        return [term.spelling for term in self.terms(term_ids)]


def _parents(paths: list[Keyword]) -> Ids:
    columns = {path: column for column, path in enumerate(paths)}
    return np.array([columns.get(path[:-1], -1) for path in paths])
