"""Keywords that are probably wrong, and ones that are probably missing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pictopic.arrays import Ids, best_first
from pictopic.collection.state.beliefs import Beliefs, Table
from pictopic.keywords import Keyword, fold_path
from pictopic.store import Store

LIKELY = 0.5

Kind = Literal["wrong", "missing"]


@dataclass(frozen=True)
class Finding:
    path: str
    keyword: str
    """Its name, or its path if the name fits several keywords."""
    problem: Kind
    probability: float
    levels: Keyword
    """The keyword's names from root to leaf."""
    evidence: str
    """What speaks against a wrong keyword, or for a missing one."""


@dataclass(frozen=True)
class Findings:
    """One page of them."""

    results: list[Finding]
    total: int


@dataclass(frozen=True)
class Queue:
    """The findings of one keyword and one problem."""

    keyword: str
    problem: Kind
    photos: int


def doubts(store: Store, beliefs: Beliefs, keyword: str | None, least: float) -> Table:
    """The cells to report, each with the probability that it is wrong if typed, or else missing."""
    photos, columns, probabilities, typed = beliefs.table(keyword=keyword, least=least)
    chances = np.where(typed, (1 - probabilities) * beliefs.traits.proven[columns], probabilities)
    # The tags may be newer than the learning. A parent is judged through its children.
    own, implied = store.keywords.have(photos, beliefs.learned.term_ids[columns])
    kept = (chances >= least) & np.where(typed, own, ~implied)
    return Table(photos[kept], columns[kept], chances[kept], typed[kept])


def audit(
    store: Store, beliefs: Beliefs, keyword: str | None, limit: int | None, least: float
) -> list[Finding]:
    table = doubts(store, beliefs, keyword, least)
    sides = table.typed, ~table.typed
    cells = np.concatenate([best_first(table.probabilities, side, limit) for side in sides])
    cells = cells[np.argsort(-table.probabilities[cells], kind="stable")]
    return _findings(store, beliefs, table, cells)


def audit_page(
    store: Store, beliefs: Beliefs, table: Table, problem: Kind | None, page: slice
) -> Findings:
    """Of the `doubts`."""
    wanted = table.typed == (problem == "wrong") if problem else np.ones_like(table.typed)
    cells = best_first(table.probabilities, wanted, page.stop)[page]
    return Findings(_findings(store, beliefs, table, cells), int(wanted.sum()))


def _findings(store: Store, beliefs: Beliefs, table: Table, cells: Ids) -> list[Finding]:
    photos, columns, chances, typed = Table._make(field[cells] for field in table)
    paths = store.photos.paths(np.unique(photos).tolist())
    carried = store.keywords.of(np.unique(photos[typed]).tolist())
    findings = []
    reasons = beliefs.evidence_of_cells(photos, columns)
    for photo, column, is_typed, chance, why in zip(
        *(each.tolist() for each in (photos, columns, typed, chances)), reasons, strict=True
    ):
        term = beliefs.terms[column]
        if is_typed:  # shown as its photo spells it
            own = (k for k in carried.get(photo, ()) if fold_path(k) == fold_path(term.path))
            term = term._replace(path=next(own, term.path))
        problem = _problem(is_typed)
        findings.append(Finding(paths[photo][0], term.label, problem, chance, term.path, why))
    return findings


def queues(store: Store, beliefs: Beliefs) -> list[Queue]:
    """What `queues_of` makes of a whole audit, without making each finding."""
    table = doubts(store, beliefs, None, LIKELY)
    counts = np.bincount(2 * table.columns + table.typed)
    return [
        Queue(beliefs.terms[at // 2].label, _problem(at % 2 == 1), int(counts[at]))
        for at in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
    ]


def queues_of(findings: Sequence[Finding]) -> list[Queue]:
    names = {fold_path(each.levels): each.keyword for each in reversed(findings)}
    counts = Counter((fold_path(each.levels), each.problem) for each in findings)
    return [Queue(names[path], problem, count) for (path, problem), count in counts.most_common()]


def _problem(is_typed: bool) -> Kind:
    return "wrong" if is_typed else "missing"
