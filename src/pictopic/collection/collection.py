"""The class behind the command line, the web app and the Python interface."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from pictopic.collection.api.browsing import Browsing
from pictopic.collection.api.deciding import Deciding
from pictopic.collection.api.indexing import Indexing
from pictopic.collection.api.lightboxes import Lightboxes
from pictopic.collection.api.searching import Searching
from pictopic.collection.api.vocabulary import Vocabularies
from pictopic.collection.decisions.deciding import photos_at
from pictopic.collection.photo_vectors import PhotoVectors, photo_vectors
from pictopic.collection.progress import Progress, no_progress
from pictopic.collection.reports import Status, status_of
from pictopic.collection.state.thumbnails import Size, Thumbnail, keep_previews
from pictopic.encoders import Encoder
from pictopic.errors import StoreError
from pictopic.files import PathLike, resolved
from pictopic.keywords import Keyword
from pictopic.store import CATALOGUE, Store
from pictopic.store.photos import Photo

_PAGE = 2000


def default_index() -> Path:
    if folder := os.environ.get("PICTOPIC_INDEX"):
        return Path(folder)
    from platformdirs import user_data_path

    return user_data_path("pictopic", appauthor=False) / "index"


class Collection(Indexing, Searching, Browsing, Deciding, Lightboxes, Vocabularies):
    """Photos, their keywords and their vectors, kept in one index folder."""

    @classmethod
    def open(
        cls,
        index_dir: PathLike | None = None,
        *,
        model: PathLike | Encoder | None = None,
        device: str = "auto",
        create: bool = True,
        progress: Progress = no_progress,
    ) -> Self:
        """Open an index, or create it.

        `model` is a SigLIP model's hub name or folder, or an `Encoder`; an index remembers its own.
        `device` is "cpu" or an ONNX Runtime provider; by default an installed GPU is used.
        `progress` hears of long work.
        """
        folder = Path(resolved(default_index() if index_dir is None else index_dir))
        if not create and not (folder / CATALOGUE).exists():
            raise StoreError(f"there is no index in {folder}; make one with: pictopic index FOLDER")
        return cls(Store(folder), model, device, progress)

    @property
    def folder(self) -> Path:
        return self._store.folder

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def photos(self, ids: Sequence[int] | None = None) -> Iterator[Photo]:
        """Every photo in the order of the paths, or those with these ids."""
        ids = self._store.photos.ids_by_path() if ids is None else ids
        for start in range(0, len(ids), _PAGE):
            yield from self._store.describe(ids[start : start + _PAGE])

    def ids(self, path: PathLike) -> list[int]:
        """The id of the photo at a path, or those of a folder's photos."""
        return photos_at(self._store, path).tolist()

    def vectors(self, ids: Sequence[int] | None = None) -> PhotoVectors:
        """The ids, paths and vectors of the photos that have one, in the order of `photos`."""
        ids = self._store.photos.ids_by_path() if ids is None else ids
        return photo_vectors(self._snapshots.current(), ids)

    def thumbnail(self, photo: Photo, size: Size = "small") -> Thumbnail:
        return Thumbnail(self._store, photo, size)

    def keep_previews(self) -> Iterator[str]:
        """Make the previews that stand in for offline photos, one photo for each step."""
        return keep_previews(self._store)

    @property
    def last_learning(self) -> str | None:
        """Changes whenever the keywords are learned."""
        return " ".join(self._store.learned.stamp(self._learner.method)) or None

    def keywords(self) -> dict[Keyword, int]:
        """Each keyword, from root to leaf, with its number of photos; the commonest first."""
        return self._store.keywords.in_use()

    def status(self) -> Status:
        self._learner.renew_if_outdated()
        return status_of(self._store, self._learner.method)
