"""What derived data was derived from, so that a change of recipe cannot go unnoticed."""

from typing import Literal

from pictopic.store.database import Database

Name = Literal["baselines", "term vectors", "miniatures", "matches", "pictures", "verdicts"]


class Derivations:
    def __init__(self, database: Database) -> None:
        self._db = database

    def is_outdated(self, name: Name, source: str) -> bool:
        """Whether there is such data, derived from something else."""
        sql = "SELECT source != ? FROM derivations WHERE name = ?"
        return bool(self._db.value(sql, source, name))

    def note_added(self, name: Name, source: str) -> None:
        """Data that was there before keeps its older source."""
        self._db.run("INSERT OR IGNORE INTO derivations VALUES (?, ?)", name, source)

    def note_renewed(self, name: Name, source: str) -> None:
        self._db.run("INSERT OR REPLACE INTO derivations VALUES (?, ?)", name, source)
