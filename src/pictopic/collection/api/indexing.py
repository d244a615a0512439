"""The part of `Collection` that takes photos in, learns, checks and forgets."""

import os
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path

from numpy.typing import ArrayLike

from pictopic.collection.api.base import CollectionBase
from pictopic.collection.ingest.checking import Damage, check
from pictopic.collection.ingest.external import add_external, checked_times, checked_vectors
from pictopic.collection.ingest.forgetting import forget
from pictopic.collection.ingest.indexing import checked_roots, index_folders
from pictopic.collection.ingest.pictures import update_pictures
from pictopic.collection.ingest.readers import catalogues, keyword_tables
from pictopic.collection.ingest.sources import SourceUpdate
from pictopic.collection.reports import IndexReport, Vocabulary, vocabulary_of
from pictopic.collection.state.learner import SubmitJob
from pictopic.collection.state.methods import checked_method
from pictopic.collection.vocabulary.files import VocabularyUpdate
from pictopic.encoders import Encoder
from pictopic.errors import PictopicError, QueryError
from pictopic.files import PathLike, Paths, resolved, several
from pictopic.store.tag_tables import Source


class Indexing(CollectionBase):
    def index(
        self,
        *folders: Paths,
        tags: Paths | None = None,
        encoding: str | None = None,
        column: str | None = None,
        catalogue: Paths | None = None,
        folder_labels: bool | None = None,
        vocabulary: Paths | None = None,
        method: str | None = None,
        model: PathLike | Encoder | None = None,
        scheduler: str | None = None,
    ) -> IndexReport:
        """Scan folders, by default those scanned before, embed what is new, and learn.

        `tags` names keyword tables for these folders. They are remembered, and so is `method`.
        `encoding` overrules the one detected in those tables, and `column` names their column of
        keywords; both are remembered with them.
        `catalogue` names those of Lightroom Classic, digiKam or darktable, remembered like tables.
        `folder_labels` makes the path of each photo's subfolder a keyword, until it is False.
        `vocabulary` names files of terms to suggest, which are remembered too.
        `model` moves the index to that model if it has another, and keeps every decision.
        `scheduler` is the address of a Dask cluster that does the embedding.
        """
        if method:
            self._learner.method = checked_method(method)
        roots = [resolved(path) for some in folders for path in several(some)]
        tables = self._sources(tags, catalogue, encoding, column)
        terms = VocabularyUpdate(self._store, list(map(resolved, several(vocabulary))))
        report = index_folders(
            self._store,
            self._model,
            self._learner,
            self._progress,
            roots,
            tables,
            terms,
            scheduler,
            folder_labels,
            model,
        )
        self._terms.prepare()
        return report

    def check(self) -> list[Damage]:
        """Verify the index and its model, and rebuild what can be derived."""
        found = check(self._store, self._model, self._progress)
        if not any(damage.part == "catalogue" and not damage.repaired for damage in found):
            self._learner.learn()
        return found

    def check_folders(self, folders: Paths) -> None:
        """Refuse at once the folders that `index` would refuse."""
        checked_roots(self._store, list(map(resolved, several(folders))))

    def check_sources(
        self,
        tags: Paths | None = None,
        catalogue: Paths | None = None,
        vocabulary: Paths | None = None,
    ) -> None:
        """Refuse at once the tables, catalogues and vocabularies that `index` would refuse."""
        SourceUpdate(self._store, self._sources(tags, catalogue))
        VocabularyUpdate(self._store, list(map(resolved, several(vocabulary))))

    def _sources(
        self,
        tags: Paths | None,
        catalogue: Paths | None,
        encoding: str | None = None,
        column: str | None = None,
    ) -> list[Source]:
        sources = keyword_tables(list(map(resolved, several(tags))), encoding, column)
        if catalogue:
            paths = list(map(resolved, several(catalogue)))
            sources += catalogues(paths, self._store.tag_tables.all())
        return sources

    def add_vectors(
        self,
        paths: Sequence[PathLike],
        vectors: ArrayLike,
        keywords: Sequence[Iterable[str]] | None = None,
        taken: Sequence[date | str | None] | None = None,
    ) -> None:
        """Add or update photos from vectors of the index's model. The files need not exist.

        `taken` has their capture times, as datetimes or in ISO 8601; None where one is unknown.
        """
        times = None if taken is None else checked_times(taken, len(paths))
        if keywords is not None and len(keywords) != len(paths):
            raise PictopicError(f"{len(paths)} paths came with {len(keywords)} lists of keywords")
        if not len(paths):
            return
        rows = checked_vectors(vectors, len(paths), self._model.encoder.dimension)
        with self._store.sole_writer():
            self._model.adopt()
            general = self._words.general
            add_external(
                self._store, list(map(os.path.abspath, paths)), rows, keywords, times, general
            )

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
        method = checked_method(method or self._learner.method)
        if word_vectors and not method.endswith("+svm"):
            raise QueryError("word vectors serve the methods that end in +svm, such as rc2mr+svm")
        word_file = Path(word_vectors) if word_vectors else None
        self._learner.learn(method, thorough=thorough, word_file=word_file)
        self._learner.method = method
        return vocabulary_of(self._store, method)

    def learn_in(self, background: SubmitJob) -> None:
        """From now on, nothing but a thorough `learn` waits for a large collection's full learning.

        `background` is given each as a job, to run in a thread of its own.
        """
        self._learner.background = background

    def forget(self, path: PathLike) -> int:
        """Drop a folder, keyword table, catalogue or vocabulary. Returns the photos dropped."""
        with self._store.sole_writer():
            if self._terms.forget(resolved(path)):
                return 0
            dropped = forget(self._store, resolved(path))
            update_pictures(self._store, self._progress)
        self._learner.learn_after_forgetting()
        return dropped
