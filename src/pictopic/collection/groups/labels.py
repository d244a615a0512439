"""Words for photos: the owner's keywords, typed or inferred, and everyday ones."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids, Mask
from pictopic.collection.groups.scenery import (
    SETTINGS,
    is_scenery,
    setting_chances,
    subject_chances,
)
from pictopic.collection.state.beliefs import Beliefs, kind_of
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.keywords import fold

KEYWORD, SUBJECT, SETTING = range(3)

_MAX_KEYWORDS = 1000
_SAME_SPELLING = 0.85
_SECOND_WORD, _SECOND_LEAD = 0.8, 0.3  # its mean chance in a group; its lead over the others
_RARE_SUBJECT = 0.07
_LITTLE_WORDS = frozenset(["a", "the", "in", "on", "at", "by", "of"])


class Words(NamedTuple):
    """All that could be said of some photos, apart from what the query has said."""

    names: list[str]
    sources: Ids
    """`KEYWORD`, `SUBJECT` or `SETTING` for each."""
    repeats: Mask
    """An earlier name says the same, as "snow" does for "in the snow"."""
    chances: Floats
    """Photos x names."""
    query: str


def words_of(
    snapshot: Snapshot,
    words: WordVectors,
    beliefs: Beliefs | None,
    ids: Ids,
    vectors: Floats,
    query: str = "",
) -> Words:
    """Where the owner has a keyword for an everyday word, the keyword alone decides."""
    found = [
        _keyword_chances(snapshot, beliefs, ids),
        subject_chances(words, vectors, query),
        (SETTINGS, setting_chances(words, vectors)),
    ]
    names = [name for some, _ in found for name in some]
    sources = np.repeat([KEYWORD, SUBJECT, SETTING], [len(some) for some, _ in found])
    first: dict[frozenset[str], int] = {}
    kept = [at for at, name in enumerate(names) if not set() < _stems(name) <= _stems(query)]
    repeats = [
        first.setdefault(_stems(names[at]) or frozenset([names[at]]), at) != at for at in kept
    ]
    chances = np.hstack([table for _, table in found])[:, kept]
    return Words([names[at] for at in kept], sources[kept], np.array(repeats), chances, query)


def _keyword_chances(
    snapshot: Snapshot, beliefs: Beliefs | None, ids: Ids
) -> tuple[list[str], Floats]:
    """Only subjects that are given by themselves: no client, place or mere heading."""
    keywords = snapshot.store.keywords
    photos, term_ids = keywords.pairs(ids)
    chances = dict.fromkeys(zip(photos.tolist(), term_ids.tolist(), strict=True), 1.0)
    if beliefs:
        table = beliefs.table(ids)
        cells = zip(
            table.photos.tolist(), beliefs.learned.term_ids[table.columns].tolist(), strict=True
        )
        chances.update(zip(cells, table.probabilities.tolist(), strict=True))
    totals: dict[int, float] = {}
    for (_, term_id), chance in chances.items():
        totals[term_id] = totals.get(term_id, 0) + chance
    assigned = np.intersect1d(list(totals), keywords.assigned_terms())
    terms = keywords.terms(assigned.tolist()).values()
    subjects = [term for term in terms if kind_of(term, snapshot, beliefs) == "subject"]
    subjects = sorted(subjects, key=lambda term: (-totals[term.id], term.id))[:_MAX_KEYWORDS]
    rows = {photo: row for row, photo in enumerate(ids.tolist())}
    columns = {term.id: column for column, term in enumerate(subjects)}
    shown = np.zeros((len(ids), len(subjects)), np.float32)
    for (photo, term_id), chance in chances.items():
        if term_id in columns:
            shown[rows[photo], columns[term_id]] = chance
    return [term.spelling for term in subjects], shown


@lru_cache(1 << 12)
def _stems(text: str) -> frozenset[str]:
    from Stemmer import Stemmer

    words = set(re.findall(r"\w+", fold(text))) - _LITTLE_WORDS
    return frozenset(Stemmer("english").stemWords(words))


def labels(words: Words, chosen: Sequence[int], groups: Sequence[Ids]) -> list[str]:
    """Each group's word, with a second one if that holds for nearly all of it and sets it apart."""
    found: list[str] = []
    total = words.chances.sum(axis=0)
    for first, rows in zip(chosen, groups, strict=True):
        inside = words.chances[rows].mean(axis=0)
        outside = (total - inside * len(rows)) / max(len(words.chances) - len(rows), 1)
        source, name = words.sources[first], words.names[first]
        lead = (inside - outside) * (inside >= _SECOND_WORD)
        lead *= words.sources == {KEYWORD: KEYWORD, SUBJECT: SETTING}.get(source, -1)
        lead[list(chosen)] = 0
        telling = np.argsort(-lead, kind="stable")[: np.count_nonzero(lead >= _SECOND_LEAD)]
        second = [words.names[at] for at in telling if not _repeats(words.names[at], name)][:1]
        if source == KEYWORD:
            label = ", ".join(_completed([name, *second], words, inside))
        else:
            label = name if is_scenery(name) else " ".join([name, *second])
        found.append(
            name if label in found or label in map(words.names.__getitem__, chosen) else label
        )
    return found


def _completed(keywords: list[str], words: Words, inside: Floats) -> list[str]:
    """Writes "polar" as "polar bear", and "tree, palm" as "palm tree". It adds no new word."""
    said = _stems(" ".join([*keywords, words.query]))
    for column in np.flatnonzero((words.sources == SUBJECT) & (inside >= _RARE_SUBJECT)).tolist():
        stems = _stems(subject := words.names[column])
        rest = [keyword for keyword in keywords if not set() < _stems(keyword) < stems]
        if stems <= said and rest != keywords:
            return [subject, *rest]
    return keywords


def _repeats(name: str, other: str) -> bool:
    """As "palm trees" does "tree", "polarbear" does "bear", and "harbor" does "harbour"."""
    short, long = sorted((fold(name), fold(other)), key=len)
    compound = len(short) > 3 and (long.startswith(short) or long.endswith(short))
    same_spelling = SequenceMatcher(None, short, long).ratio() > _SAME_SPELLING
    return compound or same_spelling or bool(_stems(name) & _stems(other))
