"""Judge new and changed photos by the model as it stands, at a cost that follows their number."""

from collections.abc import Sequence

import numpy as np

from pictopic.arrays import Ids
from pictopic.collection.state.context import look_alikes, some_carriers, surroundings
from pictopic.collection.state.examples import Examples, room_for_keywords
from pictopic.collection.state.explanations import LearnedPhotos
from pictopic.collection.state.methods import DEFAULT, FULL_AFTER_SHARE, QUICK_PHOTOS
from pictopic.collection.state.snapshot import Snapshot
from pictopic.relevance.kinds import Division
from pictopic.relevance.model import RelevanceModel
from pictopic.relevance.shoots import Circumstances
from pictopic.relevance.traits import OCCASION
from pictopic.store.learned import UNSETTLED, Basis, Learned, LearnedCells

_ALWAYS_FULL_PHOTOS = 300
_DECIDED_SHARE = 0.001
_NEW_KEYWORD_PHOTOS = 3
_FEW_SHARE = 0.005  # beyond it, their context is most of the collection


class Update:
    def __init__(self, snapshot: Snapshot, before: Learned) -> None:
        self._snapshot, self._store, self._before = snapshot, snapshot.store, before
        self._photos = int(np.count_nonzero(snapshot.embedded))
        self._is_large = self._photos > QUICK_PHOTOS
        known = before.part(LearnedPhotos)
        touched = self._store.changes.since(before.basis.revision) if self._is_large else None
        self._touched = Examples(snapshot, touched)
        signatures = snapshot.padded(known.signatures)
        differs = signatures != self._touched.signatures
        if touched is not None:
            differs &= snapshot.with_versions(touched)
        self._changed = np.flatnonzero(differs)
        self._edited = int(np.count_nonzero(differs & (signatures != 0) & snapshot.embedded))
        self._had_examples = [kind.any() for kind in known.weights.T]
        self._weights = snapshot.padded(known.weights.T)
        self._weights[:, self._changed] = 0

    def run(self, now: Basis, asked: Sequence[int], *, thorough: bool) -> bool:
        """Returns False, and does nothing, if the model has to be fitted again."""
        changed, photos, before = self._changed, self._photos, self._before.basis
        has_new_keyword = len(changed) and self._has_new_keyword()
        basis = Basis(
            now.revision,
            UNSETTLED if has_new_keyword else before.decisions,
            before.photos_changed + len(changed),
            before.photos_edited + (len(changed) if has_new_keyword else self._edited),
        )
        worth_learning = (
            thorough or not self._is_large or basis.photos_edited > _DECIDED_SHARE * photos
        )
        if (
            (len(changed) and photos < _ALWAYS_FULL_PHOTOS)
            or basis.photos_changed > FULL_AFTER_SHARE * photos
            or (basis.decisions != now.decisions and worth_learning)
            or any(self._carriers(term) for term in asked if term not in self._before.columns)
            or [kind.any() for kind in self._weights] != self._had_examples
        ):
            return False
        self._judge(basis)
        return True

    def _has_new_keyword(self) -> bool:
        touched, learned = self._touched, self._before.term_ids
        if self._is_large and len(learned) >= room_for_keywords(self._photos):
            return False
        new = np.setdiff1d(touched.vocabulary(), learned).tolist()
        return any(self._carriers(term) >= _NEW_KEYWORD_PHOTOS for term in new)

    def _carriers(self, term_id: int) -> int:
        carriers = self._snapshot.mask(self._store.keywords.photos_with(term_id))
        return int(np.count_nonzero(carriers & self._snapshot.embedded))

    def _judge(self, basis: Basis) -> None:
        snapshot, before, changed = self._snapshot, self._before, self._changed
        known = before.part(Circumstances)
        ids = np.flatnonzero(snapshot.embedded)
        if self._are_few(changed):
            ids = surroundings(snapshot, known, changed[snapshot.embedded[changed]])
        where = snapshot.circumstances_among(ids)
        judged = np.union1d(changed, self._bare_mates(ids, where.shoots))
        cells = self._cells(judged[snapshot.embedded[judged]], ids)
        pictures = snapshot.pictures[judged].astype(np.int32)
        signatures = Examples(snapshot, judged).signatures[judged]
        photos = LearnedPhotos(self._weights.T[judged], signatures, pictures)
        shoots = _in_known_numbers(known, ids, where.shoots, changed, snapshot.size)
        circumstances = snapshot.circumstances_among(judged)._replace(shoots=shoots[judged])
        changes = before.changes_with(judged, cells, photos, circumstances)
        self._store.learned.amend(DEFAULT, before, basis, changes)

    def _are_few(self, ids: Ids) -> bool:
        return self._is_large and len(ids) <= _FEW_SHARE * self._photos

    def _bare_mates(self, ids: Ids, shoots: Ids) -> Ids:
        """New keywords bear on the bare photos of their shoot; in a large collection, occasions."""
        touched, terms = self._touched, self._before.term_ids
        if self._is_large:
            terms = terms[self._before.part(Division).kinds == OCCASION]
        keyworded = touched.photo_ids[touched.tags(terms).count_nonzero(axis=1) > 0]
        sources = np.isin(ids, np.intersect1d(self._changed, keyworded))
        return ids[(self._weights[:, ids].max(axis=0) < 0.5) & np.isin(shoots, shoots[sources])]

    def _cells(self, ids: Ids, around: Ids) -> LearnedCells:
        if not len(ids):
            return LearnedCells._make(np.zeros(0, kind) for kind in ("i4", "i4", "f4", "?"))
        snapshot, terms = self._snapshot, self._before.term_ids
        model = RelevanceModel.from_parts(self._before.part)
        if self._are_few(ids):
            alike = look_alikes(snapshot, model.space_, ids, self._weights > 0)
            context = np.concatenate([around, alike, some_carriers(snapshot, ids)])
            examples = Examples(snapshot, context)
        else:
            examples = Examples(snapshot) if self._is_large else self._touched
        photos, rows = examples.photos(terms), examples.photo_ids.searchsorted(ids)
        table = model.predict(photos, self._weights[:, examples.photo_ids], rows).tocoo()
        typed = photos.tags.carried[rows].tocoo()
        cells, tags = (each.row.astype(np.int64) << 32 | each.col for each in (table, typed))
        return LearnedCells(
            table.col.astype(np.int32),
            ids[table.row].astype(np.int32),
            table.data.astype(np.float32),
            np.isin(cells, tags),
        )


def _in_known_numbers(known: Circumstances, ids: Ids, shoots: Ids, changed: Ids, size: int) -> Ids:
    """By id. A shoot goes by the number of its unchanged photos, or else gets a new one."""
    numbers = np.arange(shoots.max(initial=0) + 1) + known.shoots.max() + 1
    unchanged = ~np.isin(ids, changed) & (ids < len(known.shoots))
    numbers[shoots[unchanged]] = known.shoots[ids[unchanged]]
    by_id = np.zeros(size, np.int64)
    by_id[ids] = numbers[shoots]
    return by_id
