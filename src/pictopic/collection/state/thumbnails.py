"""Upright sRGB JPEGs of photos, for a screen. The small ones are kept in the index."""

import hashlib
import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pictopic.errors import FileError
from pictopic.files import as_file_error, replacing
from pictopic.parallel import core_count
from pictopic.store import Store
from pictopic.store.photos import Photo, State, Subset

Size = Literal["small", "large"]

BOUNDS: dict[Size, tuple[int, int]] = {"small": (960, 480), "large": (2560, 1600)}
_FOLDER = "thumbnails"
_PREVIEW_BOUNDS, _PREVIEW_QUALITY = (360, 240), 50
_KEPT_UP_TO = "previews kept"  # a revision
_PHOTOS_AT_ONCE = 500
_DECODING = threading.Semaphore(core_count())


class Thumbnail:
    def __init__(self, store: Store, photo: Photo, size: Size) -> None:
        self._store, self._photo, self._size = store, photo, size
        self._fingerprint = store.photos.entries([photo.id])[0].fingerprint
        self._content = self._fingerprint or _file_identity(photo.path)
        self._path = _kept_at(store, self._content, size)
        self._stands_in = (
            size == "small"
            and not self._path.exists()
            and (photo.offline or not os.path.exists(photo.path))
        )
        self.version = f"{self._content.hex()}-{'preview' if self._stands_in else size}"
        """Changes with the pixels, and stays when the file is moved or its metadata edited."""

    def jpeg(self) -> bytes:
        if self._size == "large":
            return self._render()
        if self._stands_in and (preview := self._preview()):
            return preview
        with suppress(OSError):
            return self._path.read_bytes()
        jpeg = self._render()
        with suppress(OSError):  # a full disk should not blank the screen
            _keep(self._path, jpeg)
        return jpeg

    def _preview(self) -> bytes | None:
        """The one that was kept, or else the grey miniature that indexing leaves."""
        from pictopic.media.miniature import as_jpeg

        with suppress(OSError):
            return _kept_at(self._store, self._content, "preview").read_bytes()
        miniature = self._store.pictures.miniatures([self._photo.id]).get(self._photo.id)
        return miniature and as_jpeg(miniature)

    def _render(self) -> bytes:
        from pictopic.media.decode.pixels import jpeg_within

        photo, bounds = self._photo, BOUNDS[self._size]
        if photo.offline:
            raise FileError(photo.path, "it is offline")
        width, height = photo.width or 1, photo.height or 1
        short_side = min(width, height) * min(bounds[0] / width, bounds[1] / height)
        with _DECODING:
            path = _unchanged(photo.path, self._fingerprint)
            return jpeg_within(path, bounds, max(int(short_side), 1))


def keep_previews(store: Store) -> Iterator[str]:
    """Make what stands in for a photo while its drive is away. Yields each path when it is done."""
    from pictopic.media.decode.pixels import jpeg_within

    since, revision = int(store.settings.get(_KEPT_UP_TO) or 0), store.revision
    if since and (store.folder / _FOLDER).exists():
        ids = store.changes.since(since)
    else:
        ids = store.photos.ids(Subset.WITHIN_REACH)
        store.settings.set(_KEPT_UP_TO, "0")
    for start in range(0, len(ids), _PHOTOS_AT_ONCE):
        for photo in store.photos.entries(ids[start : start + _PHOTOS_AT_ONCE].tolist()):
            if not (photo.fingerprint and photo.embedded) or photo.state != State.PRESENT:
                continue
            kept, small = (_kept_at(store, photo.fingerprint, n) for n in ("preview", "small"))
            if not (kept.exists() or small.exists()):
                with suppress(FileError, OSError):  # the next scan reports the file
                    path = _unchanged(photo.path, photo.fingerprint)
                    _keep(
                        kept,
                        jpeg_within(path, _PREVIEW_BOUNDS, min(_PREVIEW_BOUNDS), _PREVIEW_QUALITY),
                    )
            yield photo.path
    if store.settings.get(_KEPT_UP_TO):  # unless they were dropped meanwhile
        store.settings.set(_KEPT_UP_TO, str(revision))


def _unchanged(path: str, indexed_as: bytes | None) -> Path:
    """Files that were renumbered since the scan would keep each other's thumbnails."""
    from pictopic.media.fingerprint import fingerprint

    if indexed_as and indexed_as != fingerprint(Path(path)):
        raise FileError(path, "it has changed since it was indexed")
    return Path(path)


def _kept_at(store: Store, content: bytes, name: str) -> Path:
    return store.folder / _FOLDER / content[:1].hex() / f"{content.hex()}-{name}.jpg"


def _keep(path: Path, jpeg: bytes) -> None:
    path.parent.parent.mkdir(0o700, exist_ok=True)
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as file:
        file.write(jpeg)


def _file_identity(path: str) -> bytes:
    """For a photo that was added as a vector, and so has no fingerprint."""
    with as_file_error(path):
        status = os.stat(path)
    return hashlib.sha256(ascii((path, status.st_size, status.st_mtime_ns)).encode()).digest()[:16]


def drop_thumbnails(store: Store) -> None:
    """The index's folder may hold the user's own files, so only our names go."""
    store.settings.set(_KEPT_UP_TO, "")
    for name in "small", "preview":
        for path in (store.folder / _FOLDER).glob(f"??/*-{name}.jpg"):
            with suppress(OSError):
                path.unlink()
