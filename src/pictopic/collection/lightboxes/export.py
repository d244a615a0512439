"""Chosen photos as one file: a table, a contact sheet, or an archive of the originals."""

import io
import os
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, get_args

from pictopic.collection.decisions.writing_back import sidecar_contents
from pictopic.collection.lightboxes.selection import Unavailable, gone
from pictopic.collection.lightboxes.sheet import contact_sheet
from pictopic.collection.lightboxes.table import photo_table
from pictopic.errors import FileError, NotFound, PictopicError
from pictopic.files import PathLike, as_file_error, replacing
from pictopic.media.fingerprint import fingerprint
from pictopic.spreadsheet import spreadsheet_csv
from pictopic.store import Store
from pictopic.store.photos import Photo

Format = Literal["csv", "html", "zip"]

_CHUNK_BYTES = 1 << 20


def file_name(path: str) -> str:
    """In UTF-8, and without the backslash that is a separator where some will save it."""
    return os.path.basename(path).encode(errors="replace").decode().replace("\\", "_")


class Export:
    """Gives the file's bytes piece by piece. No photo that is `left_out` holds up the others."""

    def __init__(self, store: Store, ids: Sequence[int], format: str, title: str) -> None:
        if format not in get_args(Format):
            raise PictopicError(f"photos are exported as csv, html or zip, not as {format!r}")
        self._store, self.format, self._title = store, format, title
        self._sidecar_content = sidecar_contents(store)
        self.left_out = gone(store, ids)
        """Sidecars that cannot be made join these while an archive is written."""
        self.photos = [each for each in store.describe(ids) if format != "zip" or self._has(each)]
        if self.left_out and not self.photos:
            first = self.left_out[0]
            raise NotFound(f"there is nothing to export; {first.path}: {first.reason}")

    def __iter__(self) -> Iterator[bytes]:
        if self.format == "zip":
            return self._archive()
        if self.format == "html":
            parts = contact_sheet(self._store, self._title, self.photos, self.left_out)
            return (part.encode(errors="replace") for part in parts)
        return iter([photo_table(self.photos)])

    def write(self, path: PathLike) -> None:
        target = Path(path).expanduser()
        if target.suffix.lower() != f".{self.format}":
            raise FileError(target, f"the name must end in .{self.format}")
        with as_file_error(target), replacing(target) as file:
            file.writelines(self)

    def _has(self, photo: Photo) -> bool:
        """Only pictures are handed on, whatever has been put at their paths since the scan."""
        try:
            fingerprint(Path(photo.path))
        except FileError as error:
            reason = error.reason if os.path.lexists(photo.path) else "its file is gone"
            reason = "it is offline" if photo.offline else reason
            self.left_out.append(Unavailable(photo.id, photo.path, reason))
            return False
        return True

    def _archive(self) -> Iterator[bytes]:
        """Names start with their place in the list, which also keeps namesakes apart."""
        digits = max(len(str(len(self.photos))), 3)
        names = [f"{at:0{digits}} {file_name(each.path)}" for at, each in enumerate(self.photos, 1)]
        pipe = _Pipe()
        with zipfile.ZipFile(pipe, "w") as archive:
            archive.writestr("selection.csv", photo_table(self.photos, names))
            for photo, name in zip(self.photos, names, strict=True):
                yield from (pipe.drain() for _ in self._add(archive, photo, name))
            if rows := [(file_name(each.path), each.reason) for each in self.left_out]:
                archive.writestr("left out.csv", spreadsheet_csv(("file", "reason"), rows))
        yield pipe.drain()

    def _add(self, archive: zipfile.ZipFile, photo: Photo, name: str) -> Iterator[None]:
        """A photo and its sidecar. Pauses after each chunk."""
        try:
            entry = zipfile.ZipInfo.from_file(photo.path, name, strict_timestamps=False)
            with open(photo.path, "rb") as original, archive.open(entry, "w") as copy:
                while chunk := original.read(_CHUNK_BYTES):
                    copy.write(chunk)
                    yield
            archive.writestr(f"{os.path.splitext(name)[0]}.xmp", self._sidecar_content(photo.path))
        except OSError as error:
            self.left_out.append(Unavailable(photo.id, photo.path, error.strerror or str(error)))
        except FileError as error:
            self.left_out.append(Unavailable(photo.id, error.path, f"no sidecar: {error.reason}"))


class _Pipe(io.RawIOBase):
    """Lets an archive be sent while it is being written."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, data: Any) -> int:
        self._chunks.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)
