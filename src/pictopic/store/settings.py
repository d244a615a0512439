"""Named values that an index remembers."""

from pictopic.store.database import Database


class Settings:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, name: str) -> str | None:
        value: str | None = self._db.value("SELECT value FROM settings WHERE name = ?", name)
        return value

    def set(self, name: str, value: str) -> None:
        self._db.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)
