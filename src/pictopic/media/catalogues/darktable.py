"""darktable's `library.db`, and the `data.db` beside it, which names its tags."""

import os
from collections import defaultdict

from pictopic.errors import FileError
from pictopic.keywords import make_keyword
from pictopic.media.catalogues.database import Connection, read_database
from pictopic.media.catalogues.entries import Catalogue, Entry, checked_keyword
from pictopic.media.metadata.keyword_lists import is_internal
from pictopic.media.metadata.labels import DARKTABLE_COLOURS

_STARS, _REJECTED, _REMOVED = 7, 8, 256  # bits of an image's flags
_FORMER_REJECT = 6  # as stars
_METADATA_KEYS = {0: "creator", 2: "title", 3: "caption", 4: "rights", 5: "comment"}
_LOCATIONS = "darktable", "locations"
_IMAGES = "images JOIN film_rolls ON film_rolls.id = film_id"
# Text until darktable 4, and since then microseconds from the year 1.
_TAKEN = """iif(typeof(datetime_taken) = 'text', datetime_taken,
    date('0001-01-01', (nullif(datetime_taken, 0) / 1000000) || ' seconds'))"""


def tags_file(library: str) -> str:
    return os.path.join(os.path.dirname(library), "data.db")


def version(database: Connection) -> int:
    sql = "SELECT CAST(value AS INTEGER) FROM db_info WHERE key = 'version'"
    return int(next(database.execute(sql), [0])[0])


def read(database: Connection, path: str) -> Catalogue:
    catalogue, entries = Catalogue(), defaultdict[int, Entry](Entry)
    _read_tags(database, path, catalogue, entries)
    for image, key, text in database.execute("SELECT id, key, value FROM meta_data"):
        if key in _METADATA_KEYS:
            entries[image].describe(**{_METADATA_KEYS[key]: text})
    for image, colour in database.execute("SELECT imgid, color FROM color_labels ORDER BY 2"):
        entries[image].mark(label=DARKTABLE_COLOURS.get(str(colour), ""))
    for image, folder, name, flags, latitude, longitude, taken in database.execute(
        f"SELECT images.id, folder, filename, ifnull(flags, 0), latitude, longitude, {_TAKEN}"
        f" FROM {_IMAGES} ORDER BY version, images.id"
    ):
        if not flags & _REMOVED:
            entry, stars = entries[image], flags & _STARS
            entry.mark(stars=stars, rejected=bool(flags & _REJECTED) or stars == _FORMER_REJECT)
            entry.date(taken)
            entry.locate(latitude, longitude)
            catalogue.add(f"{folder}/{name}", entry)
    return catalogue


def _read_tags(
    database: Connection, path: str, catalogue: Catalogue, entries: dict[int, Entry]
) -> None:
    if not os.path.isfile(data := tags_file(path)):
        raise FileError(path, "darktable names its tags in data.db, which must lie beside it")
    paths, sql = {}, "SELECT id, name, synonyms FROM tags WHERE name NOT NULL"
    for tag, name, synonyms in read_database(data, lambda tags: tags.execute(sql).fetchall()):
        paths[tag] = checked_keyword([name])
        if synonyms and not is_internal(paths[tag]):
            catalogue.synonyms[paths[tag]] = list(make_keyword(synonyms.split(",")))
    for image, tag in database.execute("SELECT imgid, tagid FROM tagged_images ORDER BY 1, 2"):
        keyword = paths.get(tag, ())
        if keyword[:2] == _LOCATIONS:
            entries[image].name_place(", ".join(reversed(keyword[2:])))
        elif keyword and not is_internal(keyword):
            entries[image].keywords.append(keyword)


def history_lengths(library: str) -> dict[str, list[tuple[str, int]]]:
    """By file name, each folder that has such a photo, with the number of steps in its history."""
    sql = (
        "SELECT CAST(filename AS BLOB), CAST(folder AS BLOB), ifnull(steps, 0) FROM"
        f" {_IMAGES} LEFT JOIN (SELECT imgid, count(*) AS steps FROM history GROUP BY imgid)"
        " ON imgid = images.id WHERE ifnull(version, 0) = 0"
    )
    lengths = defaultdict(list)
    for name, folder, steps in read_database(library, lambda each: each.execute(sql).fetchall()):
        lengths[os.fsdecode(name)].append((os.fsdecode(folder), steps))
    return lengths
