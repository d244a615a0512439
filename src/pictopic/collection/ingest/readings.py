"""The files that a scan has to read, and storing what they say."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pictopic.errors import FileError
from pictopic.media.walk import Found
from pictopic.parallel import in_parallel
from pictopic.store import Store
from pictopic.store.identities import FileFacts
from pictopic.store.keywords import FROM_FILE
from pictopic.store.photos import Entry, State

if TYPE_CHECKING:
    from pictopic.media.metadata.reading import Metadata

_FILES_A_CALL = 32


class File(NamedTuple):
    """A file that has to be read, and the photo that the catalogue has at its path."""

    root: str
    found: Found
    known: Entry | None

    @property
    def path(self) -> str:
        return os.path.normpath(os.path.join(self.root, self.found.path))

    @property
    def sidecar(self) -> Path | None:
        return Path(self.root, self.found.sidecar) if self.found.sidecar else None


class Reading(NamedTuple):
    file: File
    facts: FileFacts
    metadata: "Metadata | None" = None
    error: str | None = None


def read_files(files: Sequence[File]) -> Iterator[Reading]:
    """In their order. Reading runs ahead while the caller stores."""
    parts = (files[start : start + _FILES_A_CALL] for start in range(0, len(files), _FILES_A_CALL))
    for readings in in_parallel(_read, parts):
        yield from readings


def _read(files: Sequence[File]) -> list[Reading]:
    from pictopic.media.isolation import each_isolated
    from pictopic.media.metadata.reading import examine

    outcomes = each_isolated(examine, [(Path(file.path), file.sidecar) for file in files])
    return [
        Reading(file, FileFacts(0, file.path), error=outcome.reason)
        if isinstance(outcome, FileError)
        else Reading(file, _facts(file.path, *outcome), outcome[1])
        for file, outcome in zip(files, outcomes, strict=True)
    ]


def _facts(path: str, fingerprint: bytes, metadata: "Metadata") -> FileFacts:
    facts = FileFacts(0, path, State.PRESENT, fingerprint, metadata.taken, metadata.camera)
    with suppress(OSError):
        status = os.stat(path)
        # SQLite's integers have 63 bits and a sign.
        return facts._replace(inode=status.st_ino % 2**63, modified=status.st_mtime_ns % 2**63)
    return facts


def path_words(path: str, root: str) -> str:
    """The part of a path that says something about the photo: from its root's name to its stem."""
    return os.path.splitext(path.removeprefix(os.path.dirname(root)))[0]


def store_readings(store: Store, readings: Mapping[int, Reading]) -> None:
    """By their photos' ids."""
    described, keywords = [], {}
    for photo_id, (file, facts, metadata, error) in readings.items():
        found = {"state": State.PRESENT, "stamp": file.found.stamp, "error": error}
        if metadata is None:
            store.photos.update([photo_id], **found)
            continue
        if not store.photos.is_as_written(photo_id, file.found.stamp):
            keywords[photo_id] = metadata.keywords
        store.photos.describe(
            photo_id,
            metadata,
            **found,
            fingerprint=facts.fingerprint,
            inode=facts.inode,
            modified=facts.modified,
            warning="; ".join(problem.reason for problem in metadata.problems) or None,
        )
        store.words.set(
            photo_id,
            caption=metadata.description,
            context=metadata.context,
            path=path_words(facts.path, file.root),
        )
        described.append(photo_id)
    if keywords:
        store.keywords.set(FROM_FILE, keywords)
    store.source_details.renew(described)
