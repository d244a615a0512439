"""Keep the index's copy of each vocabulary file current."""

import os
from collections.abc import Sequence
from pathlib import Path

from pictopic.errors import FileError
from pictopic.files import as_file_error
from pictopic.store import Store


class VocabularyUpdate:
    def __init__(self, store: Store, given: Sequence[str]) -> None:
        """The files are read here, so that a bad one among the given stops a run at its start."""
        from pictopic.vocabularies.reading import read_vocabulary

        self._store, self.given, self._changed = store, given, []
        self.unreadable: list[FileError] = []
        stamps = store.vocabularies.files()
        for path in dict.fromkeys([*stamps, *given]):
            try:
                with as_file_error(path):
                    status = os.stat(path)
                if (stamp := f"{status.st_size}:{status.st_mtime_ns}") != stamps.get(path):
                    self._changed.append((path, stamp, read_vocabulary(Path(path))))
            except FileError as error:
                if path in given:
                    raise
                self.unreadable.append(error)

    def run(self) -> None:
        for path, stamp, tree in self._changed:
            self._store.vocabularies.save(path, stamp, tree)
