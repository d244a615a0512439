"""A saved web page, a Markdown file or a text file to its main text."""

import bz2
import gzip
import lzma
import re
import warnings
import zlib
from pathlib import Path
from typing import Any

from pictopic.errors import FileError
from pictopic.files import as_file_error
from pictopic.text.cleaning import strip_markup
from pictopic.text_encodings import detect_encoding

MAX_PAGE_BYTES = 32 << 20

_HTML_SUFFIXES = frozenset({".html", ".htm", ".xhtml"})
_MARKDOWN_SUFFIXES = frozenset({".md", ".markdown"})
PAGE_SUFFIXES = _HTML_SUFFIXES | _MARKDOWN_SUFFIXES | {".txt", ".text"}
_COMPRESSIONS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}

_HTML_START = re.compile(rb"\W{0,200}<(?:!doctype html|html)", re.IGNORECASE)
_OTHER_DOCUMENTS = (b"%PDF", b"PK\x03\x04", b"{\\rtf", b"\xd0\xcf\x11\xe0")
_FRONT_MATTER = re.compile(r"\A---\r?\n(\w+:.*?)^---\s*$", re.DOTALL | re.MULTILINE)
_TITLE_FIELD = re.compile(r"^title: *(.*)", re.MULTILINE)


def content_suffix(path: Path) -> str:
    """The suffix in lower case, or the one before it if the file is compressed."""
    is_compressed = path.suffix.lower() in _COMPRESSIONS
    return Path(path.stem if is_compressed else path).suffix.lower()


def read_start(path: Path, n_bytes: int) -> bytes:
    """The first bytes of a file, unpacked if it is compressed."""
    try:
        with as_file_error(path), _COMPRESSIONS.get(path.suffix.lower(), open)(path, "rb") as file:
            return file.read(n_bytes)
    except (EOFError, lzma.LZMAError, zlib.error) as error:
        raise FileError(path, f"it is damaged ({error})") from error


def read_page(path: Path) -> str:
    """The title and body, without markup, navigation or comments."""
    data, suffix = read_start(path, MAX_PAGE_BYTES + 1), content_suffix(path)
    if len(data) > MAX_PAGE_BYTES:
        raise FileError(path, f"a page may have at most {MAX_PAGE_BYTES >> 20} MB")
    if suffix in _HTML_SUFFIXES or _HTML_START.match(data):
        return main_text(data)
    encoding = None if data.startswith(_OTHER_DOCUMENTS) else detect_encoding(data)
    if not encoding or "\0" in (text := data.decode(encoding, "replace").removeprefix("\ufeff")):
        raise FileError(path, "it is not text, Markdown or HTML; save it as one of those, in UTF-8")
    return _markdown_text(text) if suffix in _MARKDOWN_SUFFIXES else text


def main_text(html: bytes | str) -> str:
    """A web page's headline and article, with an empty line between paragraphs."""
    with warnings.catch_warnings(action="ignore"):  # about its downloader, which is not used
        import trafilatura
        from trafilatura.metadata import extract_title

    if (tree := trafilatura.load_html(html)) is None:
        return ""
    title = extract_title(tree)
    paragraphs = (trafilatura.extract(tree, include_comments=False) or "").splitlines()
    return "\n\n".join([title, *paragraphs] if title and title not in paragraphs else paragraphs)


def _markdown_text(source: str) -> str:
    from markdown_it import MarkdownIt

    paragraphs = []
    if front_matter := _FRONT_MATTER.match(source):
        paragraphs += [title.strip("\"' \r") for title in _TITLE_FIELD.findall(front_matter[1])]
        source = source[front_matter.end() :]
    for block in MarkdownIt().enable("table").parse(source):
        if block.type == "html_block":
            paragraphs.append(strip_markup(block.content).strip())
        elif block.children:
            parts = (
                " " if part.type.endswith("break") else part.content
                for part in block.children
                if part.type != "html_inline"
            )
            paragraphs.append("".join(parts))
    return "\n\n".join(filter(None, paragraphs))
