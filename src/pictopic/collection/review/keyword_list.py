"""The owner's keywords, each with its kind."""

from dataclasses import dataclass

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


def keyword_tree(snapshot: Snapshot, beliefs: Beliefs | None) -> list[ListedKeyword]:
    counts = snapshot.store.keywords.counts()
    terms = sorted(snapshot.store.keywords.terms(counts).values(), key=lambda t: fold_path(t.path))
    return [
        ListedKeyword("|".join(t.path), counts[t.id], kind_of(t, snapshot, beliefs), t.path)
        for t in terms
    ]
