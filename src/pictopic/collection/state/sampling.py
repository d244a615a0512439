"""The photos on which the model of a very large collection is fitted."""

from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids, distinct
from pictopic.collection.state.snapshot import Snapshot

_RUN = 8  # successive photos are drawn together, so that each has the next frames beside it
_BY_CHANCE, _FOR_KEYWORDS, _DECIDED = 30_000, 30_000, 10_000  # photos, at most
_RUNS_A_KEYWORD = [2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 512]


class Sample(NamedTuple):
    ids: Ids
    stands_for: Floats
    """By id, for how many photos each would stand if it were drawn."""


def in_order_of_shoots(snapshot: Snapshot) -> Ids:
    """The embedded photos, the earliest shoot first."""
    where, ids = snapshot.circumstances, np.flatnonzero(snapshot.embedded)
    return ids[np.lexsort((where.times[ids], where.shoots[ids], where.spans()[0][ids]))]


def draw_sample(snapshot: Snapshot, ordered: Ids, term_ids: Ids) -> Sample:
    """Runs of photos by chance, further ones so that each keyword has some, and decided photos.

    The runs are shuffled once, and each keyword takes its first few, so keywords share them.
    """
    runs = -(-len(ordered) // _RUN)
    turns = np.full(snapshot.size + 1, runs)  # by id; the last is for those that came later
    turns[ordered] = np.random.default_rng(0).permutation(runs).repeat(_RUN)[: len(ordered)]
    terms, term_turns = _first_runs(snapshot, turns, term_ids)
    starts, ends = (terms.searchsorted(terms, side) for side in ("left", "right"))
    reach = np.zeros(runs + 1, np.int64)  # the last turn at which each run would have been drawn
    for count in _RUNS_A_KEYWORD:
        wider = np.full(runs + 1, _BY_CHANCE // _RUN)
        next_turn = np.where(
            starts + count < ends, term_turns.take(starts + count, mode="clip"), runs
        )
        np.maximum.at(wider, term_turns, next_turn)
        drawn = np.count_nonzero(np.arange(runs + 1) < wider)
        if reach.any() and drawn * _RUN > _BY_CHANCE + _FOR_KEYWORDS:
            break
        reach = wider.clip(max=runs)
    turns = turns[:-1]
    stands_for = (runs / reach[turns]).astype(np.float32)
    decided = _decided(snapshot)
    stands_for[decided] = 1
    return Sample(np.union1d(np.flatnonzero(turns < reach[turns]), decided), stands_for)


def _first_runs(snapshot: Snapshot, turns: Ids, term_ids: Ids) -> tuple[Ids, Ids]:
    """Each term with the turns of its first runs, in order."""
    first = np.zeros(0, np.int64)
    for photos, terms in snapshot.store.keywords.pairs_in_parts():
        own = turns.take(photos, mode="clip")
        wanted = np.isin(terms, term_ids, kind="table") & (own < turns[-1])
        first = distinct(np.concatenate([first, terms[wanted] << 32 | own[wanted]]))
        first = first[_ranks(first >> 32) <= _RUNS_A_KEYWORD[-1]]
    return np.divmod(first, 1 << 32)


def _decided(snapshot: Snapshot) -> Ids:
    """As many for one keyword as for another, if they are too many."""
    photos, terms = snapshot.store.decisions.verdict_pairs()
    order = np.random.default_rng(0).permutation(np.flatnonzero(photos < snapshot.size))
    order = order[snapshot.embedded[photos[order]]]
    order = order[np.argsort(terms[order], kind="stable")]
    return photos[order[np.argsort(_ranks(terms[order]), kind="stable")[:_DECIDED]]]


def _ranks(ordered: Ids) -> Ids:
    """Each one's place among its equals."""
    return np.arange(len(ordered)) - ordered.searchsorted(ordered)
