"""Full-text search over captions, places, cameras and paths."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

from pictopic.arrays import Ids
from pictopic.keywords import fold
from pictopic.store.database import ID_LIST, Database, id_list

Field = Literal["caption", "context", "path"]

# Thai, kana and Han are written without spaces, and Korean joins its particles to its nouns. So
# each of their characters counts as a word.
UNSPACED = re.compile("([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3])")
# The marks that writers leave out. Those of kana and of Indic scripts make other letters.
_ACCENTS = re.compile("[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652]")
_OTHER_LATIN = re.compile("[ß-öø-ʯ]")  # ø, ł, đ and æ are not a letter and a mark
_NAME_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])")


def plain(text: str) -> str:
    """Without case, accents or full-width forms: as it is typed in a hurry."""
    text = text.encode(errors="replace").decode().replace("\0", " ")
    if text.isascii():
        return " ".join(text.lower().split())
    text = fold(_ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    if _OTHER_LATIN.search(text):
        from anyascii import anyascii

        return _OTHER_LATIN.sub(lambda letter: anyascii(letter[0]).lower(), text)
    return text


def searchable(text: str) -> str:
    """Text in the form that the full-text tables hold."""
    return UNSPACED.sub(r" \1 ", plain(text))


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

    def describe(self, photo_id: int, *, caption: str, context: str) -> None:
        sql = "UPDATE photo_words SET caption = ?, context = ? WHERE rowid = ?"
        self._db.run(sql, searchable(caption), searchable(context), photo_id)

    def find(self, field: Field, text: str) -> Ids:
        return self._db.ids(f"SELECT rowid FROM photo_words WHERE {field} MATCH ?", phrase(text))

    def of(self, photo_ids: Sequence[int]) -> list[list[str]]:
        """The words of each photo's title, caption and path."""
        sql = (
            "SELECT id, title || ' ' || photos.caption || ' ' || path"
            f" FROM photos JOIN photo_words ON photo_words.rowid = id WHERE id IN {ID_LIST}"
        )
        texts = dict(self._db.run(sql, id_list(photo_ids)))
        return [re.findall(r"[^\W\d_]{2,}", texts.get(photo, "").lower()) for photo in photo_ids]

    def keyword_names(self) -> list[str]:
        """As they are spelled, without their parents."""
        rows = self._db.run("SELECT DISTINCT json_extract(levels, '$[#-1]') FROM terms_in_use")
        return [name for (name,) in rows]

    def delete(self, ids: Iterable[int]) -> None:
        sql = f"DELETE FROM photo_words WHERE rowid IN {ID_LIST}"
        self._db.run(sql, id_list(ids))
