"""Keep what was learned in step with the collection, at the least cost that will do."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from pictopic.arrays import Ids, Mask
from pictopic.collection.progress import Progress
from pictopic.collection.state.examples import Examples
from pictopic.collection.state.explanations import LearnedPhotos
from pictopic.collection.state.kind_hints import hints_for
from pictopic.collection.state.methods import DEFAULT, UNLEARNED, learning_digest
from pictopic.collection.state.snapshot import Snapshots
from pictopic.collection.state.updating import Update
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.relevance.model import RelevanceModel
from pictopic.relevance.related import RelatedKeywords
from pictopic.relevance.traits import SUBJECT
from pictopic.store import Store
from pictopic.store.learned import Basis, LearnedTable

MIN_PHOTOS = 10


class Learning:
    def __init__(
        self,
        store: Store,
        snapshots: Snapshots,
        words: WordVectors,
        progress: Progress,
        asked: Sequence[int],
    ) -> None:
        self._store, self._words, self._progress, self._asked = store, words, progress, asked
        # Read first: a change that comes in while this runs must leave the result stale.
        decisions = store.decisions.stamp()
        self._snapshot = snapshots.current()
        self._basis = Basis(self._snapshot.revision, decisions, 0)

    @cached_property
    def _examples(self) -> Examples:
        return Examples(self._snapshot)

    def run(self, method: str, *, thorough: bool, word_file: Path | None = None) -> None:
        """Unless `thorough`, a few decisions do not make a large collection learn in full."""
        if method == UNLEARNED or np.count_nonzero(self._snapshot.embedded) < MIN_PHOTOS:
            self._store.learned.delete(method)
        elif method == DEFAULT and self._update(thorough):
            return
        elif not len(vocabulary := self._examples.vocabulary(self._asked)):
            self._store.learned.delete(method)
        elif method == DEFAULT:
            self._learn(vocabulary)
        else:
            self._learn_by_paper(method, vocabulary, word_file)

    def _update(self, thorough: bool) -> bool:
        learned = self._store.learned
        before = None if learned.is_outdated(DEFAULT, learning_digest()) else learned.open(DEFAULT)
        if before is None:
            return False
        return Update(self._snapshot, before).run(self._basis, self._asked, thorough=thorough)

    def _learn(self, vocabulary: Ids) -> None:
        examples = self._examples
        words = self._words.of_terms(vocabulary.tolist())
        neutral_word = self._words.neutral_word
        self._progress("Learning", 0, 1)
        hints = hints_for(self._snapshot, self._words, examples, vocabulary)
        photos = examples.photos(vocabulary)
        model = RelevanceModel().fit(photos, words, neutral_word=neutral_word, hints=hints)
        weights = np.zeros((self._snapshot.size, len(model.weights_)), np.float32)
        weights[examples.photo_ids] = model.weights_.T
        table = self._by_id(model.log_odds_, examples.photo_ids)
        subjects = model.division_.kinds == SUBJECT
        related = RelatedKeywords.of(examples, photos.tags.carried, words - neutral_word, subjects)
        pictures = self._snapshot.pictures.astype(np.int32)
        by_photo = (
            LearnedPhotos(weights, examples.signatures, pictures),
            self._snapshot.circumstances,
        )
        parts: list[NamedTuple] = [*by_photo, related, *model.parts()]
        self._save(DEFAULT, self._basis, vocabulary, table, parts)
        self._progress("Learning", 1, 1)

    def _learn_by_paper(self, method: str, vocabulary: Ids, word_file: Path | None) -> None:
        from pictopic.relevance.paper_methods import paper_scores
        from pictopic.text.word_vectors import read_word_vectors

        examples = self._examples
        if word_file:
            words = read_word_vectors(word_file, examples.names(vocabulary))
        else:
            words = self._words.of_terms(vocabulary.tolist())
            words -= self._words.neutral_word
        self._progress("Learning", 0, 1)
        scores = paper_scores(method, examples[:], examples.tags(vocabulary), words)
        self._save(method, self._basis, vocabulary, self._by_id(scores, examples.photo_ids), [])
        self._progress("Learning", 1, 1)

    def _by_id(self, table: Any, photo_ids: Ids) -> sparse.csc_array:
        by_keyword = sparse.csc_array(table)
        cells = by_keyword.data, photo_ids.astype(np.int32)[by_keyword.indices], by_keyword.indptr
        return sparse.csc_array(cells, shape=(self._snapshot.size, table.shape[1]))

    def _save(
        self,
        method: str,
        basis: Basis,
        term_ids: Ids,
        table: sparse.csc_array,
        parts: list[NamedTuple],
    ) -> None:
        examples = self._examples
        typed = _among(table, self._by_id(examples.tags(term_ids), examples.photo_ids))
        cells = LearnedTable(
            term_ids, table.indptr, table.indices.astype(np.int32), table.data, typed
        )
        with self._store.transaction():
            if model := self._snapshot.model_record:
                self._snapshot.model.check_still(model.identity)
            self._store.learned.save(method, learning_digest(), basis, [cells, *parts])


def _among(table: sparse.csc_array, tags: sparse.csc_array) -> Mask:
    """For each stored cell of the table, whether it is a tag."""
    columns = (np.split(each.indices, each.indptr[1:-1]) for each in (table, tags))
    return np.concatenate([np.isin(*column, kind="table") for column in zip(*columns, strict=True)])
