"""A request's hits: which photos they are, in what order, and how many."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import product
from operator import or_
from typing import cast

import numpy as np

from pictopic.arrays import Floats, Ids, Mask, best_first
from pictopic.collection.search.facets import Facets
from pictopic.collection.search.filters import passing
from pictopic.collection.search.query import Query
from pictopic.collection.search.ranking import Hit, Search
from pictopic.collection.search.request.lexicon import Lexicon
from pictopic.collection.search.request.reading import Request, Understood
from pictopic.collection.search.request.values import Sort, choice
from pictopic.collection.search.stacks import first_of_each, other_files


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    total: int
    """How many there are on all pages."""
    understood: list[Understood]
    facets: Facets | None = None


class Answer:
    """Named files come first, then what is preferred, and rejected photos last."""

    def __init__(
        self,
        lexicon: Lexicon,
        request: Request,
        search: Callable[[Query], Search],
        *,
        cut_off: bool,
        liked: bool,
        unliked: bool,
    ) -> None:
        self._request, self._lexicon, self._snapshot = request, lexicon, lexicon.snapshot
        self._is_ranked = (
            liked or unliked or any(query.words or query.wishes for query in request.queries)
        )
        asks = request.preferences or request.sort or liked
        asks = asks or any(query != Query() for query in request.queries)
        is_open = not cut_off or (asks and not request.only_files)
        open_to = self._snapshot.listed if is_open else np.zeros(self._snapshot.size, np.bool_)
        cut_off &= not request.words_only_rank
        self._searches: list[tuple[Search, Mask]] = []
        for query in request.queries:
            found = search(query)
            self._searches.append((found, found.matching(cut_off) & open_to))
            for text in query.excluded:  # the keyword "no people" holds the word, but not the thing
                lacking = lexicon.typed_on(f"no {text}") | lexicon.typed_on(f"without {text}")
                if lacking.any():
                    others = [other for other in query.excluded if other != text]
                    found = search(replace(query, excluded=others))
                    self._searches.append((found, found.matching(cut_off) & lacking))
        self.matching: Mask = reduce(or_, (mask for _, mask in self._searches)).copy()
        self._named = [self._snapshot.mask(ids) & self._snapshot.listed for ids in request.files]
        for named, condition in product(self._named, request.written_filters):
            named &= passing(lexicon, condition)
        for named in self._named:
            self.matching |= named

    @cached_property
    def _each_score(self) -> Floats:
        return np.array([np.where(mask, found.scores, -np.inf) for found, mask in self._searches])

    def _ranked(self, sort: Sort) -> Callable[[int | None], Ids]:
        """A function that gives so many of the first hits."""
        columns = self._snapshot.columns
        single = len(self._searches) == 1
        scores = self._searches[0][0].scores if single else self._each_score.max(axis=0)
        if sort == "newest" or (sort != "oldest" and not self._is_ranked):
            scores = columns.date_ranks.astype(np.float32)
        elif sort == "oldest":
            scores = np.where(columns.date_ranks, -columns.date_ranks, -np.inf).astype(np.float32)
        tiers = list(self._tiers(sort))

        def first(limit: int | None) -> Ids:
            ids = np.zeros(0, np.int64)
            for tier in tiers:
                if limit is not None and len(ids) >= limit:
                    break
                ids = np.append(ids, best_first(scores, tier, limit and limit - len(ids)))
            return ids

        return first

    def _tiers(self, sort: Sort) -> Iterator[Mask]:
        """The hits in groups, each of which comes before the next whatever the scores."""
        left, rejected = self.matching.copy(), self._snapshot.columns.rejected
        rank = None
        if sort == "rating":
            rank = self._snapshot.ratings
        elif self._request.preferences:
            rank = np.sum([passing(self._lexicon, each) for each in self._request.preferences], 0)
        by_rank = [] if rank is None else [rank == at for at in range(rank.max(), 0, -1)]
        for tier in *self._named, *(each & ~rejected for each in by_rank), ~rejected, rejected:
            yield left & tier
            left &= ~tier

    def page(self, sort: Sort | None, limit: int | None, offset: int, stack: bool) -> list[Hit]:
        sort = cast(Sort, choice("sort", sort or self._request.sort or "relevance"))
        ranked, end = self._ranked(sort), None if limit is None else offset + limit
        ids = first_of_each(ranked, self._snapshot.pictures, end) if stack else ranked(end)
        ids, rejected = ids[offset:], self._snapshot.columns.rejected
        others = other_files(self._snapshot.store, ids.tolist()) if stack else {}
        hits = self._hits(ids)
        for photo in ids[reduce(or_, (each[ids] for each in (rejected, *self._named)))].tolist():
            if hit := hits.get(photo):
                why = "file name" if any(named[photo] for named in self._named) else hit.why
                hits[photo] = replace(hit, why=why, rejected=bool(rejected[photo]))
        hits |= {at: replace(hits[at], stack=files) for at, files in others.items() if at in hits}
        return [hits[photo] for photo in ids.tolist() if photo in hits]

    def _hits(self, ids: Ids) -> dict[int, Hit]:
        """Each is explained by the alternative that it answers best."""
        single = len(self._searches) == 1
        best = np.zeros(len(ids)) if single else self._each_score[:, ids].argmax(axis=0)
        return {
            hit.id: hit
            for at, (found, _) in enumerate(self._searches)
            for hit in found.hits(ids[best == at])
        }

    def counted(self, stack: bool) -> Mask:
        """The hits, or one file of each picture among them."""
        if not stack:
            return self.matching
        ids, one = np.flatnonzero(self.matching), np.zeros(self._snapshot.size, np.int64)
        one[self._snapshot.pictures[ids]] = ids
        best = ids[self._snapshot.pictures[ids] == ids]
        one[best] = best
        return self._snapshot.mask(one[one > 0])
