"""Read the records of IPTC IIM, the forerunner of XMP, and settle which of the two holds."""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pictopic.keywords import Keyword, fold, make_keyword
from pictopic.media.metadata.code_pages import CODE_PAGES, code_page_of, decode
from pictopic.media.metadata.dates import first_date
from pictopic.media.metadata.fields import Fields, Place, join_names
from pictopic.media.metadata.keyword_lists import split_joined

_TITLE, _KEYWORDS, _CREATOR, _HEADLINE, _RIGHTS, _CAPTION = 5, 25, 80, 105, 116, 120
_TAKEN, _DIGITISED = (55, 60), (62, 63)  # date, time
_PLACE = (92, 90, 95, 101)
_TEXTS = (_TITLE, _KEYWORDS, _CREATOR, _HEADLINE, _RIGHTS, _CAPTION, *_PLACE)
_LENGTH_LIMITS = (32, 64, 128, 256, 2000)


def with_iptc(xmp: list[Fields], blocks: list[bytes], digest: bytes = b"") -> list[Fields]:
    """A file's XMP and IPTC, the one that holds first, by the Metadata Working Group's rule.

    A program that writes both stores a digest of the IPTC. While that fits, the XMP holds. If it
    does not, a program that knows no XMP has edited the file since.
    """
    iptc = read_iptc(blocks, xmp)
    if not digest.strip(b"\0"):
        return [*xmp, iptc]
    if digest in _digests(blocks):
        has_list = any(source.keywords is not None for source in xmp)
        return [*xmp, replace(iptc, keywords=None) if has_list else iptc]
    if not iptc.keywords:
        return [iptc, *xmp]
    # The XMP still knows the parents of the keywords that are left.
    left = {fold(keyword[-1]) for keyword in iptc.keywords if keyword}

    def still_held(keywords: Iterable[Keyword]) -> list[Keyword]:
        return [keyword for keyword in keywords if keyword and fold(keyword[-1]) in left]

    return [iptc, *(replace(each, keywords=still_held(each.keywords or ())) for each in xmp)]


def _digests(blocks: list[bytes]) -> set[bytes]:
    forms = (form for block in blocks for form in (block, block.rstrip(b"\0")))
    return {hashlib.md5(form, usedforsecurity=False).digest() for form in forms}


def read_iptc(blocks: list[bytes], xmp: Sequence[Fields] = ()) -> Fields:
    """A text that is only a spoiled copy of one in `xmp` is given as it stands there."""
    records = records_of(blocks)
    if not records:
        return Fields()
    names = [name for source in xmp for keyword in source.keywords or () for name in keyword]
    raws = [raw for dataset in _TEXTS for raw in records[dataset]]
    originals = _originals(raws, xmp, names)
    code_page = code_page_of(raws) if set(raws) - originals.keys() else None

    def texts(dataset: int) -> list[str]:
        return [originals.get(raw) or decode(raw, code_page) for raw in records[dataset]]

    def text(dataset: int) -> str:
        return next(iter(texts(dataset)), "")

    return Fields(
        keywords=[make_keyword(name.split("|")) for name in split_joined(texts(_KEYWORDS), names)],
        title=text(_TITLE) or text(_HEADLINE),
        caption=text(_CAPTION),
        comments=texts(_HEADLINE),
        creator=join_names(texts(_CREATOR)),
        rights=text(_RIGHTS),
        places=[Place(*map(text, _PLACE))],
        taken=first_date(" ".join(map(text, _TAKEN))),
        digitised=first_date(" ".join(map(text, _DIGITISED))),
    )


def _originals(raws: list[bytes], xmp: Sequence[Fields], names: list[str]) -> dict[bytes, str]:
    """The XMP text behind each copy. IPTC cuts long ones, and loses letters of other scripts."""
    leaves = [keyword[-1] for source in xmp for keyword in source.keywords or () if keyword]
    texts = [*names, *(joint.join(leaves) for joint in (",", ", ", ";", "; "))]
    for source in xmp:
        texts += [source.title, source.caption, source.creator, source.rights, *source.comments]
        texts += [part for place in source.places for part in place]
    wanted = set(raws)
    originals = {raw: text for text in texts if (raw := text.encode()) in wanted}
    for text in filter(None, texts) if wanted - originals.keys() else ():
        for copy in _copies(text[: _LENGTH_LIMITS[-1] + 1]) & wanted:
            originals.setdefault(copy, text)
    return originals


def _copies(text: str) -> set[bytes]:
    forms = {text.encode()}
    if not text.isascii():
        forms |= {text.encode(page, "replace") for page in (*CODE_PAGES, "latin-1", "ascii")}
        forms.add(unicodedata.normalize("NFD", text).encode())
        forms.add(text.encode().decode("latin-1").encode())
        # Windows puts the bare letter for one that its code page lacks.
        forms.add(
            b"".join(
                letter.encode("cp1252", "ignore")
                or unicodedata.normalize("NFD", letter)[0].encode("cp1252", "replace")
                for letter in text
            )
        )
    cut = {form[:limit] for form in forms for limit in _LENGTH_LIMITS}
    whole_letters = {text.encode()[:n].decode(errors="ignore").encode() for n in _LENGTH_LIMITS}
    return forms | cut | whole_letters | {text[:limit].encode() for limit in _LENGTH_LIMITS}


def records_of(blocks: list[bytes]) -> dict[int, list[bytes]]:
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
                records[dataset].append(block[position : position + length].partition(b"\0")[0])
            position += length
    return records
