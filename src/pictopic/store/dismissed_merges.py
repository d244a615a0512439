"""The pairs of keywords that their owner does not want to be offered for merging."""

from pictopic.keywords import Keyword
from pictopic.store.database import Database
from pictopic.store.terms import from_column, to_column


class DismissedMerges:
    """By their paths, so a pair stays dismissed while one of them is on no photo."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> set[frozenset[Keyword]]:
        """As folded paths."""
        rows = self._db.run("SELECT one, other FROM dismissed_merges")
        return {frozenset(map(from_column, row)) for row in rows}

    def set(self, one: Keyword, other: Keyword, *, dismissed: bool) -> None:
        add = "INSERT OR IGNORE INTO dismissed_merges VALUES (?, ?)"
        remove = "DELETE FROM dismissed_merges WHERE one = ? AND other = ?"
        with self._db.transaction():
            self._db.run(add if dismissed else remove, *sorted(map(to_column, (one, other))))
