"""Judge new and changed photos by the model as it stands, at a cost that follows their number."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pictopic.arrays import Ids, Mask
from pictopic.collection.state.context import alike_photos, surroundings
from pictopic.collection.state.examples import Examples, room_for_keywords, vocabulary
from pictopic.collection.state.explanations import LearnedPhotos
from pictopic.collection.state.methods import DEFAULT, FULL_AFTER_SHARE, QUICK_PHOTOS
from pictopic.collection.state.snapshot import Snapshot
from pictopic.relevance.kinds import Division
from pictopic.relevance.model import RelevanceModel
from pictopic.relevance.shoots import Circumstances
from pictopic.relevance.traits import OCCASION
from pictopic.store.learned import PUT_OFF, UNSETTLED, Basis, Learned, LearnedCells

_ALWAYS_FULL_PHOTOS = 300
_DECIDED_SHARE = 0.001
_NEW_KEYWORD_PHOTOS = 3
_EDITS_MEANWHILE = 100
_BLOCK_PHOTOS = 20_000


class Update:
    def __init__(self, snapshot: Snapshot, before: Learned) -> None:
        self._snapshot, self._store, self._before = snapshot, snapshot.store, before
        self._photos = int(np.count_nonzero(snapshot.embedded))
        self._is_large = self._photos > QUICK_PHOTOS
        signatures = snapshot.padded(before.field(LearnedPhotos, "signatures"))
        self._changed = np.flatnonzero(self._differing(signatures))
        self._is_edited = (signatures[self._changed] != 0) & snapshot.embedded[self._changed]

    def _set_aside(self, changed: Ids) -> bool:
        """As examples. Returns whether each kind that had some still has."""
        known = self._before.field(LearnedPhotos, "weights").T
        self._weights = self._snapshot.padded(known).copy()
        self._weights[:, changed] = 0
        return [kind.any() for kind in self._weights] == [kind.any() for kind in known]

    @cached_property
    def _all(self) -> Examples:
        return Examples(self._snapshot)

    def _differing(self, signatures: Ids) -> Mask:
        if not self._is_large:
            return np.asarray(signatures != self._all.signatures)
        snapshot, differs = self._snapshot, np.zeros(self._snapshot.size, np.bool_)
        for ids in _in_blocks(self._store.changes.since(self._before.basis.revision)):
            now = Examples(snapshot, ids).signatures
            differs |= (signatures != now) & snapshot.with_versions(ids)
        return differs

    def run(self, now: Basis, asked: Sequence[int], *, thorough: bool) -> bool:
        """Returns False, and does nothing, if the model has to be fitted again."""
        changed, photos, before = len(self._changed), self._photos, self._before.basis
        if (
            before.decisions == PUT_OFF
            or (changed and photos < _ALWAYS_FULL_PHOTOS)
            or before.photos_changed + changed > FULL_AFTER_SHARE * photos
            or any(self._carriers(term) for term in asked if term not in self._before.columns)
            or not self._set_aside(self._changed)
        ):
            return False
        has_new_keyword = changed and self._has_new_keyword()
        basis = Basis(
            now.revision,
            UNSETTLED if has_new_keyword else before.decisions,
            before.photos_changed + changed,
            before.photos_edited + (changed if has_new_keyword else int(self._is_edited.sum())),
        )
        if basis.decisions != now.decisions and (
            thorough or not self._is_large or basis.photos_edited > _DECIDED_SHARE * photos
        ):
            return False
        self._judge(self._changed, basis)
        return True

    def run_meanwhile(self, now: Basis) -> None:
        """In place of the full learning that is due: judge new photos, and a few edits."""
        basis, changed = Basis(now.revision, PUT_OFF, 0), self._changed
        if self._is_edited.sum() > _EDITS_MEANWHILE:
            changed = changed[~self._is_edited]
        if basis != self._before.basis and self._set_aside(changed := changed[:_BLOCK_PHOTOS]):
            self._judge(changed, basis)

    def _has_new_keyword(self) -> bool:
        snapshot, learned = self._snapshot, self._before.term_ids
        if not self._is_large:
            terms = vocabulary(snapshot)
        elif len(learned) < room_for_keywords(self._photos):
            terms = self._store.keywords.pairs(self._changed)[1]
        else:
            return False
        new = np.setdiff1d(terms, learned).tolist()
        return any(self._carriers(term) >= _NEW_KEYWORD_PHOTOS for term in new)

    def _carriers(self, term_id: int) -> int:
        carriers = self._snapshot.mask(self._store.keywords.photos_with(term_id))
        return int(np.count_nonzero(carriers & self._snapshot.embedded))

    def _judge(self, changed: Ids, basis: Basis) -> None:
        snapshot, before = self._snapshot, self._before
        ids = np.flatnonzero(snapshot.embedded)
        if self._is_large:
            ids = surroundings(snapshot, before, changed[snapshot.embedded[changed]])
        where = snapshot.circumstances_among(ids)
        judged = np.union1d(changed, self._bare_mates(changed, ids, where.shoots))
        parts = _in_blocks(judged[snapshot.embedded[judged]])
        cells = LearnedCells.joined(self._cells(part, ids) for part in parts)
        pictures = snapshot.pictures[judged].astype(np.int32)
        signatures = Examples(snapshot, judged).signatures[judged]
        photos = LearnedPhotos(self._weights.T[judged], signatures, pictures)
        known = before.field(Circumstances, "shoots")
        shoots = _in_known_numbers(known, ids, where.shoots, changed, snapshot.size)
        circumstances = snapshot.circumstances_among(judged)._replace(shoots=shoots[judged])
        changes = before.changes_with(judged, cells, photos, circumstances)
        self._store.learned.amend(DEFAULT, before, basis, changes)

    def _bare_mates(self, changed: Ids, ids: Ids, shoots: Ids) -> Ids:
        """New keywords bear on the bare photos of their shoot; in a large collection, occasions."""
        terms = self._before.term_ids
        if self._is_large:
            terms = terms[self._before.part(Division).kinds == OCCASION]
        photos, carried = self._store.keywords.pairs(changed)
        sources = np.isin(ids, photos[np.isin(carried, terms)])
        return ids[(self._weights[:, ids].max(axis=0) < 0.5) & np.isin(shoots, shoots[sources])]

    def _cells(self, ids: Ids, around: Ids) -> LearnedCells:
        snapshot, terms = self._snapshot, self._before.term_ids
        model = RelevanceModel.from_parts(self._before.part)
        if self._is_large:
            alike = alike_photos(snapshot, model.space_, ids, self._weights > 0)
            examples = Examples(snapshot, np.concatenate([around, ids, alike]))
        else:
            examples = self._all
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


def _in_blocks(ids: Ids) -> list[Ids]:
    return [ids[start : start + _BLOCK_PHOTOS] for start in range(0, len(ids), _BLOCK_PHOTOS)]


def _in_known_numbers(known: Ids, ids: Ids, shoots: Ids, changed: Ids, size: int) -> Ids:
    """By id. A shoot goes by the number of its unchanged photos, or else gets a new one."""
    numbers = np.arange(shoots.max(initial=0) + 1) + known.max() + 1
    unchanged = ~np.isin(ids, changed) & (ids < len(known))
    numbers[shoots[unchanged]] = known[ids[unchanged]]
    by_id = np.zeros(size, np.int64)
    by_id[ids] = numbers[shoots]
    return by_id
