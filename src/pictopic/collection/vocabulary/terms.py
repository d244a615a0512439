"""The vocabularies of an index, ready to be matched with photos."""

import json

from pictopic.collection.progress import Progress
from pictopic.collection.state.model import IndexModel
from pictopic.collection.vocabulary.vectors import TermVectors, wording
from pictopic.store import Store

_ENCODED = "vocabulary encoded"


class Terms:
    def __init__(self, store: Store, model: IndexModel, progress: Progress) -> None:
        self._store = store
        self.vectors = TermVectors(store, model, progress)

    def prepare(self) -> None:
        """Encode the controlled terms that are new, or that an interruption left."""
        store = self._store
        state = json.dumps([store.vocabularies.files(), store.model, wording("")])
        if store.vocabularies.files() and store.settings.get(_ENCODED) != state:
            self.vectors.encode(self._names())
            store.settings.set(_ENCODED, state)

    def forget(self, path: str) -> bool:
        """Drop a vocabulary file. Returns whether it was one."""
        with self._store.transaction():
            found = path in self._store.vocabularies.files()
            if found:
                self._store.vocabularies.delete(path)
                self._store.settings.set(_ENCODED, "")
            self.vectors.keep_only(self._names())
        return found

    def _names(self) -> list[str]:
        entries = self._store.vocabularies.entries()
        return [entry.path[-1] for entry in entries if not entry.is_heading]
