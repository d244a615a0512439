"""Upright sRGB JPEGs of photos, for a screen. The small ones are kept in the index."""

import hashlib
import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pictopic.errors import FileError
from pictopic.files import as_file_error, replacing
from pictopic.parallel import core_count
from pictopic.store import Store
from pictopic.store.photos import Photo

Size = Literal["small", "large"]

BOUNDS: dict[Size, tuple[int, int]] = {"small": (960, 480), "large": (2560, 1600)}
_FOLDER = "thumbnails"
_DECODING = threading.Semaphore(core_count())


class Thumbnail:
    def __init__(self, store: Store, photo: Photo, size: Size) -> None:
        self._photo, self._size = photo, size
        self._fingerprint = store.photos.entries([photo.id])[0].fingerprint
        content = self._fingerprint or _file_identity(photo.path)
        self.version = f"{content.hex()}-{size}"
        """Changes with the pixels, and stays when the file is moved or its metadata edited."""
        self._path = store.folder / _FOLDER / self.version[:2] / f"{self.version}.jpg"

    def jpeg(self) -> bytes:
        if self._size == "large":
            return self._render()
        with suppress(OSError):
            return self._path.read_bytes()
        jpeg = self._render()
        with suppress(OSError):  # a full disk should not blank the screen
            self._path.parent.parent.mkdir(0o700, exist_ok=True)
            self._path.parent.mkdir(exist_ok=True)
            with replacing(self._path) as file:
                file.write(jpeg)
        return jpeg

    def _render(self) -> bytes:
        from pictopic.media.decode.pixels import jpeg_within
        from pictopic.media.fingerprint import fingerprint

        photo, bounds = self._photo, BOUNDS[self._size]
        if photo.offline:
            raise FileError(photo.path, "it is offline")
        width, height = photo.width or 1, photo.height or 1
        short_side = min(width, height) * min(bounds[0] / width, bounds[1] / height)
        with _DECODING:
            # Files that were renumbered since the scan would keep each other's thumbnails.
            if self._fingerprint and self._fingerprint != fingerprint(Path(photo.path)):
                raise FileError(photo.path, "it has changed since it was indexed")
            return jpeg_within(Path(photo.path), bounds, max(int(short_side), 1))


def _file_identity(path: str) -> bytes:
    """For a photo that was added as a vector, and so has no fingerprint."""
    with as_file_error(path):
        status = os.stat(path)
    return hashlib.sha256(ascii((path, status.st_size, status.st_mtime_ns)).encode()).digest()[:16]


def drop_thumbnails(store: Store) -> None:
    """The index's folder may hold the user's own files, so only our names go."""
    for path in (store.folder / _FOLDER).glob("??/*-small.jpg"):
        with suppress(OSError):
            path.unlink()
