"""SQLite's own checks of the catalogue, and the repair that it offers."""

from pictopic.errors import StoreError
from pictopic.store.database import Damaged, Database

_FULL_TEXT = "SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5%'"


def first_fault(database: Database) -> str | None:
    try:
        if (result := database.value("PRAGMA integrity_check(1)")) != "ok":
            return str(result).splitlines()[-1]
        if table := database.value("PRAGMA foreign_key_check"):
            return f"the table {table} refers to rows that are missing"
        _command_full_text(database, "integrity-check")
    except Damaged as error:
        return str(error.__cause__)
    return None


def rebuild_indexes(database: Database) -> bool:
    """Returns whether that mended the catalogue."""
    try:
        with database.transaction():
            database.run("REINDEX")
            _command_full_text(database, "rebuild")
        return not first_fault(database)
    except StoreError:
        return False


def _command_full_text(database: Database, command: str) -> None:
    for (table,) in database.run(_FULL_TEXT):
        database.run(f'INSERT INTO "{table}" ("{table}") VALUES (?)', command)
