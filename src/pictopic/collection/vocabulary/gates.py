"""Keep a list of species from photos that show no such thing.

Among 11,000 birds, some name suits any photo: "Snow Petrel", "Zebra Finch". So a branch whose
terms are all of one everyday kind is open only to photos that show that kind.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids, blocks
from pictopic.keywords import Keyword
from pictopic.relevance.term_tree import TermTree
from pictopic.vocabularies.entries import Entry

_THINGS = "animal", "plant", "food", "vehicle"
_LEAST_TERMS = 20
_COHERENT = 0.4  # the length of the mean of a branch's meanings
_MAJORITY = 0.7
_BEST_OF_KIND = 5  # several of a kind's terms fit a photo of it; one alone may be a pun


class Known(NamedTuple):
    entries: Sequence[Entry]
    tree: TermTree


class Gate(NamedTuple):
    terms: Ids
    kind: Ids
    """The everyday terms of its kind."""


def find_gates(own: Known, everyday: Callable[[], Known]) -> list[Gate]:
    """The everyday terms are encoded only if some branch may need them."""
    branches = {
        path: terms
        for path, terms in _branches(own.entries).items()
        if len(terms) >= _LEAST_TERMS
        and np.linalg.norm(own.tree.meanings[terms].mean(axis=0)) >= _COHERENT
    }
    if not branches:
        return []
    entries, tree = everyday()
    kinds, meanings = _branches(entries), own.tree.meanings
    nearest = [
        entries[term].path
        for rows in blocks(len(meanings), len(entries))
        for term in (meanings[rows] @ tree.meanings.T).argmax(axis=1)
    ]
    kind_of: dict[int, Keyword] = {}
    for terms in branches.values():  # a branch comes before those inside it
        votes = Counter(kind for t in terms for kind in {nearest[t][:1], nearest[t][:2]})
        outer = kind_of.get(terms[-1], ())
        for kind in sorted(votes, key=len):
            if (
                votes[kind] >= _MAJORITY * len(terms)
                and kind[0] in _THINGS
                and kind[: len(outer)] == outer
                and len(kinds[kind]) >= 2 * _BEST_OF_KIND
            ):
                kind_of |= dict.fromkeys(terms, kind)
    return [
        Gate(
            np.array([term for term, its in kind_of.items() if its == kind]), np.array(kinds[kind])
        )
        for kind in set(kind_of.values())
    ]


def apply_gates(gates: Sequence[Gate], log_odds: Floats, everyday_log_odds: Floats) -> None:
    """Lowers each branch in `log_odds` until its best term is no likelier than its kind."""
    for terms, kind in gates:
        inside = np.sort(everyday_log_odds[:, kind], axis=1)[:, -_BEST_OF_KIND:].mean(axis=1)
        outside = np.delete(everyday_log_odds, kind, axis=1).max(axis=1)
        ceiling = 3 * (inside - outside / 2) + 1
        log_odds[:, terms] -= (log_odds[:, terms].max(axis=1) - ceiling).clip(min=0)[:, None]


def _branches(entries: Sequence[Entry]) -> dict[Keyword, list[int]]:
    """The terms at or below each path, the empty one included."""
    branches = defaultdict(list)
    for number, (path, _, is_heading) in enumerate(entries):
        for depth in () if is_heading else range(len(path) + 1):
            branches[path[:depth]].append(number)
    return branches
