"""A table of file names and their keywords."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pictopic.errors import FileError
from pictopic.keywords import Keyword, make_keyword, merge_keywords, tidy
from pictopic.media.suffixes import PHOTO_SUFFIXES
from pictopic.tables import Cell, Row, read_table

_FILE = (
    "file, path, file name, file path, full path, relative path, source file, image path,"
    " photo path, image file, photo file, image file name, photo file name, original file name,"
    " image name, photo name, image, photo, picture, img, datei, dateiname, fichier,"
    " nom du fichier, archivo, nombre de archivo, bestand, bestandsnaam, name, image id, photo id"
)
_KEYWORDS = (
    "keywords, keyword, tags, tag, labels, label, subject, subjects, keyword list, keyword tags,"
    " hierarchical subject, tags list, dc:subject, xmp:subject, iptc:keywords, schlagwörter,"
    " schlagworte, stichwörter, mots-clés, palabras clave, etiquetas, parole chiave, trefwoorden"
)
_REQUIRED = {"file": _FILE.split(", "), "keywords": _KEYWORDS.split(", ")}
_OPTIONAL = {"folder": ["folder", "directory", "folder path", "folder name"]}
_LEVELS = re.compile(r"\|| > ")
_SEMICOLONS = ";；"
# No Western word has such a run, and another code page read as Windows-1252 has little else.
_GARBLED = re.compile(r"[\xa1-\xff]{5}")


def read_keyword_table(path: Path) -> dict[str, tuple[Keyword, ...]]:
    """The keywords of each file name or path, as the table writes it but with "/"."""
    cells_of: dict[str, dict[Cell, None]] = {}
    for row in read_table(path, _REQUIRED, _OPTIONAL, open_ended=["keywords"]):
        cells = [_unpack_list(cell) for cell in row.cells.get("keywords", ()) if cell]
        if garbled := _GARBLED.search(" ".join(cell for cell in cells if isinstance(cell, str))):
            reason = f"line {row.line} looks garbled ({garbled[0]}); save the table as UTF-8"
            raise FileError(path, reason)
        if name := _file_name(row):
            cells_of.setdefault(name, {}).update(dict.fromkeys(cells))
        elif cells:
            raise FileError(path, f"line {row.line} has keywords but no file name")
    separator = _keyword_separator(cells_of)
    return {
        name: merge_keywords(keyword for cell in cells for keyword in _split(cell, separator))
        for name, cells in cells_of.items()
    }


def _file_name(row: Row) -> str:
    """Of several columns that may name the file, the most telling; with its folder, if given."""
    names = [_as_path(cell) for cell in row.cells.get("file", ()) if isinstance(cell, str)]
    photos = [name for name in names if name.rpartition(".")[2].lower() in PHOTO_SUFFIXES]
    name = next(filter(None, photos + names), "")
    if not name or "/" in name:
        return name
    if full := next((other for other in photos if other.endswith("/" + name)), None):
        return full
    # Beside a file name, a column called Path often holds just the folder.
    folders = [_as_path(row["folder"]), *(n for n in names if "/" in n and n not in photos)]
    folder = next(filter(None, folders), "")
    return name if folder in ("", ".") else f"{folder.rstrip('/')}/{name}"


def _as_path(text: str) -> str:
    return tidy(text).strip('"').replace("\\", "/")


def _unpack_list(cell: Cell) -> Cell:
    """A list that a script wrote into one cell, in JSON or as Python prints it."""
    if isinstance(cell, str) and cell[0] + cell[-1] == "[]" and len(cell) < 100_000:
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return tuple(str(item).encode(errors="replace").decode() for item in parse(cell))
    return cell


def _keyword_separator(cells_of: dict[str, dict[Cell, None]]) -> re.Pattern[str]:
    """Commas separate keywords unless the table has another way to, as in "Paris, France; sky"."""
    texts = [cell for cells in cells_of.values() for cell in cells if isinstance(cell, str)]
    has_semicolons = any(mark in text for text in texts for mark in _SEMICOLONS)
    repeated = sum(len(cells) for cells in cells_of.values() if len(cells) > 1)
    one_keyword_a_cell = 2 * repeated > len(texts) > 2 * sum("," in text for text in texts)
    commas = "" if has_semicolons or one_keyword_a_cell else ",，"
    return re.compile(f"[{_SEMICOLONS}{commas}\t\r\n]")


def _split(cell: Cell, separator: re.Pattern[str]) -> Iterator[Keyword]:
    for text in separator.split(cell) if isinstance(cell, str) else cell:
        yield make_keyword(_LEVELS.split(text))
