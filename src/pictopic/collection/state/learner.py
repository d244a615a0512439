"""When to learn, and the beliefs as they were last learned."""

import json
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from pictopic.collection.progress import Progress
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.methods import DEFAULT, UNLEARNED, learning_digest
from pictopic.collection.state.snapshot import Snapshot, Snapshots
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.store import Store
from pictopic.store.learned import PUT_OFF
from pictopic.store.terms import Term

_MOST_ASKED = 1000

SubmitJob = Callable[[Callable[[], None]], None]
"""Has a job run soon, in another thread. It may drop one that is still waiting."""


class Learner:
    def __init__(
        self, store: Store, snapshots: Snapshots, words: WordVectors, progress: Progress
    ) -> None:
        self._store, self._snapshots, self._words = store, snapshots, words
        self._progress = progress
        self._cached: tuple[object, Beliefs | None] = None, None
        self._learning = threading.Lock()
        self.background: SubmitJob | None = None
        """Takes the full learnings of a large collection, unless they are asked for."""

    def close(self) -> None:
        self._cached = None, None

    @property
    def method(self) -> str:
        """The one that searches use unless they name another."""
        return self._store.settings.get("method") or DEFAULT

    @method.setter
    def method(self, name: str) -> None:
        self._store.settings.set("method", name)

    def beliefs(self, snapshot: Snapshot, method: str | None = None) -> Beliefs | None:
        """As they were last learned; None if nothing was."""
        method = method or self.method
        key = snapshot, method, self._store.learned.stamp(method)
        cached_key, beliefs = self._cached
        if key != cached_key:
            self.renew_if_outdated(method)
            learned = self._store.learned.open(method)
            beliefs = Beliefs(snapshot, learned) if learned else None
            self._cached = key, beliefs
        return beliefs

    def renew_if_outdated(self, method: str | None = None) -> None:
        """What another release learned cannot be read."""
        if self._store.learned.is_outdated(method or self.method, learning_digest()):
            self.learn(method)

    @property
    def _asked(self) -> list[int]:
        """The terms that are learned because the owner asked about them, however rare they are."""
        asked: list[int] = json.loads(self._store.settings.get("asked terms") or "[]")
        return asked

    def include(self, terms: Sequence[Term]) -> None:
        """Have the next learning take these in, if the last one left them out."""
        learned, asked = self._store.learned.open(DEFAULT), self._asked
        if learned and (new := [t.id for t in terms if t.id not in {*learned.columns, *asked}]):
            with self._store.transaction():
                self._store.settings.set("asked terms", json.dumps((asked + new)[-_MOST_ASKED:]))
                self._store.raise_revision()

    def learn(
        self, method: str | None = None, *, thorough: bool = False, word_file: Path | None = None
    ) -> None:
        """Bring a method up to date, which costs nothing if it is."""
        method = method or self.method
        background = None if thorough else self.background
        with self._learning:
            if not (word_file or self._is_stale(method, thorough)):
                return
            is_done = self._run(method, thorough, word_file, put_off=background is not None)
        if background and not is_done:
            background(self._learn_what_was_put_off)

    def learn_after_forgetting(self) -> None:
        """If a large collection's learning could be amended, a full one waits for the next call."""
        if self.background or not self._store.learned.stamp(DEFAULT):
            self.learn()
        else:
            with self._learning:
                self._run(self.method, thorough=False, word_file=None, put_off=True)

    def _learn_what_was_put_off(self) -> None:
        """Without the lock, so that photos go on being judged by the former model."""
        if self._is_stale(DEFAULT, thorough=False):
            self._run(DEFAULT, thorough=False, word_file=None, put_off=False)
            self.learn(DEFAULT)

    def _run(self, method: str, thorough: bool, word_file: Path | None, *, put_off: bool) -> bool:
        from pictopic.collection.state.learning import Learning, PhotosForgotten

        while True:
            with suppress(PhotosForgotten):
                is_done = Learning(
                    self._store, self._snapshots, self._words, self._progress, self._asked
                ).run(method, thorough=thorough, word_file=word_file, put_off=put_off)
                self._store.learned.sweep()
                return is_done

    def _is_stale(self, method: str, thorough: bool) -> bool:
        store = self._store
        if store.learned.is_outdated(method, learning_digest()):
            return True
        if (learned := store.learned.open(method)) is None:
            return method != UNLEARNED and store.keywords.any() and store.model is not None
        return (
            learned.basis.revision != store.revision
            or learned.basis.decisions == PUT_OFF
            or (thorough and learned.basis.decisions != store.decisions.stamp())
        )
