"""Photos by their file's name, suffix or frame number."""

import os
import re

from pictopic.arrays import Ids
from pictopic.store.database import ID_LIST, Database, id_list
from pictopic.store.words import plain

_FROM_CAMERA = re.compile(r"(?:[A-Z_]{3,4}|img|dsc\w?|\d{3}_)_?(\d{4,5})(?!\d)")
_RANGE = re.compile(r"(\D*)([0-9]{1,7})\.\.([0-9]{1,7})")
_YEAR = re.compile(r"(?:18|19|20)\d\d")


def frame_number(stem: str) -> int | None:
    """The number that counts a shoot's files: 42 in "IMG_0042-2" and in "wedding 2019-042"."""
    if match := _FROM_CAMERA.match(stem):
        return int(match[1])
    numbers = [n for n in re.findall(r"[0-9]+", stem) if len(n) < 8 and not _YEAR.fullmatch(n)]
    return int(max(reversed(numbers), key=len)) if numbers else None


class FileNames:
    def __init__(self, database: Database) -> None:
        self._db = database

    def derive(self, photo_ids: list[int]) -> None:
        sql = f"SELECT id, name FROM photos WHERE id IN {ID_LIST}"
        names = self._db.run(sql, id_list(photo_ids))
        parts = ((photo, *os.path.splitext(os.fsdecode(name))) for photo, name in names)
        self._db.run_many(
            "INSERT OR REPLACE INTO file_names VALUES (?, ?, ?, ?)",
            (
                (photo, plain(stem), plain(end[1:]), frame_number(stem))
                for photo, stem, end in parts
            ),
        )

    def _where(self, condition: str, *parameters: object) -> Ids:
        return self._db.ids(f"SELECT photo_id FROM file_names WHERE {condition}", *parameters)

    def called(self, name: str) -> Ids:
        """With or without the suffix."""
        stem, _, suffix = (name := plain(name)).rpartition(".")
        return self._where("stem = ? OR (stem = ? AND suffix = ?)", name, stem, suffix)

    def starting_with(self, stem: str) -> Ids:
        """Those that have this stem, perhaps with an addition such as "-Edit"."""
        return self._where(
            "stem >= ?1 AND stem < ?1 || '~' AND substr(stem, length(?1) + 1) NOT GLOB '[0-9a-z]*'",
            plain(stem),
        )

    def matching(self, pattern: str) -> Ids:
        """`*` and `?` are wildcards. Without them, any part of the name will do.

        "IMG_40..45" is a range of frames, in names that start so.
        """
        if frames := _RANGE.fullmatch(plain(pattern)):
            start, first, last = frames.groups()
            condition = "frame BETWEEN ? AND ? AND instr(stem, ?) = 1"
            return self._where(condition, int(first), int(last), start)
        glob = plain(pattern).replace("[", "[[]")
        glob = glob if "*" in glob or "?" in glob else f"*{glob}*"
        return self._where("stem GLOB ?1 OR stem || '.' || suffix GLOB ?1", glob)

    def with_frame(self, number: int) -> Ids:
        return self._where("frame = ?", number)

    def with_suffix(self, *suffixes: str) -> Ids:
        return self._where(f"suffix IN ({', '.join('?' * len(suffixes))})", *suffixes)
