"""The part of `Collection` that finds photos."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from pictopic.arrays import Floats
from pictopic.collection.api.base import CollectionBase
from pictopic.collection.ingest.embedding import embed_file
from pictopic.collection.search.completion import Completion, complete
from pictopic.collection.search.facets import count_facets
from pictopic.collection.search.query import Query
from pictopic.collection.search.ranking import Hit, Search
from pictopic.collection.search.request.lexicon import Lexicon
from pictopic.collection.search.request.reading import read_request
from pictopic.collection.search.request.values import Sort
from pictopic.collection.search.results import Answer, Results
from pictopic.collection.state.methods import COMPARED, checked_method
from pictopic.errors import QueryError
from pictopic.evaluate.ranking import average_precision
from pictopic.files import PathLike, resolved

if TYPE_CHECKING:
    from pictopic.collection.search.evaluation import Evaluation

Example = PathLike | BinaryIO | int
"""An image: its path, an open file, or the id of an indexed photo."""


class Searching(CollectionBase):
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
        stack: bool = False,
        sort: Sort | None = None,
        literal: bool = False,
    ) -> list[Hit]:
        """The photos that answer a query, resemble examples, or both; the best first.

        Results end where relevance ends, unless `cut_off` is false. With that and no query, every
        photo is a result. With `stack`, a picture comes once, however many files it has. With
        `literal`, plain English is not turned into filters, and spelling is not corrected.
        """
        return self.find(
            query, like=like, unlike=unlike, limit=limit, offset=offset, cut_off=cut_off,
            method=method, stack=stack, sort=sort, literal=literal,
        ).hits  # fmt: skip

    def find(
        self,
        query: str = "",
        *,
        like: Example | list[Example] | None = None,
        unlike: Example | list[Example] | None = None,
        limit: int | None = None,
        offset: int = 0,
        cut_off: bool = True,
        method: str | None = None,
        stack: bool = False,
        sort: Sort | None = None,
        literal: bool = False,
        facets: bool = False,
    ) -> Results:
        """As `search`, but also with the total, how the query was read and, if asked, facets."""
        if min(limit or 0, offset) < 0:
            raise QueryError("a limit or an offset cannot be negative")
        if method:
            self._learner.learn(method := checked_method(method))
        snapshot = self._snapshots.current()
        beliefs = self._learner.beliefs(snapshot, method)
        lexicon = Lexicon(snapshot, beliefs, self._words)
        request = read_request(query, lexicon, literal=literal)
        examples = self._example_vectors(like), self._example_vectors(unlike)

        def search(each: Query) -> Search:
            return Search(snapshot, self._words, beliefs, each, *examples)

        answer = Answer(
            lexicon, request, search, cut_off=cut_off, liked=bool(like), unliked=bool(unlike)
        )
        counted = answer.counted(stack)
        return Results(
            answer.page(sort, limit, offset, stack),
            int(np.count_nonzero(counted)),
            request.understood,
            count_facets(lexicon, counted) if facets else None,
        )

    def complete(self, query: str, limit: int = 10) -> list[Completion]:
        """The keywords, places and people that the end of a query may be the start of."""
        return complete(self._snapshots.current().columns, query, limit)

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
            self._learner.learn(method)
            for done, (keyword, relevant) in enumerate(known.photos.items(), 1):
                ranked = self._search(Query([keyword]), method).best(None, cut_off=False)
                judged = ranked[np.isin(ranked, known.judged)]
                scores[method][keyword] = average_precision(judged.tolist(), relevant)
                self._progress(f"Scoring {method}", done, len(known.photos))
        return Evaluation(scores, len(known.judged), known.unmatched)

    def newest(
        self, filters: str = "", *, limit: int | None = None, offset: int = 0, stack: bool = False
    ) -> list[Hit]:
        """The photos that pass a query's filters, the last taken first, then those with no date."""
        return self.search(
            filters, limit=limit, offset=offset, cut_off=False, stack=stack, sort="newest"
        )

    def _search(self, query: Query, method: str) -> Search:
        snapshot = self._snapshots.current()
        return Search(snapshot, self._words, self._learner.beliefs(snapshot, method), query)

    def _example_vectors(self, examples: Example | list[Example] | None) -> Floats | None:
        if not examples:
            return None
        snapshot = self._snapshots.current()
        if not snapshot.embedded.any():
            raise QueryError(
                "no photo has been embedded yet, so none can be compared with an image"
            )
        vectors = []
        for example in examples if isinstance(examples, list) else [examples]:
            if not isinstance(example, int):
                source = resolved(example) if isinstance(example, str | os.PathLike) else example
                vectors.append(embed_file(self._model.encoder, source))
            elif 0 <= example < snapshot.size and snapshot.embedded[example]:
                vectors.append(snapshot.vectors.read(np.array([example]))[0])
            else:
                raise QueryError(f"there is no embedded photo with the id {example}")
        return np.array(vectors)
