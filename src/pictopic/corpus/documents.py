"""The texts that a user names: a table, a page, or a folder of pages."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pictopic.errors import FileError
from pictopic.tables import read_table
from pictopic.text import PAGE_SUFFIXES, read_page, strip_markup
from pictopic.text.pages import content_suffix, read_start

_CAPTION_CHARACTERS = 80
_SPELLINGS = {
    "id": ["id"],
    "title": ["title", "headline"],
    "text": ["text", "snippet", "description", "body", "content", "abstract", "caption"],
    "keywords": ["keywords", "keyword", "tags"],
}


class Document(NamedTuple):
    id: str
    title: str = ""
    text: str = ""
    keywords: str = ""
    group: str | None = None

    @property
    def content(self) -> str:
        return "\n\n".join(filter(None, (self.title, self.text, self.keywords)))

    @property
    def caption(self) -> str:
        """The title, or the opening of the text, on one line."""
        return " ".join((self.title or self.text)[:_CAPTION_CHARACTERS].split())


@dataclass(frozen=True)
class ColumnNames:
    """Headers to use in place of the usual ones. A column that is named here must exist."""

    id: str | None = None
    title: str | None = None
    text: str | None = None
    keywords: str | None = None
    group: str | None = None


class Documents:
    """Streams the documents at a path. Files of a folder that cannot be read go to `skipped`.

    With `table`, a file is a table whatever its name.
    """

    def __init__(
        self, path: str | os.PathLike[str], columns: ColumnNames | None = None, table: bool = False
    ) -> None:
        self.path = Path(os.path.abspath(path))
        self.skipped: list[FileError] = []
        self._columns, self._table = columns or ColumnNames(), table

    def __iter__(self) -> Iterator[Document]:
        if self.path.is_dir():
            return self._pages()
        if self._table or not _is_page(self.path) or self._is_tabbed_text():
            return self._rows()
        return iter([Document(str(self.path), text=read_page(self.path))])

    def texts(self, progress: Callable[[str, int, int], None] | None = None) -> Iterator[str]:
        """Each document's content. With `progress`, a table is first read once to count it."""
        if not (progress and (self.path.is_dir() or self.path.is_file())):  # a pipe reads once
            yield from (document.content for document in self)
            return
        total = sum(1 for _ in (self._files() if self.path.is_dir() else self))
        for done, document in enumerate(self):
            progress("Reading", done, total)
            yield document.content
        progress("Reading", total, total)

    def distinct(self) -> list[Document]:
        """All documents, which must differ in their ids within each group."""
        documents: dict[tuple[str | None, str], Document] = {}
        for document in self:
            if documents.setdefault((document.group, document.id), document) is not document:
                reason = f"the id {document.id!r} occurs twice; give each row its own"
                raise FileError(self.path, reason)
        return list(documents.values())

    def _is_tabbed_text(self) -> bool:
        """Spreadsheets save tab-separated tables as .txt."""
        if content_suffix(self.path) != ".txt" or not self.path.is_file():
            return False
        try:
            first_line = read_start(self.path, 1000).partition(b"\n")[0]
            return b"\t" in first_line.strip() and any(self._rows())
        except FileError:
            return False

    def _rows(self) -> Iterator[Document]:
        named = {field: header for field, header in vars(self._columns).items() if header}
        required = {header: [header] for header in named.values()}
        if "text" not in named:
            required["text"] = _SPELLINGS["text"]
        optional = {field: _SPELLINGS[field] for field in _SPELLINGS.keys() - {"text", *named}}
        for number, row in enumerate(read_table(self.path, required, optional), start=1):
            name, title, text, keywords = (row[named.get(field, field)] for field in _SPELLINGS)
            yield Document(
                name or str(number),
                strip_markup(title) if title != text else "",
                strip_markup(text),
                strip_markup(keywords) if keywords != text else "",
                row[named["group"]] if "group" in named else None,
            )

    def _files(self) -> list[Path]:
        def report(error: OSError) -> None:
            self.skipped.append(FileError(error.filename, error.strerror or "cannot be read"))

        self.skipped.clear()
        files = []
        for folder, subfolders, names in os.walk(self.path, onerror=report):
            subfolders[:] = [name for name in subfolders if not _is_clutter(name, names)]
            files += [Path(folder, name) for name in names if not name.startswith(".")]
        pages = sorted(f for f in files if _is_page(f) and f.is_file())
        if not pages:
            raise FileError(self.path, "it holds no .txt, .md or .html file")
        return pages

    def _pages(self) -> Iterator[Document]:
        for file in self._files():
            try:
                yield Document(str(file), text=read_page(file))
            except FileError as error:
                self.skipped.append(error)


def _is_page(path: Path) -> bool:
    return content_suffix(path) in PAGE_SUFFIXES


def _is_clutter(folder: str, files_beside: list[str]) -> bool:
    """Hidden, or the frames and scripts that a browser saves beside a page."""
    page = folder.removesuffix("_files")
    beside_page = page != folder and (
        f"{page}.html" in files_beside or f"{page}.htm" in files_beside
    )
    return folder.startswith(".") or beside_page
