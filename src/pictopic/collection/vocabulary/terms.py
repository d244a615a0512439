"""The vocabularies of an index, ready to be matched with photos."""

import json
from collections.abc import Sequence
from functools import cached_property

from pictopic.collection.progress import Progress
from pictopic.collection.state.model import IndexModel
from pictopic.collection.vocabulary.kept_fits import KeptFits
from pictopic.collection.vocabulary.suggesting import Matcher
from pictopic.collection.vocabulary.vectors import TermVectors, wording
from pictopic.keywords import Keyword, fold_path
from pictopic.store import Store
from pictopic.vocabularies import Entry, everyday_vocabulary

_ENCODED = "vocabulary encoded"


class Terms:
    def __init__(self, store: Store, model: IndexModel, progress: Progress) -> None:
        self._store, self._model = store, model
        self.vectors = TermVectors(store, model, progress)
        self.kept_fits = KeptFits()
        self._controlled: tuple[str, Matcher | None] = "", None

    @property
    def everyday(self) -> Matcher:
        return self._model.derived("everyday terms", self._everyday)

    def _everyday(self) -> Matcher:
        tree = everyday_vocabulary()
        vectors, step = self.vectors.of_built_in(_names(tree)), self._model.scales.text_step
        return Matcher(tree, vectors, self.vectors.general, step, None, {})

    def is_everyday(self, path: Keyword) -> bool:
        return fold_path(path) in self._everyday_paths

    @cached_property
    def _everyday_paths(self) -> set[Keyword]:
        return {fold_path(entry.path) for entry in everyday_vocabulary() if not entry.is_heading}

    def controlled(self) -> Matcher | None:
        """None without a vocabulary file."""
        if (state := self._state()) != self._controlled[0]:
            self._controlled = state, self.matcher(self._store.vocabularies.entries())
        return self._controlled[1]

    def matcher(self, tree: Sequence[Entry]) -> Matcher | None:
        """None if it has nothing to suggest."""
        if not (names := _names(tree)):
            return None
        vectors, step = self.vectors.of(names), self._model.scales.text_step
        general, kinds = self.vectors.general, self._store.decisions.kinds()
        return Matcher(tree, vectors, general, step, lambda: self.everyday.known, kinds)

    def prepare(self) -> None:
        """Encode the controlled terms that are new, or that an interruption left."""
        store, state = self._store, self._state()
        if store.vocabularies.files() and store.settings.get(_ENCODED) != state:
            self.controlled()
            store.settings.set(_ENCODED, state)

    def forget(self, path: str) -> bool:
        """Drop a vocabulary file. Returns whether it was one."""
        with self._store.transaction():
            found = path in self._store.vocabularies.files()
            if found:
                self._store.vocabularies.delete(path)
                self._store.settings.set(_ENCODED, "")
            self.vectors.keep_only(_names(self._store.vocabularies.entries()))
        return found

    def _state(self) -> str:
        store = self._store
        kinds = sorted(store.decisions.kinds().items())
        return json.dumps([store.vocabularies.files(), store.model, kinds, wording("")])


def _names(tree: Sequence[Entry]) -> list[str]:
    return [entry.path[-1] for entry in tree if not entry.is_heading]
