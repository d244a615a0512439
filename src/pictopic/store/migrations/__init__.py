"""The catalogue's format, as the steps that lead to it from an empty file.

Step `n` is the file `NN_name.sql`, or `NN_name.py` with a function `migrate(connection)`. A step
changes only the catalogue, and stays as it is once it has been released.
"""

import sqlite3
from importlib import import_module
from pathlib import Path

STEPS = sorted(Path(__file__).parent.glob("[0-9][0-9]_*.*"))
FORMAT_VERSION = len(STEPS)


def migrate(connection: sqlite3.Connection) -> None:
    """Take the steps that are due, in the caller's transaction."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    for number, step in enumerate(STEPS[version:], version + 1):
        if step.suffix == ".py":
            import_module(f"{__name__}.{step.stem}").migrate(connection)
        else:
            run_script(connection, step.read_text(encoding="utf-8"))
        connection.execute(f"PRAGMA user_version = {number}")


def run_script(connection: sqlite3.Connection, script: str) -> None:
    """Unlike `executescript`, this does not commit."""
    statement = ""
    for line in script.splitlines(keepends=True):
        if sqlite3.complete_statement(statement := statement + line):
            connection.execute(statement)
            statement = ""
