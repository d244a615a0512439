"""Lightroom's keyword list: tabs for levels, `{synonyms}` and `[headings]`.

A plain list, of names or of paths with `|`, is one without any of those.
"""

import csv
import re
from collections.abc import Iterable, Iterator

from pictopic.errors import PictopicError
from pictopic.keywords import make_keyword, tidy
from pictopic.vocabularies.entries import Entry, checked_path

_CSV_HEADER = "include on export,"
_CSV_OPTIONS = 4
_SEPARATORS = re.compile(r"\s*[,;|\t\r\n]+\s*")  # Lightroom allows none in a name


def parse_keyword_list(lines: Iterable[str]) -> Iterator[Entry]:
    """A term comes again with each of its synonyms."""
    branch: list[tuple[int, Entry]] = []
    for number, line in enumerate(lines, 1):
        if not (name := tidy(line)):
            continue
        # Editors turn tabs into spaces; a single space is a slip.
        indent = len(line[: len(line) - len(line.lstrip())].expandtabs(4)) // 2
        above = [each for each in branch if each[0] < indent]
        if _is_wrapped(name, "{}"):
            # Some lists set a synonym level with its term.
            if not (owners := [entry for depth, entry in branch if depth <= indent]):
                raise PictopicError(f"the synonym {name} in line {number} follows no term")
            yield Entry(owners[-1].path, (name[1:-1],))
        elif names := make_keyword(map(_bare, re.split(r"[|\t]", name))):
            path = checked_path((*(above[-1][1].path if above else ()), *names))
            entry = Entry(path, is_heading=_is_wrapped(name, "[]"))
            branch = [*above, (indent, entry)]
            yield entry


def list_lines(text: str) -> list[str]:
    """The lines of a list, also of one that Lightroom exported as CSV, with its options."""
    lines = text.splitlines()
    if not text.lower().startswith(_CSV_HEADER):
        return lines
    try:
        rows = [(row[0], ",".join(row[_CSV_OPTIONS:])) for row in csv.reader(lines[1:]) if row]
    except csv.Error as error:
        raise PictopicError(f"it is not valid CSV: {error}") from error
    return [
        re.sub(r"[^\s\[{].*", r"[\g<0>]", line, count=1)
        if exported == "N" and not _is_wrapped(line.strip(), "[]")
        else line
        for exported, line in rows
    ]


def format_keyword_list(tree: Iterable[Entry]) -> str:
    lines = []
    for path, synonyms, is_heading in tree:
        indent, name = "\t" * (len(path) - 1), lightroom_name(path[-1])
        lines.append(f"{indent}[{name}]" if is_heading else indent + name)
        lines += [f"{indent}\t{{{lightroom_name(synonym)}}}" for synonym in synonyms]
    return "".join(f"{line}\n" for line in lines)


def lightroom_name(name: str) -> str:
    """The nearest name that Lightroom takes, and reads as a keyword."""
    name = _SEPARATORS.sub(" ", name).rstrip("* ").strip() or "_"
    return f"({name[1:-1]})" if _is_wrapped(name, "[]") or _is_wrapped(name, "{}") else name


def _is_wrapped(name: str, brackets: str) -> bool:
    return name.startswith(brackets[0]) and name.endswith(brackets[1])


def _bare(name: str) -> str:
    name = name.strip()
    return name[1:-1] if _is_wrapped(name, "[]") else name
