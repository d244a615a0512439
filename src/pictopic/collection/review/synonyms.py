"""Pairs of keywords that probably mean the same."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from pictopic.collection.review.comparison import Comparison
from pictopic.collection.review.spellings import bare, is_english, is_plural_of, near_spellings
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.examples import term_counts, vocabulary
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.keywords import fold, fold_path, path_text
from pictopic.store.terms import Term

MAX_SPELLING_PAIRS = 300
_VARIANT, _SYNONYM, _TRANSLATION, _MISSPELT = 0.78, 0.72, 0.62, 0.5  # the least sameness

Kind = Literal["plural", "spelling", "synonym"]


@dataclass(frozen=True)
class Merge:
    keyword: str
    """Its whole path, as is `into`."""
    into: str
    """The one that is spelled right, or else the commoner."""
    kind: Kind
    photos: int
    """How many would change."""


class _Pair(NamedTuple):
    dropped: Term
    kept: Term
    kind: Kind


def likely_merges(snapshot: Snapshot, words: WordVectors, beliefs: Beliefs) -> list[Merge]:
    store, counts = snapshot.store, term_counts(snapshot)
    used = np.intersect1d(np.flatnonzero(counts), store.keywords.assigned_terms())
    # Numbers look alike to a text model, and never mean the same.
    terms = {
        term.id: term
        for term in store.keywords.terms(used.tolist()).values()
        if not re.search(r"\d", term.spelling)
    }
    near = set(near_spellings({term.id: term.spelling for term in terms.values()}))
    spelt_alike = sorted(near, key=lambda pair: (-counts[list(pair)].sum(), pair))
    spelt_alike = spelt_alike[:MAX_SPELLING_PAIRS]
    compared = sorted((terms.keys() & set(vocabulary(snapshot).tolist())).union(*spelt_alike))
    if not compared:
        return []
    compare = Comparison(snapshot, words, compared)

    def rarer_first(pairs: Iterable[tuple[int, int]]) -> Iterator[tuple[Term, Term]]:
        for one, other in pairs:
            yield (
                (terms[other], terms[one])
                if counts[other] < counts[one]
                else (terms[one], terms[other])
            )

    pairs = [
        pair
        for rarer, commoner in rarer_first(spelt_alike)
        if (pair := _by_spelling(rarer, commoner, counts[commoner.id] / counts[rarer.id], compare))
    ]
    misspelt = {pair.dropped for pair in pairs if pair.kind == "spelling"}
    found = {frozenset(pair[:2]) for pair in pairs}
    pairs += [
        pair
        for pair in _by_meaning(
            rarer_first(compare.close_in_meaning(_TRANSLATION)), compare, beliefs
        )
        if pair.dropped not in misspelt and frozenset(pair[:2]) not in found
    ]
    dismissed = store.dismissed_merges.all()
    merges = [
        Merge(_whole_path(dropped), _whole_path(kept), kind, int(counts[dropped.id]))
        for dropped, kept, kind in pairs
        if kept not in misspelt
        and frozenset((fold_path(dropped.path), fold_path(kept.path))) not in dismissed
        and _may_merge(dropped, kept, compare)
    ]
    return sorted(merges, key=lambda merge: (merge.kind == "synonym", -merge.photos, merge.keyword))


def _by_spelling(rarer: Term, commoner: Term, ratio: float, compare: Comparison) -> _Pair | None:
    """For names that are spelled alike, of which one has `ratio` times the photos of the other."""
    first, second = rarer.spelling, commoner.spelling
    if compare.closeness(rarer.id, commoner.id) < _MISSPELT:
        return None
    if bare(first) == bare(second):
        return _Pair(rarer, commoner, "spelling")
    if is_english(first) and not is_english(second):
        return _Pair(commoner, rarer, "spelling")
    if is_plural_of(first, second) or is_plural_of(second, first):
        return _Pair(rarer, commoner, "plural")
    # "horse" is no misspelt "house", but "color" is "colour".
    is_slip = not is_english(first) and (is_english(second) or ratio >= 3)
    if is_slip or compare.sameness(rarer.id, commoner.id) >= _VARIANT:
        return _Pair(rarer, commoner, "spelling")
    return None


def _by_meaning(
    pairs: Iterable[tuple[Term, Term]], compare: Comparison, beliefs: Beliefs
) -> Iterator[_Pair]:
    """A word of another language has one translation; its other neighbours are only related."""
    english = cache(is_english)
    translated: set[Term] = set()
    for one, other in sorted(pairs, key=lambda pair: -compare.closeness(pair[0].id, pair[1].id)):
        foreign = [term for term in (one, other) if not english(term.spelling)]
        is_translation = len(foreign) == 1 and foreign[0] not in translated
        translated.update(foreign if is_translation else ())
        sameness = compare.sameness(one.id, other.id)
        if sameness < (_TRANSLATION if is_translation else _SYNONYM):
            continue
        # Two places or people, or a part and its whole, are close without being the same.
        is_suspect = beliefs.kind(one) != "subject" or beliefs.kind(other) != "subject"
        is_suspect |= not is_translation and compare.is_part_of(one.id, other.id)
        if (sameness >= _VARIANT or not is_suspect) and compare.look_alike(one.id, other.id):
            yield _Pair(one, other, "synonym")


def _whole_path(term: Term) -> str:
    return path_text(term.path) if len(term.path) > 1 else term.label


def _may_merge(one: Term, other: Term, compare: Comparison) -> bool:
    """As far as their places in the tree go."""
    shorter, longer = sorted((fold_path(one.path), fold_path(other.path)), key=len)
    if longer[: len(shorter)] == shorter:
        return False
    if shorter[:-1] == longer[:-1]:
        return True
    # Namesakes in two branches were set apart on purpose. A flat one may have lost its parents.
    if fold(one.spelling) == fold(other.spelling):
        return len(shorter) == 1 and compare.look_alike(one.id, other.id)
    return len(shorter) == 1 or compare.look_alike(one.id, other.id)
