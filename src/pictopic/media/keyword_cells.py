"""How one cell of a table holds several keywords, each with its levels."""

import ast
import html
import json
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from html.entities import html5

from pictopic.keywords import Keyword, make_keyword
from pictopic.spreadsheet import without_apostrophe
from pictopic.tables import Cell

KeywordCell = str | tuple[Keyword, ...]
"""Text that is yet to be split, or the keywords of a list."""

_LEVELS = re.compile(r"\|| > ")
_SEMICOLON, _COMMA = re.compile("[;；]"), re.compile("[,，]")
_BETWEEN = {False: re.compile("[;；\t\r\n]"), True: re.compile("[;；,，\t\r\n]")}
# Text that went through a web page or XML, perhaps twice.
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{2,31};)")
_LONGEST_PYTHON_LIST = 100_000


def parse_cell(cell: Cell) -> KeywordCell:
    if not isinstance(cell, str):
        return tuple(_keyword(_unescaped(item)) for item in cell)
    if cell[0] + cell[-1] == "[]":  # as a script wrote it: JSON, or what Python prints
        for parse in (json.loads, ast.literal_eval)[: 1 + (len(cell) < _LONGEST_PYTHON_LIST)]:
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return tuple(map(_listed_keyword, parse(cell)))
    return _unescaped(without_apostrophe(cell))


def _listed_keyword(item: object) -> Keyword:
    """A list in the list gives the levels, exactly as they are."""
    levels = item if isinstance(item, list) else _LEVELS.split(_unescaped(str(item)))
    return make_keyword(str(level).encode(errors="replace").decode() for level in levels)


def _unescaped(text: str) -> str:
    def character(entity: re.Match[str]) -> str:
        name = entity[1]
        return html.unescape(f"&{name}") if name[0] == "#" or name in html5 else f"&{name}"

    return _ENTITY.sub(character, text)


def _keyword(text: str) -> Keyword:
    return make_keyword(_LEVELS.split(text))


def commas_separate(cells_by_photo: Collection[Iterable[KeywordCell]]) -> bool:
    """They do unless the table mostly has another way to, as in "Paris, France; sky"."""
    by_photo = [[cell for cell in cells if isinstance(cell, str)] for cells in cells_by_photo]
    texts = [text for cells in by_photo for text in cells]
    with_semicolons = list(filter(_SEMICOLON.search, texts))
    whole = {item.strip() for text in with_semicolons for item in _SEMICOLON.split(text)}
    with_commas = sum(
        text not in whole and not _SEMICOLON.search(text) for text in filter(_COMMA.search, texts)
    )
    repeated = sum(len(cells) for cells in by_photo if len(cells) > 1)
    one_keyword_a_cell = 2 * repeated > len(texts) > 2 * with_commas
    return with_commas > len(with_semicolons) and not one_keyword_a_cell


def split_cell(cell: KeywordCell, *, commas: bool) -> tuple[Keyword, ...]:
    if not isinstance(cell, str):
        return cell
    return tuple(filter(None, map(_keyword, _BETWEEN[commas].split(cell))))


def write_cell(keywords: tuple[Keyword, ...]) -> str:
    """Plain text where that reads back the same, and else a JSON list."""
    text = "; ".join(map("|".join, keywords))
    if len(keywords) == 1 and _COMMA.search(text):
        text += ";"  # which shows that the comma is part of it
    if not text or split_cell(parse_cell(text), commas=False) == keywords:
        return text
    return json.dumps(keywords, ensure_ascii=False)
