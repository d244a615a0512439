"""A collection at one moment, as arrays."""

import os
from functools import cached_property

import numpy as np

from pictopic.arrays import Floats, Ids, Mask, mask_of
from pictopic.collection.state.columns import Columns
from pictopic.collection.state.model import IndexModel
from pictopic.collection.state.subjects import general_digest
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.errors import StoreError
from pictopic.keywords import Keyword, Kind, fold
from pictopic.relevance.ranking import Baselines, baseline_similarities
from pictopic.relevance.shoots import Circumstances
from pictopic.store import Store
from pictopic.store.photos import Subset

_FEW = 0.2  # picking rows out costs several times as much as scanning them


class Snapshot:
    """The arrays that every search needs, indexed by photo id. Valid until the next write."""

    def __init__(self, store: Store, model: IndexModel) -> None:
        self.store, self.model = store, model
        self.revision = store.revision
        self.model_record = store.model
        self.size = store.photos.id_limit()
        # Having freed a block this large, glibc keeps a search's arrays mapped for the next one.
        np.empty(min(32 * self.size, 31 << 20), np.uint8)
        self.vectors = store.vectors.open()
        self.listed = ~self.mask(store.photos.ids(Subset.UNLISTED))
        self.embedded = self.padded(self.vectors.filled).copy()
        unembedded = self.mask(store.photos.ids(Subset.UNEMBEDDED))
        if (self.listed & ~self.embedded & ~unembedded)[1:].any():
            self.listed &= self.embedded | unembedded  # the other ids were forgotten
            if self.listed.sum() < store.photos.count() and store.revision == self.revision:
                raise StoreError(f"{store.vectors.path} is damaged; run: pictopic check")
        self.listed[0] = False  # ids start at 1
        self.embedded &= self.listed & ~unembedded
        self._to_best_subject, self.to_neutral_word = self.padded(
            self.vectors.baseline_similarities
        )

    @cached_property
    def baselines(self) -> Baselines:
        step = self.model.scales.text_step
        return Baselines.of(self._to_best_subject, self.to_neutral_word, self.embedded, step)

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.store, self.size)

    @cached_property
    def days(self) -> Ids:
        return self.store.photos.days(self.size)

    @cached_property
    def ratings(self) -> Ids:
        return self.store.photos.ratings(self.size)

    @cached_property
    def monochrome(self) -> Mask:
        """Black and white, or toned."""
        return self.mask(self.store.pictures.monochrome())

    @cached_property
    def pictures(self) -> Ids:
        """By id, the best file of the photo's picture: itself, unless it has copies or versions."""
        own = np.arange(self.size)
        best = self.store.pictures.best_files(self.size)
        return np.where(self.listed & self.listed[best], best, own)

    @cached_property
    def circumstances(self) -> Circumstances:
        stored, size = self.store.circumstances, self.size
        return Circumstances.of(stored.times(size), stored.folders(size), stored.positions(size))

    def circumstances_among(self, ids: Ids) -> Circumstances:
        """For sorted ids: a row each, with the shoots that they would form alone."""
        stored, size = self.store.circumstances, self.size
        return Circumstances.of(
            stored.times(size, ids), stored.folders(size, ids), stored.positions(size, ids)
        )

    def with_versions(self, ids: Ids) -> Mask:
        """These photos, and the other files of their pictures."""
        return self.mask(self.pictures[ids[ids < self.size]])[self.pictures]

    @cached_property
    def declared_kinds(self) -> dict[Keyword, Kind]:
        return self.store.decisions.kinds()

    @cached_property
    def folders(self) -> dict[int, str]:
        """Their paths as they are compared, by folder id."""
        folders = self.columns.folder_paths
        return {folder: fold(path).replace(os.sep, "/") for folder, path in folders.items()}

    def verdicts(self, term_id: int) -> dict[int, bool]:
        """For each photo on which the user ruled a term in or out, whether it applies."""
        verdicts = self.store.decisions.verdicts(term_id)
        return {photo: applies for photo, applies in verdicts.items() if photo < self.size}

    def mask(self, ids: Ids) -> Mask:
        return mask_of(ids, self.size)

    def similarities(self, queries: Floats, needed: Mask | None = None) -> Floats:
        """Queries x photo ids. If few photos are `needed`, the others get zero."""
        if needed is None or np.count_nonzero(needed) > _FEW * self.size:
            return self.padded(self.vectors.dot(queries))
        ids = np.flatnonzero(needed & self.embedded)
        similarities = np.zeros((len(queries), self.size), np.float32)
        similarities[:, ids] = self.vectors.dot(queries, ids)
        return similarities

    def padded(self, rows: np.ndarray) -> np.ndarray:
        """Cut or filled to one entry a photo id: files lag behind the catalogue, or outlast it."""
        missing = self.size - rows.shape[-1]
        if missing <= 0:
            return rows[..., : self.size]
        return np.pad(rows, [(0, 0)] * (rows.ndim - 1) + [(0, missing)])


class Snapshots:
    """Keeps the last snapshot for as long as it is valid."""

    def __init__(self, store: Store, words: WordVectors) -> None:
        self._store, self._words = store, words
        self._last: Snapshot | None = None

    def close(self) -> None:
        self._last = None

    def current(self) -> Snapshot:
        snapshot = self._last
        if snapshot is None or snapshot.revision != self._store.revision:
            if self._store.derivations.is_outdated("baselines", general_digest()):
                self._renew_baselines()
            self._store.names.catch_up()  # after a migration
            snapshot = self._last = Snapshot(self._store, self._words.model)
        return snapshot

    def _renew_baselines(self) -> None:
        """From the stored vectors, so that nothing is embedded again."""
        store, general = self._store, self._words.general
        with store.transaction():
            store.vectors.renew_baselines(lambda vectors: baseline_similarities(vectors, general))
            store.derivations.note_renewed("baselines", general_digest())
            store.raise_revision()
