"""The one reader of CSV, TSV, XLSX and JSON Lines, as people and spreadsheets save them."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from pictopic.errors import FileError, PictopicError
from pictopic.text_encodings import detect_encoding

MAX_LINE_CHARACTERS = 64 << 20
MAX_UNSTREAMED_BYTES = 512 << 20  # a workbook, unpacked, or a JSON array
MAX_SHEET_CELLS = 50_000_000
_HEADER_LINES = 50
_JSON_ROWS_TO_FIND_COLUMNS = 10_000
_ENCODING_SAMPLE_BYTES = 8 << 20
_SEPARATORS = ",\t;|"
_REMARKS = ("#", "//", "```")  # around JSON Lines
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"\xfd7zXZ\0": "lzma", b"BZh": "bz2"}
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Columns = Mapping[str, Sequence[str]]
Cell = str | tuple[str, ...]
"""Text, or the items of a JSON list."""


@dataclass(frozen=True)
class Row:
    """`cells` gives, by canonical name, the cell of every column that fits, best spelling first."""

    line: int
    cells: Mapping[str, Sequence[Cell]]

    def __getitem__(self, name: str) -> str:
        """The best column's text, or "" if there is none. A list is joined by "; "."""
        cell = next(iter(self.cells.get(name, ())), "")
        return cell if isinstance(cell, str) else "; ".join(cell)


def read_table(
    path: Path,
    required: Columns,
    optional: Columns | None = None,
    *,
    open_ended: Collection[str] = (),
    encoding: str | None = None,
) -> Iterator[Row]:
    """The rows of a table. Columns map a canonical name to the other spellings of its header.

    A row that is longer than the header is an error, unless the last column is one of
    `open_ended`, which then takes the rest of the line. `encoding` overrules the detected one.
    """
    if encoding is not None:
        _check_encoding(encoding)
    reader = _Reader(path, required, optional or {}, open_ended)
    try:
        with _opened(path) as file:
            yield from reader.workbook(file) if _is_workbook(file) else reader.text(file, encoding)
    except FileError:
        raise
    except UnicodeError as error:
        cause = f"it is not {encoding}" if encoding else "its text encoding is mixed or unknown"
        raise FileError(path, f"{cause}; save it as UTF-8") from error
    except Exception as error:  # each decompressor and workbook format has exceptions of its own
        reason = getattr(error, "strerror", None) or f"the table is damaged ({error})"
        raise FileError(path, reason) from error


def guessed_code_page(path: Path) -> tuple[str, list[str]] | None:
    """The code page in which a table is read unless told otherwise, and words that depend on it."""
    with _opened(path) as file:
        sample = b"" if _is_workbook(file) else _sample(file)
    encoding = None if sample.isascii() else detect_encoding(sample)
    if not encoding or encoding.lower().startswith("utf"):
        return None
    words = re.findall(r'[^\s,;|"]+', sample.decode(encoding, "replace"))
    return encoding, list(dict.fromkeys(word for word in words if not word.isascii()))


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    with ExitStack() as stack:
        file: BinaryIO = stack.enter_context(open(path, "rb"))
        if not file.seekable():
            file = io.BytesIO(file.read())
        magic = _peek(file, 8)
        for signature, module in _COMPRESSIONS.items():
            if magic.startswith(signature):
                file = stack.enter_context(import_module(module).open(file))
        yield file


def _is_workbook(file: BinaryIO) -> bool:
    return _peek(file, 4) in (_ZIP, _OLD_EXCEL)


def _sample(file: BinaryIO) -> bytes:
    sample = _peek(file, _ENCODING_SAMPLE_BYTES)
    if len(sample) == _ENCODING_SAMPLE_BYTES and (end := sample.rfind(b"\n")) > 0:
        return sample[: end + end % 2]  # whole characters, in UTF-16 too
    return sample


def _check_encoding(name: str) -> None:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise PictopicError(f"{name!r} is not an encoding, such as utf-8 or cp1250") from None


def _peek(file: BinaryIO, length: int) -> bytes:
    data = file.read(length)
    file.seek(0)
    return data


def _spelling(header: str) -> str:
    """A header without its case, punctuation and remarks in brackets."""
    header = unicodedata.normalize("NFKC", header[:200]).casefold()
    return re.sub(r"(?<=.)[(\[][^)\]]*[)\]]|[\W_]", "", header)


class _Reader:
    def __init__(
        self, path: Path, required: Columns, optional: Columns, open_ended: Collection[str]
    ) -> None:
        self.path, self.required, self.open_ended = path, required, open_ended
        self.spellings = {
            name: list(dict.fromkeys(map(_spelling, [*spellings, name])))
            for name, spellings in {**optional, **required}.items()
        }

    def text(self, file: BinaryIO, encoding: str | None) -> Iterator[Row]:
        encoding = encoding or detect_encoding(_sample(file)) or "utf-8"
        with io.TextIOWrapper(file, encoding, newline="") as text:
            lines = self._lines(text)
            head = list(islice(lines, _HEADER_LINES))
            start = "".join(line.strip()[:2] for line in head if not line.startswith(_REMARKS))
            if not any(map(str.strip, head)):
                raise FileError(self.path, "the table is empty")
            if start.startswith("{"):
                yield from self._objects(self._json_lines(chain(head, lines)))
            elif start.startswith("[{"):
                yield from self._objects(self._json_array(chain(head, lines)))
            else:
                yield from self._separated(head, lines)

    def _lines(self, text: io.TextIOBase) -> Iterator[str]:
        while line := text.readline(MAX_LINE_CHARACTERS):
            if len(line) == MAX_LINE_CHARACTERS:
                raise FileError(self.path, f"a line is longer than {len(line):,} characters")
            if "\0" in line:
                raise FileError(self.path, "it is not a text table; save it as UTF-8 CSV or XLSX")
            yield line.lstrip("\ufeff")

    def _separated(self, head: list[str], rest: Iterator[str]) -> Iterator[Row]:
        csv.field_size_limit(MAX_LINE_CHARACTERS)
        candidates = [
            (
                next(csv.reader(head[top:], delimiter=separator, skipinitialspace=True)),
                top,
                separator,
            )
            for top in range(len(head))
            for separator in _SEPARATORS
        ]
        _, top, separator = candidates[self._find_header([cells for cells, _, _ in candidates])]
        records = self._records(chain(head[top:], rest), top, separator)
        yield from self._rows(records, separator)

    def _records(
        self, lines: Iterable[str], skipped: int, separator: str
    ) -> Iterator[tuple[int, list[str]]]:
        # Strict, because an unclosed quote would otherwise swallow the rows after it.
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        line = skipped + 1
        try:
            for cells in reader:
                yield line, cells
                line = skipped + reader.line_num + 1
        except csv.Error as error:
            reason = f'line {line}: a quoted cell does not end properly; write a quote in it as ""'
            raise FileError(self.path, reason) from error

    def workbook(self, file: BinaryIO) -> Iterator[Row]:
        """The rows of every visible sheet that has the columns."""
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        self._check_workbook_size(file)
        workbook = CalamineWorkbook.from_filelike(file)
        failures = []
        sheets = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        for name in sheets:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            values = sheet.to_python(skip_empty_area=False)
            records = ((line, list(map(_text, row))) for line, row in enumerate(values, start=1))
            head = list(islice(records, _HEADER_LINES))
            try:
                top = self._find_header([cells for _, cells in head])
            except FileError as error:
                failures.append(error)
            else:
                yield from self._rows(chain(head[top:], records), "\t")
        if len(failures) == len(sheets):
            raise failures[0] if failures else FileError(self.path, "it has no visible sheet")

    def _check_workbook_size(self, file: BinaryIO) -> None:
        import zipfile

        if _peek(file, 4) != _ZIP:
            return
        with zipfile.ZipFile(file) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNSTREAMED_BYTES:
                raise FileError(self.path, "the workbook is too large; save it as CSV")
            for name in filter(re.compile(r"xl/worksheets/.*\.xml").fullmatch, archive.namelist()):
                with archive.open(name) as sheet:
                    corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)', sheet.read(4096))
                if corner:
                    columns = sum((c - 64) * 26**i for i, c in enumerate(reversed(corner[1])))
                    if columns * int(corner[2]) > MAX_SHEET_CELLS:
                        cell = (corner[1] + corner[2]).decode()
                        raise FileError(self.path, f"a sheet reaches cell {cell}; save it as CSV")
        file.seek(0)

    def _locate(self, header: Sequence[str]) -> dict[str, list[int]]:
        """The positions of each column. Numbered headers, as in Tag 1 and Tag 2, count too."""
        exact = list(map(_spelling, header))
        unnumbered = [spelling.rstrip("0123456789") for spelling in exact]
        found = {}
        for name, spellings in self.spellings.items():
            positions = [
                position
                for headers in (exact, unnumbered)
                for spelling in spellings
                for position, candidate in enumerate(headers)
                if candidate == spelling
            ]
            if positions:
                found[name] = list(dict.fromkeys(positions))
        return found

    def _find_header(self, candidates: list[list[str]]) -> int:
        """The first of the candidates that name the most columns, if it has all required ones."""

        def fit(index: int) -> tuple[int, int]:
            found = self._locate(candidates[index][:1000])
            return len(found.keys() & self.required.keys()), len(found)

        best = max(range(len(candidates)), key=fit, default=None)
        if best is None or fit(best)[0] < len(self.required):
            widest = max(candidates, key=lambda cells: sum(map(bool, cells)), default=[])
            raise self._missing(candidates[best] if best is not None and any(fit(best)) else widest)
        return best

    def _missing(self, header: Sequence[str]) -> FileError:
        name = next(name for name in self.required if name not in self._locate(header[:1000]))
        accepted = ", ".join(list(dict.fromkeys([*self.required[name], name]))[:8])
        found = ", ".join(repr(cell[:40]) for cell in header[:12] if cell.strip()) or "nothing"
        return FileError(
            self.path, f"no {name} column: the header has {found}; name one of them {accepted}"
        )

    def _rows(self, records: Iterator[tuple[int, list[str]]], separator: str) -> Iterator[Row]:
        """The rows under the header, which is the first record."""
        header = [cell.strip() for cell in next(records)[1]]
        columns = self._locate(header)
        last = max((position for position, cell in enumerate(header) if cell), default=0)
        takes_rest = any(last in columns.get(name, ()) for name in self.open_ended)
        for line, cells in records:
            trimmed = [cell.strip() for cell in cells]
            if trimmed in (header, ["```"]) or not any(trimmed):
                continue
            trimmed += [""] * (len(header) - len(trimmed))
            if takes_rest:
                trimmed[last] = separator.join(filter(None, trimmed[last:]))
            elif any(trimmed[len(header) :]):
                raise FileError(
                    self.path,
                    f"line {line} has {len(cells)} cells and the header {len(header)};"
                    f" put quotes around a cell that holds {separator!r}",
                )
            yield Row(line, {name: [trimmed[p] for p in columns[name]] for name in columns})

    def _json_lines(self, lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
        for number, line in enumerate(lines, start=1):
            if line.strip() and not line.startswith(_REMARKS):
                yield number, self._json(line, number)

    def _json_array(self, lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
        """The items, numbered in place of lines."""
        text = io.StringIO()
        for line in lines:
            text.write(line)
            if text.tell() > MAX_UNSTREAMED_BYTES:
                raise FileError(self.path, "the JSON array is too large; save it as JSON Lines")
        return enumerate(self._json(text.getvalue(), 1), start=1)

    def _json(self, text: str, line: int) -> Any:
        try:
            return json.loads(
                text.rstrip(), parse_int=str, parse_float=str, parse_constant=lambda _: None
            )
        except json.JSONDecodeError as error:
            reason = f"line {line + error.lineno - 1} is not valid JSON ({error.msg})"
            raise FileError(self.path, reason) from error

    def _objects(self, records: Iterator[tuple[int, Any]]) -> Iterator[Row]:
        # Writers leave out empty fields, so rows wait until every required key has been met.
        waiting: list[Row] = []
        seen: dict[str, None] = {}
        unmet = set(self.required)
        keys: list[str] = []
        columns: dict[str, list[int]] = {}
        for line, record in records:
            if not isinstance(record, dict):
                raise FileError(self.path, f"line {line} is not a JSON object")
            if list(record) != keys:
                keys = list(record)
                columns = self._locate(keys)
            cells = {n: [self._cell(record[keys[p]], line) for p in columns[n]] for n in columns}
            waiting.append(Row(line, cells))
            unmet -= columns.keys()
            if not unmet:
                yield from waiting
                waiting.clear()
                continue
            seen |= dict.fromkeys(keys)
            if len(waiting) > _JSON_ROWS_TO_FIND_COLUMNS:
                break
        if unmet:
            raise self._missing(list(seen))

    def _cell(self, value: Any, line: int) -> Cell:
        items = value if isinstance(value, list) else [value]
        if any(isinstance(item, dict | list) for item in items):
            raise FileError(self.path, f"line {line} has nested JSON where text is expected")
        # JSON can spell half a character, which nothing could store or print.
        texts = tuple(_text(item).encode(errors="replace").decode().strip() for item in items)
        return texts if isinstance(value, list) else texts[0]


def _text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
