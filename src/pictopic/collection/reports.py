"""What a collection says of itself."""

from dataclasses import dataclass
from typing import NamedTuple


class Problem(NamedTuple):
    path: str
    reason: str


class UnmatchedRow(NamedTuple):
    table: str
    name: str
    reason: str


@dataclass(frozen=True)
class Status:
    photos: int
    """All that can be found, the offline ones included."""
    offline: int
    awaiting_embedding: int
    failed: list[Problem]
    """Files that could not be read. Each scan tries them again."""
    warnings: list[Problem]
    """Photos that were indexed without some of their metadata."""
    model: str | None
    folders: list[str]
    tables: list[str]


@dataclass(frozen=True)
class IndexReport:
    added: int
    updated: int
    moved: int
    removed: int
    embedded: int
    unreadable: list[Problem]
    """Folders and remembered tables that were out of reach. What they gave before is kept."""
    unmatched_rows: list[UnmatchedRow]
    status: Status
