"""Read the records of IPTC IIM, the forerunner of XMP."""

from collections import defaultdict
from collections.abc import Iterable

from pictopic.keywords import make_keyword
from pictopic.media.metadata.fields import Fields, decode, first_date, join_place

_TITLE, _KEYWORDS, _DATE, _TIME, _HEADLINE, _CAPTION = 5, 25, 55, 60, 105, 120
_PLACE = (92, 90, 95, 101)  # location, city, state, country
_MAX_KEYWORD_BYTES = 64


def read_iptc(blocks: list[bytes], xmp_names: Iterable[str]) -> Fields:
    """Keywords that are only a spoiled copy of one of `xmp_names` are left out."""
    records = _records(blocks)
    if not records:
        return Fields()

    def text(dataset: int) -> str:
        return decode(records[dataset][0]) if dataset in records else ""

    # Editors write both lists, and IPTC cuts long names and turns other scripts into "?".
    copies = {
        name.encode(encoding, "replace")[:_MAX_KEYWORD_BYTES]
        for name in xmp_names
        for encoding in ("utf-8", "cp1252", "mac-roman")
    }
    names = (decode(raw) for raw in records[_KEYWORDS] if raw not in copies)
    return Fields(
        keywords=[make_keyword(name.split("|")) for name in names],
        title=text(_TITLE) or text(_HEADLINE),
        caption=text(_CAPTION),
        place=join_place(*map(text, _PLACE)),
        taken=first_date(f"{text(_DATE)} {text(_TIME)}"),
    )


def _records(blocks: list[bytes]) -> dict[int, list[bytes]]:
    records = defaultdict(list)
    for block in blocks:
        position = 0
        while block.startswith(b"\x1c", position) and position + 5 <= len(block):
            record, dataset = block[position + 1 : position + 3]
            length = int.from_bytes(block[position + 3 : position + 5])
            position += 5
            if length & 0x8000:  # then it is the length of the length
                digits = length & 0x7FFF
                length = int.from_bytes(block[position : position + min(digits, 4)])
                position += digits
            if record == 2 and position + length <= len(block):
                records[dataset].append(block[position : position + length])
            position += length
    return records
