"""Keep what was learned in step with the collection, at the least cost that will do."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pictopic.arrays import Ids
from pictopic.collection.progress import Progress
from pictopic.collection.state.examples import Examples, vocabulary
from pictopic.collection.state.fitting import Fitting, as_table
from pictopic.collection.state.methods import DEFAULT, QUICK_PHOTOS, UNLEARNED, learning_digest
from pictopic.collection.state.snapshot import Snapshots
from pictopic.collection.state.unlearning import last_forgetting
from pictopic.collection.state.updating import Update
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.store import Store
from pictopic.store.array_files import Contents
from pictopic.store.learned import Basis, arrays_of

MIN_PHOTOS = 10


class PhotosForgotten(Exception):
    """During a learning, which would have kept something of them."""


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
        decisions, self._forgetting = store.decisions.stamp(), last_forgetting(store)
        self._snapshot = snapshots.current()
        self._basis = Basis(self._snapshot.revision, decisions, 0)

    def run(
        self, method: str, *, thorough: bool, word_file: Path | None = None, put_off: bool = False
    ) -> bool:
        """Unless `thorough`, a few decisions do not make a large collection learn in full.

        With `put_off` nothing does, and this returns False if a full learning is due.
        """
        photos = np.count_nonzero(self._snapshot.embedded)
        put_off = put_off and method == DEFAULT and bool(photos > QUICK_PHOTOS)
        if method == UNLEARNED or photos < MIN_PHOTOS:
            self._store.learned.delete(method)
        elif method == DEFAULT and self._update(thorough, put_off):
            return True
        elif put_off:
            return False
        elif not len(terms := vocabulary(self._snapshot, self._asked)):
            self._store.learned.delete(method)
        elif method == DEFAULT:
            self._learn(terms)
        else:
            self._learn_by_paper(method, terms, word_file)
        return True

    def _update(self, thorough: bool, put_off: bool) -> bool:
        learned = self._store.learned
        if put_off and learned.is_outdated(DEFAULT, learning_digest()):
            learned.delete(DEFAULT)  # or it would be read meanwhile
        before = None if learned.is_outdated(DEFAULT, learning_digest()) else learned.open(DEFAULT)
        if before is None:
            return False
        update = Update(self._snapshot, before)
        if update.run(self._basis, self._asked, thorough=thorough):
            return True
        if put_off:
            update.run_meanwhile(self._basis)
        return False

    def _learn(self, terms: Ids) -> None:
        fitting = Fitting(self._snapshot, self._words, terms, self._step)
        with self._store.learned.spooled_table(terms) as table:
            for block in fitting.tables():
                table.add(block)
            self._save(DEFAULT, {**table.contents(), **arrays_of(fitting.parts())})

    def _learn_by_paper(self, method: str, terms: Ids, word_file: Path | None) -> None:
        from pictopic.relevance.paper_methods import paper_scores
        from pictopic.text.word_vectors import read_word_vectors

        examples = Examples(self._snapshot)
        if word_file:
            words = read_word_vectors(word_file, examples.names(terms))
        else:
            words = self._words.of_terms(terms.tolist())
            words -= self._words.neutral_word
        self._step(0, 1)
        tags = examples.tags(terms)
        scores = paper_scores(method, examples[:], tags, words)
        self._save(method, arrays_of([as_table(scores, tags, examples.photo_ids, terms)]))

    def _step(self, done: int, total: int) -> None:
        self._check()
        self._progress("Learning", done, total)

    def _check(self) -> None:
        if model := self._snapshot.model_record:
            self._snapshot.model.check_still(model.identity)
        if last_forgetting(self._store) != self._forgetting:
            raise PhotosForgotten

    def _save(self, method: str, contents: Contents) -> None:
        self._store.learned.save(method, learning_digest(), self._basis, contents, self._check)
        self._progress("Learning", 1, 1)
