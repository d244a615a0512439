"""The class behind the command line, the web app and the Python interface."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Self

import numpy as np
from numpy.typing import ArrayLike

from pictopic.arrays import Floats
from pictopic.collection.api.browsing import Browsing
from pictopic.collection.api.reviewing import Paths, Review, several
from pictopic.collection.context import Context, PathLike
from pictopic.collection.decisions.deciding import photos_at
from pictopic.collection.ingest.checking import Damage, check
from pictopic.collection.ingest.embedding import embed_file
from pictopic.collection.ingest.external import add_external, checked_vectors
from pictopic.collection.ingest.forgetting import forget
from pictopic.collection.ingest.indexing import checked_roots, index_folders
from pictopic.collection.progress import Progress, no_progress
from pictopic.collection.reports import IndexReport, Status, Vocabulary, status_of, vocabulary_of
from pictopic.collection.search.query import Query, parse_query
from pictopic.collection.search.ranking import Hit, Search
from pictopic.collection.state.methods import COMPARED, checked_method
from pictopic.collection.state.thumbnails import Size, Thumbnail
from pictopic.encoders import Encoder
from pictopic.errors import PictopicError, QueryError, StoreError
from pictopic.evaluate.ranking import average_precision
from pictopic.keywords import Keyword
from pictopic.store import CATALOGUE, Store
from pictopic.store.photos import Photo

if TYPE_CHECKING:
    from pictopic.collection.search.evaluation import Evaluation

Example = PathLike | BinaryIO | int
"""An image: its path, an open file, or the id of an indexed photo."""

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


class Collection(Review, Browsing):
    """Photos, their keywords and their vectors, kept in one index folder."""

    def __init__(self, context: Context) -> None:
        self._context, self._store = context, context.store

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
        return cls(Context(Store(folder), model, device, progress))

    @property
    def folder(self) -> Path:
        return self._store.folder

    def close(self) -> None:
        self._context.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def index(
        self,
        *folders: Paths,
        tags: Paths | None = None,
        method: str | None = None,
        scheduler: str | None = None,
    ) -> IndexReport:
        """Scan folders, by default those scanned before, embed what is new, and learn.

        `tags` names keyword tables for these folders. They are remembered, and so is `method`.
        `scheduler` is the address of a Dask cluster that does the embedding.
        """
        if method:
            self._store.database.set_setting("method", checked_method(method))
        roots = [_resolved(path) for some in folders for path in several(some)]
        return index_folders(self._context, roots, list(map(_resolved, several(tags))), scheduler)

    def check(self) -> list[Damage]:
        """Verify the index and its model, and rebuild what can be derived."""
        return check(self._context)

    def check_folders(self, folders: Paths) -> None:
        """Refuse at once the folders that `index` would refuse."""
        checked_roots(self._store, list(map(_resolved, several(folders))))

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
        rows = checked_vectors(vectors, len(paths), self._context.encoder.dimension)
        with self._store.sole_writer():
            self._context.adopt_encoder()
            general = self._context.general_vectors
            add_external(self._store, list(map(os.path.abspath, paths)), rows, keywords, general)

    def learn(
        self,
        method: str | None = None,
        *,
        word_vectors: PathLike | None = None,
        thorough: bool = True,
    ) -> Vocabulary:
        """Learn from the keywords and decisions as they are now. Searches then use this method.

        `word_vectors` is a word2vec file, for the keyword clusters of the "+svm" methods. Unless
        `thorough`, a few decisions do not make a large collection learn in full.
        """
        method = checked_method(method or self._context.method)
        if word_vectors and not method.endswith("+svm"):
            raise QueryError("word vectors serve the methods that end in +svm, such as rc2mr+svm")
        word_file = Path(word_vectors) if word_vectors else None
        self._context.learn(method, thorough=thorough, word_vectors=word_file)
        self._store.database.set_setting("method", method)
        return vocabulary_of(self._store, method)

    def forget(self, path: PathLike) -> int:
        """Drop a folder, or a keyword table, from the index. Returns the photos dropped."""
        with self._store.sole_writer():
            dropped = forget(self._store, _resolved(path))
        self._context.learn(self._context.method)
        return dropped

    def search(
        self,
        query: str = "",
        *,
        like: Example | list[Example] | None = None,
        unlike: Example | list[Example] | None = None,
        limit: int | None = None,
        offset: int = 0,
        cut_off: bool = True,
        method: str | None = None,
    ) -> list[Hit]:
        """The photos that answer a query, resemble examples, or both; the best first.

        Results end where relevance ends, unless `cut_off` is false. With that and no query, every
        photo is a result.
        """
        parsed = parse_query(query)
        if min(limit or 0, offset) < 0:
            raise QueryError("a limit or an offset cannot be negative")
        if cut_off and not (parsed.words or parsed.excluded or parsed.filters or like):
            return []
        if method:
            self._context.learn(method := checked_method(method))
        examples = self._example_vectors(like), self._example_vectors(unlike)
        search = Search(self._context, method or self._context.method, parsed, *examples)
        return search.hits(search.best(None if limit is None else offset + limit, cut_off)[offset:])

    def evaluate(
        self, truth: PathLike, methods: Sequence[str] | None = None, *, min_photos: int = 1
    ) -> "Evaluation":
        """Search for each keyword of a table of true keywords, and score each method's ranking."""
        from pictopic.collection.search.evaluation import Evaluation, read_truth

        known = read_truth(self._store, Path(truth), min_photos)
        scores: dict[str, dict[str, float]] = {
            checked_method(method): {} for method in methods or COMPARED
        }
        for method in scores:
            self._context.learn(method)
            for done, (keyword, relevant) in enumerate(known.photos.items(), 1):
                ranked = Search(self._context, method, Query([keyword])).best(None, cut_off=False)
                judged = ranked[np.isin(ranked, known.judged)]
                scores[method][keyword] = average_precision(judged.tolist(), relevant)
                self._context.progress(f"Scoring {method}", done, len(known.photos))
        return Evaluation(scores, len(known.judged), known.unmatched)

    def photos(self, ids: Sequence[int] | None = None) -> Iterator[Photo]:
        """Every photo in the order of the paths, or those with these ids."""
        ids = self._store.photos.ids_by_path() if ids is None else ids
        for start in range(0, len(ids), _PAGE):
            yield from self._store.describe(ids[start : start + _PAGE])

    def newest(self, filters: str = "", *, limit: int | None = None, offset: int = 0) -> list[Hit]:
        """The photos that pass a query's filters, the last taken first, then those with no date."""
        search = Search(self._context, self._context.method, parse_query(filters))
        dated = self._store.photos.ids("taken IS NOT NULL ORDER BY taken, id")
        dated = dated[dated < len(search.scores)]
        search.scores[dated] = np.arange(1, len(dated) + 1)
        return search.hits(search.best(None if limit is None else offset + limit, False)[offset:])

    def ids(self, path: PathLike) -> list[int]:
        """The id of the photo at a path, or those of a folder's photos."""
        return photos_at(self._store, path).tolist()

    def thumbnail(self, photo: Photo, size: Size = "small") -> Thumbnail:
        return Thumbnail(self._store, photo, size)

    def keywords(self) -> dict[Keyword, int]:
        """Each keyword, from root to leaf, with its number of photos; the commonest first."""
        return self._store.keywords.in_use()

    def status(self) -> Status:
        return status_of(self._store)

    def _example_vectors(self, examples: Example | list[Example] | None) -> Floats | None:
        if not examples:
            return None
        snapshot = self._context.snapshot
        if not snapshot.embedded.any():
            raise QueryError(
                "no photo has been embedded yet, so none can be compared with an image"
            )
        vectors = []
        for example in examples if isinstance(examples, list) else [examples]:
            if not isinstance(example, int):
                source = _resolved(example) if isinstance(example, str | os.PathLike) else example
                vectors.append(embed_file(self._context.encoder, source))
            elif 0 <= example < snapshot.size and snapshot.embedded[example]:
                vectors.append(snapshot.vectors.read(np.array([example]))[0])
            else:
                raise QueryError(f"there is no embedded photo with the id {example}")
        return np.array(vectors)
