"""Shoots that lack an occasion, such as their place or their client, to be reviewed as wholes."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pictopic.arrays import Floats, Ids, Mask
from pictopic.collection.review.audit import LIKELY, doubts
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.snapshot import Snapshot
from pictopic.keywords import Keyword
from pictopic.relevance.shoots import Circumstances
from pictopic.store.terms import Term

_LEAST_PHOTOS = 2


@dataclass(frozen=True)
class Occasion:
    keyword: str
    """Its name, or its path if the name fits several keywords."""
    levels: Keyword
    ids: list[int]
    """All photos of the shoot that lack it, and for which it was not rejected."""
    probability: float
    evidence: str


@dataclass(frozen=True)
class Shoot:
    folder: str
    start: str | None
    end: str | None
    ids: list[int]
    """In the order in which they were taken."""
    missing: list[Occasion]


def shoots_to_review(snapshot: Snapshot, beliefs: Beliefs) -> list[Shoot]:
    """Those where most photos without an occasion probably lack it; the most to gain first."""
    times, shoots = (beliefs.learned.field(Circumstances, name) for name in ("times", "shoots"))
    ids = np.flatnonzero(snapshot.embedded[: len(shoots)])
    ids = ids[np.lexsort((times[ids], shoots[ids]))]
    starts = np.searchsorted(shoots[ids], np.arange(shoots.max(initial=0) + 2))
    missing = defaultdict(list)
    for term, lacking, photos, chances in _missing_occasions(snapshot, beliefs):
        distinct, counts = np.unique(shoots[photos], return_counts=True)
        means = np.bincount(shoots[photos], chances)[distinct] / counts
        # The median photo speaks for its shoot; the likeliest often has a reason of its own.
        medians = np.lexsort((chances, shoots[photos]))[counts.cumsum() - 1 - counts // 2]
        reasons = beliefs.evidence(term, photos[medians])
        for shoot, count, mean, why in zip(distinct.tolist(), counts, means, reasons, strict=True):
            members = ids[starts[shoot] : starts[shoot + 1]]
            without = members[lacking[members]].tolist()
            if count >= max(_LEAST_PHOTOS, len(without) / 2):
                missing[shoot].append(Occasion(term.label, term.path, without, float(mean), why))
    paths = snapshot.store.photos.paths(ids[starts[list(missing)]].tolist())
    found = []
    for shoot, occasions in missing.items():
        members = ids[starts[shoot] : starts[shoot + 1]]
        folder = os.path.dirname(paths[members[0]][0])
        start, end = map(_as_text, times[members[[0, -1]]])
        occasions.sort(key=lambda each: -each.probability)
        found.append(Shoot(folder, start, end, members.tolist(), occasions))
    return sorted(found, key=lambda one: -sum(len(o.ids) * o.probability for o in one.missing))


def _missing_occasions(
    snapshot: Snapshot, beliefs: Beliefs
) -> Iterator[tuple[Term, Mask, Ids, Floats]]:
    """Each with the photos that are open to it, and those that probably lack it, and how likely."""
    keywords = snapshot.store.keywords
    occasions = np.array([beliefs.kind(term) == "occasion" for term in beliefs.terms])
    table = doubts(snapshot.store, beliefs, None, LIKELY)
    missing = np.flatnonzero(occasions[table.columns] & ~table.typed)
    missing = missing[np.argsort(table.columns[missing], kind="stable")]
    columns, starts = np.unique(table.columns[missing], return_index=True)
    for column, cells in zip(columns.tolist(), np.split(missing, starts)[1:], strict=True):
        term = beliefs.terms[column]
        lacking = ~snapshot.mask(keywords.photos_with(term.id))
        lacking[list(snapshot.verdicts(term.id))] = False
        yield term, lacking, table.photos[cells], table.probabilities[cells]


def _as_text(seconds: float) -> str | None:
    return None if np.isnan(seconds) else str(np.datetime64(round(seconds), "s"))
