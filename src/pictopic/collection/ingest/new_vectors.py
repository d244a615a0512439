"""Give each photo its vector. The model starts during the scan, and work is stored every second."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial

import numpy as np

from pictopic.arrays import Floats
from pictopic.collection.ingest.embedding import Embedder, Outcome, stem_of
from pictopic.collection.progress import Progress
from pictopic.collection.state.model import IndexModel
from pictopic.collection.state.subjects import general_digest, general_vectors
from pictopic.errors import FileError, ModelError, PictopicError
from pictopic.parallel import Background, in_batches
from pictopic.relevance.ranking import baseline_similarities
from pictopic.store import Store
from pictopic.store.photos import Entry, State

EMBEDDING = "Embedding"


def store_vectors(store: Store, ids: list[int], vectors: Floats, general: Floats) -> None:
    """Inside a transaction: the vectors reach the disk before the catalogue says so."""
    store.vectors.write(np.array(ids), vectors, baseline_similarities(vectors, general))
    store.photos.update(ids, embedded=True)
    store.derivations.note_added("baselines", general_digest())
    store.raise_revision()  # also for a photo that had a vector before


class NewVectors:
    """Photos are embedded in the background. Only the caller's thread writes to the index."""

    def __init__(
        self, store: Store, model: IndexModel, progress: Progress, embed: Embedder
    ) -> None:
        self._store, self._model, self._progress, self._embed = store, model, progress, embed
        self._background: Background[Entry, Outcome] | None = None
        self._under_way: dict[int, bytes | None] = {}
        self._held: list[Entry] = []
        self._failure: PictopicError | None = None
        self._done = 0
        self.count = 0
        """The photos that went through the model."""

    def close(self) -> None:
        if self._background:
            self._background.close()

    def get_ready(self) -> None:
        """Load the model while the first files are read."""
        if self._may_start_early:
            with self._postponing_failure():
                self._start([])

    def start_on(self, photos: Sequence[Entry]) -> None:
        """Take a scan's next new pictures, and store the vectors that are ready."""
        if self._failure or not self._may_start_early:
            return
        photos = [*self._held, *photos]
        # The twin of the last may be still to come.
        self._held = [photo for photo in photos if stem_of(photo) == stem_of(photos[-1])]
        with self._postponing_failure():
            if len(photos) > len(self._held):
                self._start([photo for photo in photos if photo not in self._held])
            for batch in self._batches(wait=False):
                self._save(batch)

    def finish(self) -> Iterator[tuple[int, int]]:
        """Embed all that lacks a vector. Yields the photos done and their total, on the way."""
        # A further round serves the copies of what the last one embedded.
        while (originals := self._reuse_vectors()) or self._under_way:
            if self._failure:
                raise self._failure
            self._start(originals)
            total = self._done + len(self._under_way)
            yield self._done, total
            for batch in self._batches(wait=True):
                self._save(batch)
                yield self._done, total

    @contextmanager
    def _postponing_failure(self) -> Iterator[None]:
        """The scan should still end, and settle its doubts."""
        try:
            yield
        except PictopicError as error:
            self._failure = error

    @cached_property
    def _may_start_early(self) -> bool:
        """No scan waits for a download, during which photos can be found by their words."""
        with suppress(ModelError):  # `finish` meets it again
            return self._model.is_quick_to_load
        return False

    @cached_property
    def _general(self) -> Floats:
        return general_vectors(self._model.encoder, self._progress)

    def _start(self, photos: list[Entry]) -> None:
        if not self._background:  # the model is fetched here, where Ctrl-C can interrupt it
            self._background = Background(partial(self._embed, self._model.adopt()))
        self._under_way |= {photo.id: photo.fingerprint for photo in photos}
        self._background.add(sorted(photos, key=stem_of))

    def _batches(self, *, wait: bool) -> Iterator[list[Outcome]]:
        return in_batches(self._background.results(wait=wait) if self._background else ())

    def _save(self, outcomes: Iterable[Outcome]) -> None:
        store, general, vectors = self._store, self._general, {}
        with store.transaction():
            for photo_id, result in outcomes:
                if not isinstance(result, FileError):
                    vectors[photo_id], miniature = result
                    store.pictures.set_miniature(photo_id, miniature)
                elif os.path.exists(result.path):
                    store.photos.update([photo_id], error=result.reason)
                else:  # its drive may have gone; the next scan will tell
                    store.photos.update([photo_id], state=State.OFFLINE)
                del self._under_way[photo_id]
                self._done += 1
            if vectors:
                store_vectors(store, list(vectors), np.stack(list(vectors.values())), general)
        self.count += len(vectors)

    def _reuse_vectors(self) -> list[Entry]:
        """Give copies the vectors of their originals. Returns one photo of each new picture."""
        store, under_way = self._store, set(self._under_way.values())
        sources = {}
        originals: dict[bytes | None, Entry] = {}
        for photo in store.photos.awaiting_vectors():
            if photo.fingerprint in under_way:
                continue
            if twin := store.photos.embedded_twin(photo.fingerprint):
                sources[photo.id] = twin
            elif photo.stamp is not None:  # else it came as a vector, and has no file
                originals.setdefault(photo.fingerprint, photo)
        if sources:
            with store.transaction():
                store.vectors.copy(np.array(list(sources.values())), np.array(list(sources)))
                store.photos.update(sources, embedded=True)
        return list(originals.values())
