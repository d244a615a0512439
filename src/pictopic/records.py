"""What both `--json` and the REST API print, where the library's own type is not already that.

The fields are documented: one can be added, but not renamed or removed.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pictopic.collection import Status, Understood, Vocabulary
from pictopic.collection.reports import Problem

if TYPE_CHECKING:
    from pictopic.media.sidecars.writer import SidecarChange


@dataclass(frozen=True)
class FileProblem:
    path: str
    reason: str


@dataclass(frozen=True)
class Action:
    key: str
    label: str
    time: str


@dataclass(frozen=True)
class TextCluster:
    label: str
    ids: list[str]
    other: bool
    """Whether these are the leftovers, which have nothing in common."""


@dataclass(frozen=True)
class IndexStatus:
    photos: int
    offline: int
    awaiting_embedding: int
    failed: list[FileProblem]
    unread_formats: dict[str, int]
    folders: list[str]
    vocabulary_files: list[str]
    vocabulary: Vocabulary


@dataclass(frozen=True)
class SidecarEdit:
    path: str
    sidecar: str | None
    new: bool
    added: list[str]
    removed: list[str]
    twin_sidecars: list[str]
    embedded: bool
    read_by: list[str]


def understood(parts: Iterable[Understood]) -> list[dict[str, str | None]]:
    """In Python, `as` cannot be the name of a field."""
    return [{name.rstrip("_"): value for name, value in vars(part).items()} for part in parts]


def file_problems(problems: Iterable[Problem]) -> list[FileProblem]:
    return [FileProblem(*problem) for problem in problems]


def index_status(status: Status, most_failures: int | None = None) -> IndexStatus:
    return IndexStatus(
        photos=status.photos,
        offline=status.offline,
        awaiting_embedding=status.awaiting_embedding,
        failed=file_problems(status.failed[:most_failures]),
        unread_formats=status.unread_formats,
        folders=status.folders,
        vocabulary_files=status.vocabulary_files,
        vocabulary=status.vocabulary,
    )


def sidecar_edit(change: "SidecarChange") -> SidecarEdit:
    return SidecarEdit(
        path=str(change.photo),
        sidecar=str(change.sidecar) if change.sidecar else None,
        new=change.is_new,
        added=list(map("|".join, change.added)),
        removed=list(map("|".join, change.removed)),
        twin_sidecars=list(map(str, change.twin_sidecars)),
        embedded=change.embedded,
        read_by=list(change.read_by),
    )
