"""The owner's keywords, each with its kind."""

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
    photos, term_ids = snapshot.columns.keyword_pairs
    cells = term_ids << 32 | (snapshot.pictures[photos] if stack else photos)
    counts = dict(enumerate(np.bincount(distinct(cells[snapshot.listed[photos]]) >> 32).tolist()))
    used = (term for term in snapshot.columns.terms if counts.get(term.id))
    terms = sorted(used, key=lambda term: fold_path(term.path))
    return [
        ListedKeyword("|".join(t.path), counts[t.id], kind_of(t, snapshot, beliefs), t.path)
        for t in terms
    ]
