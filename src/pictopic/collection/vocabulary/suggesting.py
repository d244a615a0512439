"""The terms of a vocabulary that fit each photo, before anything was learned of them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids, blocks
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.vocabulary.everyday import MOST_A_FACET, everyday_priors
from pictopic.collection.vocabulary.gates import Known, apply_gates, find_gates
from pictopic.collection.vocabulary.outside import Names
from pictopic.collection.vocabulary.proper_names import not_by_looks
from pictopic.keywords import Keyword, Kind, fold_path
from pictopic.relevance.term_tree import SHORTLIST, Fit, TermTree
from pictopic.vocabularies.entries import Entry

CLEAR = 0.3
"""The probability from which a term stands for its parents."""

_EVERYDAY_SHORTLIST = 48
_LONGEST = 500  # each term of a shortlist is compared with each other
_SAMPLE = 2000
_MOST_DECISIONS = 300  # a term


class TermFit(NamedTuple):
    path: Keyword
    probability: float


class Matcher:
    def __init__(
        self,
        entries: Sequence[Entry],
        vectors: Floats,
        general: Floats,
        step: float,
        everyday: Callable[[], Known] | None,
        kinds: dict[Keyword, Kind],
    ) -> None:
        """`vectors` has a row for each entry that is no heading.

        `everyday` gives the built-in vocabulary, and is None if this is that one. `kinds` are
        those that the owner set.
        """
        self._entries, self._everyday = entries, everyday
        self._commonness = None if everyday else everyday_priors(entries)
        self._most_a_facet = None if everyday else MOST_A_FACET
        self._shortlist = SHORTLIST if everyday else _EVERYDAY_SHORTLIST
        self.names = Names(entries)
        self._numbers = {fold_path(entry.path): number for number, entry in enumerate(entries)}
        parents = np.array([self._numbers.get(path[:-1], -1) for path in self._numbers])
        headings = np.array([entry.is_heading for entry in entries])
        rows = np.tile(general.mean(axis=0), (len(entries), 1))
        rows[~headings] = vectors
        if everyday:
            headings |= not_by_looks(entries, rows - general.mean(axis=0), kinds, everyday)
        self._tree = TermTree(rows, parents, headings, general, step)
        self.known = Known(entries, self._tree)
        self._gates = find_gates(self.known, everyday) if everyday else []

    def term_for(self, keyword: Keyword) -> Keyword | None:
        """The term that a keyword is, or surely should become."""
        if (number := self._numbers.get(fold_path(keyword))) is not None:
            return self._entries[number].path
        match = self.names.match(keyword)
        return match.term if match and match.sure else None

    def fits(
        self, snapshot: Snapshot, photo_ids: Ids, least: float, most: int, only: Keyword | None
    ) -> Iterator[list[TermFit]]:
        """For each photo. `only` asks about one term alone."""
        if only:
            return self.one(snapshot, photo_ids, only, least)
        return self.best(snapshot, photo_ids, least, most)

    def best(
        self, snapshot: Snapshot, photo_ids: Ids, least: float, most: int
    ) -> Iterator[list[TermFit]]:
        """For each photo, the most specific terms that are clear, and then the doubtful ones."""
        tree = self._tree
        length = min(max(self._shortlist, most), _LONGEST, len(self._entries))
        for log_odds in self._log_odds(snapshot, photo_ids, length):
            for fits in tree.fits(log_odds, least, length):
                clear = [fit for fit in fits if fit.probability >= CLEAR]
                chosen = tree.most_specific(clear, self._most_a_facet)
                if least < CLEAR:
                    implied = {term for fit in chosen for term in tree.path(fit.term)}
                    doubtful = [fit for fit in fits if fit.term not in implied]
                    implied = {term for fit in doubtful for term in tree.path(fit.term)[:-1]}
                    chosen += [fit for fit in doubtful if fit.term not in implied]
                yield self._named(chosen)

    def one(
        self, snapshot: Snapshot, photo_ids: Ids, term: Keyword, least: float
    ) -> Iterator[list[TermFit]]:
        """For each photo, this term if it reaches `least`."""
        number = self._numbers[fold_path(term)]
        for log_odds in self._log_odds(snapshot, photo_ids, self._shortlist):
            for fits in self._tree.fits(log_odds, least, self._shortlist, only=number):
                yield self._named(fits)

    def _named(self, fits: list[Fit]) -> list[TermFit]:
        return [TermFit(self._entries[fit.term].path, fit.probability) for fit in fits]

    def _log_odds(self, snapshot: Snapshot, photo_ids: Ids, length: int) -> Iterator[Floats]:
        """In blocks, small enough for shortlists of this length to compete."""
        every = np.flatnonzero(snapshot.embedded)
        centre = snapshot.vectors.read(every[:: len(every) // _SAMPLE + 1]).mean(axis=0)
        alike = snapshot.model.scales.alike
        priors = self._tree.priors(centre, alike, self._commonness)
        decided = self._decisions(snapshot)
        corrections = np.zeros((len(decided), len(centre)), np.float32)
        for row, (term, verdicts) in enumerate(decided.items()):
            photos, applies = map(np.array, zip(*verdicts[-_MOST_DECISIONS:], strict=True))
            vectors = snapshot.vectors.read(photos)
            corrections[row] = self._tree.correction(term, vectors, applies, priors, centre)
        for rows in blocks(len(photo_ids), max(length * (length + len(centre)), len(priors))):
            vectors = snapshot.vectors.read(photo_ids[rows])
            log_odds = self._tree.log_odds(vectors, priors)
            if self._gates and self._everyday:
                entries, tree = self._everyday()
                kinds = tree.log_odds(vectors, tree.priors(centre, alike))[:, : len(entries)]
                apply_gates(self._gates, log_odds, kinds)
            log_odds[:, list(decided)] += (vectors - centre) @ corrections.T
            yield log_odds

    def _decisions(self, snapshot: Snapshot) -> dict[int, list[tuple[int, bool]]]:
        """For each term on which the owner ruled: the photos, and whether it applies."""
        store, decided = snapshot.store, defaultdict(list)
        term_ids = np.unique(store.decisions.verdict_pairs()[1]).tolist()
        for term in store.keywords.terms(term_ids).values():
            if path := self.term_for(term.path):
                for photo, applies in snapshot.verdicts(term.id).items():
                    if snapshot.embedded[photo]:
                        decided[self._numbers[fold_path(path)]].append((photo, applies))
        return decided
