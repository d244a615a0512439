"""Tell which program made a catalogue, and read it."""

import os
import sqlite3
from collections.abc import Callable
from typing import NamedTuple

from pictopic.errors import FileError
from pictopic.media import apple_library
from pictopic.media.catalogues import apple_photos, darktable, digikam, lightroom
from pictopic.media.catalogues.database import Connection, read_database, table_names
from pictopic.media.catalogues.entries import Catalogue
from pictopic.media.suffixes import PHOTO_SUFFIXES
from pictopic.media.walk import suffix_of


class Program(NamedTuple):
    name: str
    table: str
    """One that no other program has."""
    versions: range
    """Those whose format is known."""
    version: Callable[[Connection], int]
    read: Callable[[Connection, str], Catalogue]


PROGRAMS = {
    "lightroom": Program(
        "Lightroom", "Adobe_variablesTable", range(4, 12), lightroom.version, lightroom.read
    ),
    "digikam": Program("digiKam", "AlbumRoots", range(10, 17), digikam.version, digikam.read),
    "darktable": Program(
        "darktable", "film_rolls", range(34, 58), darktable.version, darktable.read
    ),
    "apple-photos": Program(
        "Apple Photos",
        "ZADDITIONALASSETATTRIBUTES",
        range(13, 19),
        apple_photos.version,
        apple_photos.read,
    ),
}
_EXPECTED = (
    "give Lightroom Classic's .lrcat, digiKam's digikam4.db, darktable's library.db or an Apple"
    " .photoslibrary of macOS 10.15 or later"
)
_IN_FOLDERS = apple_library.DATABASE, "digikam4.db", "library.db"


def identify(path: str) -> tuple[str, str]:
    """The catalogue's file, given that or its folder, and the key of its program."""
    if os.path.isdir(path):
        inside = [os.path.join(path, name) for name in _IN_FOLDERS]
        if not (found := next(filter(os.path.isfile, inside), None)):
            raise FileError(path, f"it is a folder; {_EXPECTED}")
        path = found
    tables = read_database(path, table_names)
    for kind, program in PROGRAMS.items():
        if program.table in tables:
            return path, kind
    raise FileError(path, f"it is no catalogue of a known program; {_EXPECTED}")


def read_catalogue(path: str, kind: str) -> tuple[Catalogue, str | None]:
    """With a warning if its version is unknown, though it has all the tables that are read."""
    program = PROGRAMS[kind]

    def read(database: Connection) -> tuple[Catalogue, str | None]:
        about, known = f"it is a catalogue of {program.name}", program.versions
        try:
            version = program.version(database)
            about = f"it has version {version} of {program.name}'s format"
            if version not in known:
                about += f", and pictopic knows {known[0]} to {known[-1]}"
            catalogue = program.read(database, path)
        except (sqlite3.OperationalError, TypeError, AttributeError, LookupError) as error:
            # SQLite lets any column hold any type.
            raise FileError(path, f"{about}; it cannot be read ({error})") from error
        catalogue.photos = {
            name: entry
            for name, entry in catalogue.photos.items()
            if suffix_of(name) in PHOTO_SUFFIXES
        }
        return catalogue, None if version in known else f"{about}; check what was read"

    return read_database(path, read)
