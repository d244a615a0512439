"""Keep what was learned in step with the collection, at the least cost that will do."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from pictopic.arrays import Floats, Ids, Mask
from pictopic.collection.progress import Progress
from pictopic.collection.state.examples import Examples
from pictopic.collection.state.explanations import LearnedPhotos
from pictopic.collection.state.kind_hints import hints_for
from pictopic.collection.state.methods import DEFAULT, UNLEARNED, learning_digest
from pictopic.collection.state.snapshot import Snapshots
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.relevance.model import RelevanceModel
from pictopic.relevance.related import RelatedKeywords
from pictopic.relevance.traits import SUBJECT
from pictopic.store import Store
from pictopic.store.learned import Basis, Learned, LearnedTable

MIN_PHOTOS = 10
QUICK_PHOTOS = 20_000
"""Up to here, a full learning is quick enough to follow every decision."""
_ALWAYS_FULL_PHOTOS = 300
_FULL_AFTER_SHARE = 0.05
_DECIDED_SHARE = 0.001
_NEW_KEYWORD_PHOTOS = 3


class Learning:
    def __init__(
        self,
        store: Store,
        snapshots: Snapshots,
        words: WordVectors,
        progress: Progress,
        asked: Sequence[int],
    ) -> None:
        self._store, self._words, self._progress = store, words, progress
        # Read first: a change that comes in while this runs must leave the result stale.
        decisions = store.decisions.stamp()
        self._snapshot = snapshots.current()
        self._basis = Basis(self._snapshot.revision, decisions, 0)
        self._examples, self._asked = Examples(self._snapshot), asked

    def run(self, method: str, *, thorough: bool, word_file: Path | None = None) -> None:
        """Unless `thorough`, a few decisions do not make a large collection learn in full."""
        examples = self._examples
        vocabulary = examples.vocabulary(self._asked)
        if method == UNLEARNED or len(examples.photo_ids) < MIN_PHOTOS or not len(vocabulary):
            self._store.learned.delete(method)
        elif method != DEFAULT:
            self._learn_by_paper(method, vocabulary, word_file)
        else:
            before = self._store.learned.open(method)
            if (
                before is None
                or self._store.learned.is_outdated(method, learning_digest())
                or not self._update(before, vocabulary, thorough)
            ):
                self._learn(vocabulary)

    def _learn(self, vocabulary: Ids) -> None:
        examples = self._examples
        words = self._words.of_terms(vocabulary.tolist())
        neutral_word = self._words.neutral_word
        self._progress("Learning", 0, 1)
        hints = hints_for(self._snapshot, self._words, examples, vocabulary)
        photos = examples.photos(vocabulary)
        model = RelevanceModel().fit(photos, words, neutral_word=neutral_word, hints=hints)
        weights = np.zeros((len(model.weights_), self._snapshot.size), np.float32)
        weights[:, examples.photo_ids] = model.weights_
        table = self._by_id(model.log_odds_, examples.photo_ids)
        subjects = model.division_.kinds == SUBJECT
        related = RelatedKeywords.of(examples, photos.tags.carried, words - neutral_word, subjects)
        parts: list[NamedTuple] = [*self._photo_parts(weights), related, *model.parts()]
        self._save(DEFAULT, self._basis, vocabulary, table, parts)
        self._progress("Learning", 1, 1)

    def _update(self, before: Learned, vocabulary: Ids, thorough: bool) -> bool:
        """Judge new and changed photos by the model as it is. Returns whether that was enough."""
        examples, size = self._examples, self._snapshot.size
        photos = len(examples.photo_ids)
        known = before.part(LearnedPhotos)
        changed = np.flatnonzero(self._snapshot.padded(known.signatures) != examples.signatures)
        basis = before.basis._replace(
            revision=self._basis.revision, photos_changed=before.basis.photos_changed + len(changed)
        )
        worth_learning = (
            thorough or photos <= QUICK_PHOTOS or basis.photos_changed > _DECIDED_SHARE * photos
        )
        new_terms = np.setdiff1d(vocabulary, before.term_ids)
        weights = self._snapshot.padded(known.weights)
        weights[:, changed] = 0
        if (
            (len(changed) and photos < _ALWAYS_FULL_PHOTOS)
            or basis.photos_changed > _FULL_AFTER_SHARE * photos
            or (basis.decisions != self._basis.decisions and worth_learning)
            or (len(changed) and (examples.counts[new_terms] >= _NEW_KEYWORD_PHOTOS).any())
            or np.isin(new_terms, self._asked).any()
            or not all(weights[kind].any() for kind in np.flatnonzero(known.weights.any(axis=1)))
        ):
            return False
        # New keywords bear on the bare photos of their shoot too.
        shoots = self._snapshot.shoots
        bare = self._snapshot.embedded & (weights.max(axis=0) < 0.5)
        keyworded = np.intersect1d(changed, examples.keyworded)
        changed = np.union1d(changed, np.flatnonzero(bare & np.isin(shoots, shoots[keyworded])))
        stored, model = before.part(LearnedTable), RelevanceModel.from_parts(before.part)
        cells = stored.log_odds, stored.photos, stored.starts
        table = sparse.csc_array(
            cells, shape=(max(size, len(known.signatures)), len(before.term_ids))
        )
        table.data[np.isin(table.indices, changed)] = 0
        table.eliminate_zeros()
        table.resize(size, table.shape[1])
        if len(rows := np.flatnonzero(np.isin(examples.photo_ids, changed))):
            collection = examples.photos(before.term_ids)
            news = model.predict(collection, weights[:, examples.photo_ids], rows)
            table += self._by_id(news, examples.photo_ids[rows])
        parts = [*self._photo_parts(weights), *model.parts()]
        self._save(DEFAULT, basis, before.term_ids, table, [*parts, before.part(RelatedKeywords)])
        return True

    def _photo_parts(self, weights: Floats) -> list[NamedTuple]:
        pictures = self._snapshot.pictures.astype(np.int32)
        return [
            LearnedPhotos(weights, self._examples.signatures, pictures),
            self._snapshot.circumstances,
        ]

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
