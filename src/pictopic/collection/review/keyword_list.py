"""The owner's keywords, each with its kind."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from pictopic.arrays import distinct
from pictopic.collection.state.beliefs import Beliefs, kind_of
from pictopic.collection.state.snapshot import Snapshot
from pictopic.keywords import Keyword, Kind, fold_path


@dataclass(frozen=True)
class ListedKeyword:
    keyword: str
    """Its path, with `|` between the levels."""
    photos: int
    kind: Kind
    levels: Keyword


def list_keywords(snapshot: Snapshot, beliefs: Beliefs | None) -> list[ListedKeyword]:
    keywords = snapshot.store.keywords
    terms = {fold_path(term.path): term for term in keywords.terms().values()}
    return [
        ListedKeyword("|".join(path), photos, kind_of(term, snapshot, beliefs), path)
        for path, photos in keywords.in_use().items()
        if (term := terms.get(fold_path(path)))
    ]


def keyword_tree(snapshot: Snapshot, beliefs: Beliefs | None, stack: bool) -> list[ListedKeyword]:
    counts = Counter(snapshot.store.keywords.counts())
    if stack:
        counts.subtract(_further_files(snapshot))
    used = (term for term in snapshot.columns.terms if counts.get(term.id))
    terms = sorted(used, key=lambda term: fold_path(term.path))
    return [
        ListedKeyword("|".join(t.path), counts[t.id], kind_of(t, snapshot, beliefs), t.path)
        for t in terms
    ]


def _further_files(snapshot: Snapshot) -> dict[int, int]:
    """For each term id, how many more files than pictures carry it."""
    shared = snapshot.with_versions(np.flatnonzero(snapshot.pictures != np.arange(snapshot.size)))
    shared, parts = np.append(shared & snapshot.listed, False), [np.zeros(0, np.int64)]
    for photos, terms in snapshot.store.keywords.pairs_in_parts() if shared.any() else ():
        at = shared.take(photos, mode="clip")
        parts.append(terms[at] << 32 | snapshot.pictures[photos[at]])
    cells = np.concatenate(parts)
    return dict(enumerate((np.bincount(cells >> 32) - np.bincount(distinct(cells) >> 32)).tolist()))
