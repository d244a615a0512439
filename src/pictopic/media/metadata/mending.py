"""Mend the flaws that writers leave in XMP, where that loses nothing."""

import re
from collections.abc import Mapping

from pictopic.media.metadata.code_pages import code_page_of

_ROOT = re.compile(r"<((?:\w{1,20}:)?(?:x[am]pmeta|RDF))(?=[\s>])[^<>]*>")
_PREFIX = re.compile(r"""</?([A-Za-z][\w.-]*):|\s([A-Za-z][\w.-]*):[\w.-]+\s*=\s*["']""")
_DECLARATION = re.compile(r"""xmlns:([\w.-]+)\s*=\s*["']([^"'<>]+)""")
_CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#(?:x0*(?:[0-8bcef]|1[\da-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));",
    re.IGNORECASE,
)
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)")
_UNDECODED = re.compile("[\udc80-\udcff]")


def mend(packet: bytes, namespaces: Mapping[str, str]) -> bytes:
    """The packet without what surrounds its root, in UTF-8, with its prefixes declared.

    One that lacks its end stays ill-formed, since what is missing may be keywords.
    """
    text = _BARE_AMPERSAND.sub("&amp;", _CONTROL.sub("", _decoded(packet)))
    if not (root := _ROOT.search(text)) or "<!DOCTYPE" in text[: root.start()]:
        return packet
    body, end, rest = text[root.end() :].partition(f"</{root[1]}>")
    if _ROOT.search(rest):
        end += rest  # a second packet is more than a leftover
    used = {a or b for a, b in _PREFIX.findall(root[0] + body)} - {"xml", "xmlns"}
    undeclared = used - dict(_DECLARATION.findall(root[0])).keys()
    uris = {"x": "adobe:ns:meta/", **namespaces, **dict(_DECLARATION.findall(body))}
    declarations = "".join(
        ' xmlns:{}="{}"'.format(prefix, uris.get(prefix, f"urn:undeclared:{prefix}/"))
        for prefix in sorted(undeclared)
    )
    return f"{root[0][:-1]}{declarations}>{body}{end}".encode()


def _decoded(packet: bytes) -> str:
    if packet.startswith((b"\xff\xfe", b"\xfe\xff")):
        return packet.decode("utf-16", "ignore")
    # Value by value, since a careless editor adds text in its code page to UTF-8.
    pieces = re.split(rb'([<>"])', packet)
    code_page = code_page_of(pieces)
    texts = (piece.decode("utf-8", "surrogateescape") for piece in pieces)
    return "".join(
        piece.decode(code_page, "replace") if _UNDECODED.search(text) else text
        for piece, text in zip(pieces, texts, strict=True)
    )
