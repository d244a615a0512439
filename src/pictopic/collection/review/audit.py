"""Keywords that are probably wrong, and ones that are probably missing."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pictopic.arrays import best_first
from pictopic.collection.state.beliefs import Beliefs
from pictopic.keywords import Keyword, fold_path, has_already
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


def audit(
    store: Store, beliefs: Beliefs, keyword: str | None, limit: int | None, least: float
) -> list[Finding]:
    table = beliefs.table(keyword=keyword, least=least)
    doubt = (1 - table.probabilities) * beliefs.traits.proven[table.columns]
    chances = np.where(table.typed, doubt, table.probabilities)
    sides = table.typed, ~table.typed
    cells = np.concatenate(
        [best_first(chances, side & (chances >= least), limit) for side in sides]
    )
    cells = cells[np.argsort(-chances[cells], kind="stable")]
    photos, columns, _, typed = (field[cells] for field in table)
    paths = store.photos.paths(np.unique(photos).tolist())
    # The tags may be newer than the learning. A wrong one is shown as its photo spells it.
    carried = store.keywords.of(np.unique(photos).tolist())
    findings = []
    reasons = beliefs.evidence_of_cells(photos, columns)
    for photo, column, is_typed, chance, why in zip(
        *(each.tolist() for each in (photos, columns, typed, chances[cells])), reasons, strict=True
    ):
        term, keywords = beliefs.terms[column], carried.get(photo, ())
        if is_typed:  # a parent is judged through its children
            own = [term._replace(path=k) for k in keywords if fold_path(k) == fold_path(term.path)]
            findings += [
                Finding(paths[photo][0], t.label, "wrong", chance, t.path, why) for t in own
            ]
        elif not has_already(keywords, term.path):
            findings.append(Finding(paths[photo][0], term.label, "missing", chance, term.path, why))
    return findings
