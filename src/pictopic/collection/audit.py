"""Keywords that are probably wrong, and ones that are probably missing."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pictopic.collection.beliefs import Beliefs
from pictopic.media.keywords import fold
from pictopic.relevance.ranking import best_first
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
    table = beliefs.table(keyword=keyword)
    doubt = (1 - table.probabilities) * beliefs.trait("proven")[table.columns]
    chances = np.where(table.typed, doubt, table.probabilities)
    sides = table.typed, ~table.typed
    cells = np.concatenate(
        [best_first(chances, side & (chances >= least), limit) for side in sides]
    )
    cells = cells[np.argsort(-chances[cells], kind="stable")]
    photos, columns, _, typed = (field[cells] for field in table)
    paths = store.photos.paths(np.unique(photos).tolist())
    # A wrong keyword is shown as that photo spells it. A parent is judged through its children.
    spelled = {
        (photo, fold(keyword[-1])): keyword[-1]
        for photo, keywords in store.keywords.of(np.unique(photos[typed]).tolist()).items()
        for keyword in keywords
    }
    findings = []
    for photo, column, is_typed, chance in zip(
        photos.tolist(), columns.tolist(), typed.tolist(), chances[cells].tolist(), strict=True
    ):
        name = beliefs.names[column]
        if not is_typed:
            findings.append(Finding(paths[photo][0], name, "missing", chance))
        elif spelling := spelled.get((photo, fold(name))):
            findings.append(Finding(paths[photo][0], spelling, "wrong", chance))
    return findings
