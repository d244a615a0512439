"""A table of file names and their keywords."""

from functools import cache, partial
from pathlib import Path

from pictopic.errors import FileError
from pictopic.keywords import Keyword, merge_keywords, tidy
from pictopic.media.keyword_cells import (
    KeywordCell,
    commas_separate,
    parse_cell,
    split_cell,
)
from pictopic.media.suffixes import PHOTO_SUFFIXES
from pictopic.spreadsheet import without_apostrophe
from pictopic.tables import Row, read_table

_FILE = (
    "file, path, file name, file path, full path, relative path, source file, image path,"
    " photo path, image file, photo file, image file name, photo file name, original file name,"
    " image name, photo name, image, photo, picture, img, datei, dateiname, fichier,"
    " nom du fichier, archivo, nombre de archivo, bestand, bestandsnaam, name, image id, photo id"
)
_KEYWORDS = (
    "keywords, keyword, tags, tag, labels, label, subject, subjects, keyword list, keyword tags,"
    " hierarchical subject, tags list, dc:subject, xmp:subject, iptc:keywords, schlagwörter,"
    " schlagworte, stichwörter, mots-clés, palabras clave, etiquetas, parole chiave, trefwoorden,"
    " class, classes, class name"
)
_FOLDER = {"folder": ["folder", "directory", "folder path", "folder name"]}


def read_keyword_table(
    path: Path, *, encoding: str | None = None, column: str | None = None
) -> dict[str, tuple[Keyword, ...]]:
    """The keywords of each file name or path, as the table writes it but with "/".

    `column` is the header of the only column to take keywords from.
    """
    header = column or "keywords"
    required = {"file": _FILE.split(", "), header: [] if column else _KEYWORDS.split(", ")}
    if len(required) < 2:
        raise FileError(path, "the column of file names cannot also hold the keywords")
    cells_of: dict[str, dict[KeywordCell, None]] = {}
    for row in read_table(path, required, _FOLDER, open_ended=[header], encoding=encoding):
        cells = [parse_cell(cell) for cell in row.cells.get(header, ()) if cell]
        if name := _file_name(row):
            cells_of.setdefault(name, {}).update(dict.fromkeys(cells))
        elif cells:
            raise FileError(path, f"line {row.line} has keywords but no file name")
    commas = commas_separate(cells_of.values())
    split = cache(partial(split_cell, commas=commas))
    return {
        name: merge_keywords(keyword for cell in cells for keyword in split(cell))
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
    return tidy(without_apostrophe(text)).strip('"').replace("\\", "/")
