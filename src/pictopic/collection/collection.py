"""The class behind the command line and the Python interface."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

from numpy.typing import ArrayLike

from pictopic.collection.embedding import embed_file, embed_waiting
from pictopic.collection.external import add_external, checked_vectors
from pictopic.collection.forgetting import forget
from pictopic.collection.progress import Progress, no_progress
from pictopic.collection.query import parse_query
from pictopic.collection.reports import IndexReport, Problem, Status
from pictopic.collection.scan import Scan
from pictopic.collection.search import Hit, Search
from pictopic.collection.snapshot import Snapshot
from pictopic.collection.subjects import general_vectors
from pictopic.collection.tag_tables import TableUpdate, read_table_file
from pictopic.encoders import DEFAULT_MODEL, Encoder, load_encoder
from pictopic.errors import FileError, ModelError, PictopicError, QueryError, StoreError
from pictopic.store import CATALOGUE, ModelRecord, Store
from pictopic.store.photos import Photo

PathLike = str | os.PathLike[str]

_PAGE = 2000


def default_index() -> Path:
    if folder := os.environ.get("PICTOPIC_INDEX"):
        return Path(folder)
    from platformdirs import user_data_path

    return user_data_path("pictopic", appauthor=False) / "index"


def _resolved(path: PathLike) -> str:
    if not os.fspath(path):  # an unset shell variable must not mean the current folder
        raise PictopicError("a path is empty")
    return os.path.realpath(os.path.expanduser(path))


def _resolved_all(paths: PathLike | Iterable[PathLike] | None) -> list[str]:
    several = [paths] if isinstance(paths, str | os.PathLike) else paths or []
    return list(dict.fromkeys(map(_resolved, several)))


class Collection:
    """Photos, their keywords and their vectors, kept in one index folder."""

    def __init__(
        self, store: Store, model: PathLike | Encoder | None, device: str, progress: Progress
    ) -> None:
        self._store = store
        self._model = model
        self._device = device
        self._progress = progress
        self._loaded_encoder: Encoder | None = None
        self._last_snapshot: Snapshot | None = None

    @classmethod
    def open(
        cls,
        index_dir: PathLike | None = None,
        *,
        model: PathLike | Encoder | None = None,
        device: str = "cpu",
        create: bool = True,
        progress: Progress = no_progress,
    ) -> Self:
        """Open an index, or create it.

        `model` is a SigLIP model's hub name or folder, or an `Encoder`; an index remembers its own.
        `device` names an ONNX Runtime provider. `progress` hears of long work.
        """
        folder = Path(_resolved(default_index() if index_dir is None else index_dir))
        if not create and not (folder / CATALOGUE).exists():
            raise StoreError(f"there is no index in {folder}; make one with: pictopic index FOLDER")
        return cls(Store(folder), model, device, progress)

    def close(self) -> None:
        self._last_snapshot = None
        self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def index(
        self,
        *folders: PathLike | Iterable[PathLike],
        tags: PathLike | Iterable[PathLike] | None = None,
    ) -> IndexReport:
        """Scan folders, by default those scanned before, and embed the photos that are new.

        `tags` names keyword tables for these folders. The index remembers them.
        """
        store = self._store
        roots = self._checked_roots([path for some in folders for path in _resolved_all(some)])
        given_tables = [read_table_file(path) for path in _resolved_all(tags)]
        if self._model:
            self._encoder()  # the wrong model is refused before anything changes
        scan, tables = Scan(store, self._progress), TableUpdate(store)
        with store.sole_writer():
            scan.run(roots)
            tables.run(given_tables, roots)
            embedded = 0
            if self._model or store.photos.awaiting_vectors():
                embedded = embed_waiting(store, self._recorded_encoder(), self._progress)
        return IndexReport(
            added=scan.counts["added"],
            updated=scan.counts["updated"],
            moved=scan.counts["moved"],
            removed=scan.counts["removed"],
            embedded=embedded,
            unreadable=[Problem(e.path, e.reason) for e in scan.unreadable + tables.unreadable],
            unmatched_rows=tables.unmatched,
            status=self.status(),
        )

    def add_vectors(
        self,
        paths: Sequence[PathLike],
        vectors: ArrayLike,
        keywords: Sequence[Iterable[str]] | None = None,
    ) -> None:
        """Add or update photos from vectors of the index's model. The files need not exist."""
        if keywords is not None and len(keywords) != len(paths):
            raise PictopicError(f"{len(paths)} paths came with {len(keywords)} lists of keywords")
        if not len(paths):
            return
        rows = checked_vectors(vectors, len(paths), self._encoder().dimension)
        with self._store.sole_writer():
            general = general_vectors(self._recorded_encoder(), self._progress)
            add_external(self._store, list(map(os.path.abspath, paths)), rows, keywords, general)

    def forget(self, path: PathLike) -> int:
        """Drop a folder, or a keyword table, from the index. Returns the photos dropped."""
        with self._store.sole_writer():
            return forget(self._store, _resolved(path))

    def search(
        self,
        query: str = "",
        *,
        like: PathLike | None = None,
        limit: int | None = None,
        cut_off: bool = True,
    ) -> list[Hit]:
        """The photos that answer a query, resemble an image, or both; the best first.

        Results end where relevance ends, unless `cut_off` is false.
        """
        parsed = parse_query(query)
        if limit is not None and limit < 0:
            raise QueryError(f"the limit cannot be negative: {limit}")
        if not (parsed.words or parsed.excluded or parsed.filters or like):
            return []
        snapshot = self._snapshot()
        encoder = example = None
        if snapshot.embedded.any() and (parsed.words or parsed.excluded or like):
            encoder = self._encoder()
            example = embed_file(encoder, _resolved(like)) if like else None
        elif like:
            raise QueryError(
                "no photo has been embedded yet, so none can be compared with an image"
            )
        return Search(self._store, snapshot, encoder).run(parsed, example, limit, cut_off)

    def photos(self) -> Iterator[Photo]:
        """Every photo, in the order of the paths."""
        ids = self._store.photos.ids_by_path()
        for start in range(0, len(ids), _PAGE):
            yield from self._store.describe(ids[start : start + _PAGE])

    def status(self) -> Status:
        photos, model = self._store.photos, self._store.model
        return Status(
            photos=photos.count(),
            offline=photos.count("listed AND state = 1"),
            awaiting_embedding=photos.count("listed AND NOT embedded"),
            failed=list(map(Problem._make, photos.problems("error"))),
            warnings=list(map(Problem._make, photos.problems("warning"))),
            model=model.name if model else None,
            folders=photos.volumes(roots_only=True),
            tables=[table.path for table in self._store.tag_tables.all()],
        )

    def _checked_roots(self, folders: list[str]) -> list[str]:
        """A missing folder is a typing error, unless the index knows it: then it is offline."""
        known = self._store.photos.volumes(roots_only=True)
        for folder in folders:
            if os.path.isfile(folder):
                raise FileError(folder, "is a file; give the folder that holds it")
            if not os.path.isdir(folder) and folder not in known:
                raise FileError(folder, "no such folder")
        if not (folders or known):
            raise PictopicError("name a folder to index")
        return list(dict.fromkeys(folders)) or known

    def _encoder(self) -> Encoder:
        record = self._store.model
        if self._loaded_encoder is None:
            model = self._model or (record.name if record else DEFAULT_MODEL)
            if isinstance(model, str | os.PathLike):
                model = load_encoder(os.fspath(model), self._device)
            self._loaded_encoder = model
        if record and record.identity != self._loaded_encoder.identity:
            raise ModelError(
                f"this index holds vectors of {record.name}, and {self._loaded_encoder.name} has"
                " other weights; two models cannot be mixed, so use another index for it"
            )
        return self._loaded_encoder

    def _recorded_encoder(self) -> Encoder:
        encoder = self._encoder()
        self._store.model = ModelRecord(encoder.name, encoder.identity, encoder.dimension)
        return encoder

    def _snapshot(self) -> Snapshot:
        snapshot = self._last_snapshot
        if snapshot is None or snapshot.version != self._store.database.version():
            snapshot = self._last_snapshot = Snapshot(self._store)
        return snapshot
