"""Fit the relevance model and judge every photo: all at once, or in bounded memory."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from pictopic.arrays import Ids
from pictopic.collection.state.examples import Examples
from pictopic.collection.state.explanations import LearnedPhotos
from pictopic.collection.state.kind_hints import hints_for
from pictopic.collection.state.sampling import draw_sample, in_order_of_shoots
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.relevance.model import PhotoArrays, Population, RelevanceModel
from pictopic.relevance.related import RelatedKeywords
from pictopic.relevance.traits import SUBJECT
from pictopic.store.learned import LearnedTable

_AT_ONCE_PHOTOS = 120_000
_BLOCK_PHOTOS = 40_000
_MARGIN = 500  # photos on each side of a block, which bear on those at its ends


class Fitting:
    """Read all `tables`, and then `parts`. `step` is called with the work done and its total."""

    def __init__(
        self, snapshot: Snapshot, words: WordVectors, terms: Ids, step: Callable[[int, int], None]
    ) -> None:
        self._snapshot, self._words, self._terms, self._step = snapshot, words, terms, step
        self._model = RelevanceModel()
        self._photos = LearnedPhotos(
            np.zeros((snapshot.size, 2), np.float32),
            np.zeros(snapshot.size, np.int64),
            snapshot.pictures.astype(np.int32),
        )

    def tables(self) -> Iterator[LearnedTable]:
        """Each for some of the photos."""
        self._word_vectors = self._words.of_terms(self._terms.tolist())
        self._step(0, 1)
        if np.count_nonzero(self._snapshot.embedded) > _AT_ONCE_PHOTOS:
            yield from self._by_blocks()
            return
        examples = Examples(self._snapshot)
        self._fit(examples)
        yield self._noted(examples, slice(None), self._model.log_odds_, self._model.weights_)

    def parts(self) -> list[NamedTuple]:
        return [self._photos, self._snapshot.circumstances, self._related, *self._model.parts()]

    def _fit(self, examples: Examples, population: Population | None = None) -> None:
        words, neutral_word = self._word_vectors, self._words.neutral_word
        hints = hints_for(self._snapshot, self._words, examples, self._terms)
        photos = examples.photos(self._terms)
        self._model.fit(
            photos, words, neutral_word=neutral_word, hints=hints, population=population
        )
        subjects, carried = self._model.division_.kinds == SUBJECT, photos.tags.carried
        self._related = RelatedKeywords.of(examples, carried, words - neutral_word, subjects)

    def _by_blocks(self) -> Iterator[LearnedTable]:
        """A block is a stretch of time, and is judged beside the sample."""
        snapshot, ordered = self._snapshot, in_order_of_shoots(self._snapshot)
        starts = range(0, len(ordered), _BLOCK_PHOTOS)
        sample = self._fit_sample(ordered)
        for start in starts:
            self._step((len(ordered) + 3 * start) // 4, len(ordered))
            block = np.sort(ordered[start : start + _BLOCK_PHOTOS])
            around = ordered[max(start - _MARGIN, 0) : start + _BLOCK_PHOTOS + _MARGIN]
            examples = Examples(snapshot, np.concatenate([sample, around]))
            rows, sample_rows = map(examples.photo_ids.searchsorted, (block, sample))
            judged = self._model.judge(examples.photos(self._terms), sample_rows, rows)
            yield self._noted(examples, rows, *judged)
            del examples, judged

    def _fit_sample(self, ordered: Ids) -> Ids:
        """Returns its photos."""
        snapshot, terms = self._snapshot, self._terms

        def blocks() -> Iterator[PhotoArrays]:
            for start in range(0, len(ordered), _BLOCK_PHOTOS):
                self._step(start // 4, len(ordered))  # this pass takes a quarter of the time
                yield Examples(snapshot, ordered[start : start + _BLOCK_PHOTOS]).photos(terms)

        ids, stands_for = draw_sample(snapshot, ordered, terms)
        examples = Examples(snapshot, ids)
        self._fit(examples, Population(stands_for[examples.photo_ids], blocks()))
        counts = snapshot.store.keywords.counts()
        self._model.traits_.photos[:] = [counts.get(term, 0) for term in terms.tolist()]
        self._related.photos[:] = self._model.traits_.photos
        return examples.photo_ids

    def _noted(
        self, examples: Examples, rows: Ids | slice, log_odds: Any, weights: Any
    ) -> LearnedTable:
        ids = examples.photo_ids[rows]
        self._photos.weights[ids] = weights.T
        self._photos.signatures[ids] = examples.signatures[ids]
        return as_table(log_odds, examples.tags(self._terms)[rows], ids, self._terms)


def as_table(scores: Any, tags: sparse.csr_array, photo_ids: Ids, term_ids: Ids) -> LearnedTable:
    """From two tables of these photos x these terms."""
    table, typed = sparse.csc_array(scores), sparse.csc_array(tags)
    columns = (np.split(each.indices, each.indptr[1:-1]) for each in (table, typed))
    return LearnedTable(
        term_ids,
        table.indptr,
        photo_ids.astype(np.int32)[table.indices],
        table.data,
        np.concatenate([np.isin(*each, kind="table") for each in zip(*columns, strict=True)]),
    )
