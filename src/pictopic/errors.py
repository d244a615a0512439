"""The errors that a user can act on. Anything else that escapes is a bug."""

import os


class PictopicError(Exception):
    """The message names the cause, and is fit to show as it is."""


class FileError(PictopicError):
    """A photo, sidecar, table or folder cannot be used."""

    def __init__(self, path: str | os.PathLike[str], reason: str) -> None:
        super().__init__(path, reason)
        self.path = os.fspath(path)
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


class ModelError(PictopicError):
    """A model cannot be fetched, converted or run, or is not the one that an index holds."""


class StoreError(PictopicError):
    """The index cannot be opened or written."""


class StalePreview(PictopicError):
    """What would be written is no longer what a preview showed."""


class QueryError(PictopicError):
    """A query cannot be understood."""


class NotFound(PictopicError):
    """The index has no such photo or lightbox."""


class AmbiguousKeyword(PictopicError):
    """A name fits several keywords where one is needed. `paths` has the text for each."""

    def __init__(self, name: str, paths: list[str]) -> None:
        super().__init__(name, paths)
        self.name, self.paths = name, paths

    def __str__(self) -> str:
        choices = ", ".join(f'"{path}"' for path in self.paths)
        return f'"{self.name}" fits {len(self.paths)} keywords; give one of {choices}'
