"""Keywords that are probably wrong, and ones that are probably missing."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from pictopic.arrays import best_first
from pictopic.collection.state.beliefs import Beliefs
from pictopic.keywords import fold
from pictopic.store import Store

LIKELY = 0.5

Kind = Literal["wrong", "missing"]


@dataclass(frozen=True)
class Finding:
    path: str
    keyword: str
    problem: Kind
    probability: float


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
    folded = cache(fold)
    findings = []
    for photo, column, is_typed, chance in zip(
        photos.tolist(), columns.tolist(), typed.tolist(), chances[cells].tolist(), strict=True
    ):
        name = beliefs.names[column]
        keywords = carried.get(photo, ())
        if is_typed:  # a parent is judged through its children
            leaves = [each[-1] for each in keywords if folded(each[-1]) == folded(name)]
            findings += [Finding(paths[photo][0], leaf, "wrong", chance) for leaf in leaves[:1]]
        elif not any(folded(level) == folded(name) for each in keywords for level in each):
            findings.append(Finding(paths[photo][0], name, "missing", chance))
    return findings
