"""Full-text search over captions, places, cameras and paths."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

from pictopic.arrays import Ids
from pictopic.store.database import ID_LIST, Database, id_list

Field = Literal["caption", "context", "path"]

# Thai, kana and Han are written without spaces, so each character counts as a word.
_UNSPACED = re.compile("([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff])")
_NAME_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])")


def searchable(text: str) -> str:
    """Text in the form that the full-text tables hold."""
    valid = text.encode(errors="replace").decode().replace("\0", " ")
    return _UNSPACED.sub(r" \1 ", unicodedata.normalize("NFC", valid))


def phrase(text: str) -> str:
    """An FTS5 expression that matches these words in this order, whatever signs they hold."""
    return '"' + searchable(text).replace('"', '""') + '"'


class Words:
    def __init__(self, database: Database) -> None:
        self._db = database

    def set(self, photo_id: int, *, caption: str = "", context: str = "", path: str) -> None:
        parted = _NAME_JOINT.sub(" ", path)  # "BeachTrip2019" is also "Beach Trip 2019"
        texts = caption, context, path if parted == path else f"{path} {parted}"
        sql = (
            "INSERT OR REPLACE INTO photo_words (rowid, caption, context, path) VALUES (?, ?, ?, ?)"
        )
        self._db.run(sql, photo_id, *map(searchable, texts))

    def find(self, field: Field, text: str) -> Ids:
        return self._db.ids(f"SELECT rowid FROM photo_words WHERE {field} MATCH ?", phrase(text))

    def of(self, photo_ids: Sequence[int]) -> list[list[str]]:
        """The words of each photo's title, caption and path."""
        sql = f"SELECT rowid, caption || ' ' || path FROM photo_words WHERE rowid IN {ID_LIST}"
        texts = dict(self._db.run(sql, id_list(photo_ids)))
        return [re.findall(r"[^\W\d_]{2,}", texts.get(photo, "").lower()) for photo in photo_ids]

    def delete(self, ids: Iterable[int]) -> None:
        sql = f"DELETE FROM photo_words WHERE rowid IN {ID_LIST}"
        self._db.run(sql, id_list(ids))
