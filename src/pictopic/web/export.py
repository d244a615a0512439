"""A selection of photos as a table, or as an archive of the originals."""

import io
import os
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from pictopic.collection import Photo
from pictopic.records import PHOTO_COLUMNS, photo_row
from pictopic.spreadsheet import spreadsheet_csv

_CHUNK_BYTES = 1 << 20


def file_name(photo: Photo) -> str:
    """In UTF-8, and without the backslash that is a separator where some will save it."""
    return os.path.basename(photo.path).encode(errors="replace").decode().replace("\\", "_")


def photo_table(photos: Sequence[Photo], names: Sequence[str] = ()) -> bytes:
    rows = map(photo_row, photos, names or [photo.path for photo in photos])
    return spreadsheet_csv(PHOTO_COLUMNS, rows)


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


def photo_archive(photos: Sequence[Photo]) -> Iterator[bytes]:
    """Names start with their place in the selection, which also keeps namesakes apart."""
    names = [f"{place:03} {file_name(photo)}" for place, photo in enumerate(photos, 1)]
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        archive.writestr("selection.csv", photo_table(photos, names))
        for photo, name in zip(photos, names, strict=True):
            entry = zipfile.ZipInfo.from_file(photo.path, name, strict_timestamps=False)
            with open(photo.path, "rb") as original, archive.open(entry, "w") as copy:
                while chunk := original.read(_CHUNK_BYTES):
                    copy.write(chunk)
                    yield pipe.drain()
    yield pipe.drain()
