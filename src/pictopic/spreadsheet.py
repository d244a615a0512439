"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def _as_text(cell: object) -> object:
    """An apostrophe keeps a keyword such as "=cmd|..." from being run as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_SIGNS)
    return f"'{cell}" if is_formula else cell


def without_apostrophe(cell: str) -> str:
    """A cell as it was before it was made safe."""
    return cell[1:] if cell[:1] == "'" and cell[1:].lstrip().startswith(_FORMULA_SIGNS) else cell


def spreadsheet_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)  # also where ";" is the separator
    writer.writerow(header)
    writer.writerows(map(_as_text, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")  # Excel needs the mark
