"""Pairs of keywords that probably mean the same."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Literal

import numpy as np

from pictopic.arrays import Floats, unit_rows
from pictopic.collection.state.examples import Examples
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.keywords import fold

MAX_SPELLING_PAIRS = 300
_SYNONYM, _MISSPELT, _LOOK_ALIKE = 0.8, 0.6, 0.5  # least similarities
_EXAMPLE_PHOTOS = 60

Kind = Literal["plural", "spelling", "synonym"]


@dataclass(frozen=True)
class Merge:
    keyword: str
    into: str
    """The commoner of the two."""
    kind: Kind
    photos: int
    """How many would change."""


def _bare(name: str) -> str:
    return re.sub(r"[\s_\-'.\u0300-\u036f]", "", unicodedata.normalize("NFD", fold(name)))


def _singulars(name: str) -> set[str]:
    return {re.sub(ending, stem, name) for ending, stem in (("s$", ""), ("es$", ""), ("ies$", "y"))}


def _near_spellings(names: dict[int, str]) -> Iterator[tuple[int, int]]:
    """Pairs that dropping a letter from either or both makes equal, and plurals."""
    groups = defaultdict(set)
    for term, name in names.items():
        bare = _bare(name)
        shortened = (
            {bare[:at] + bare[at + 1 :] for at in range(len(bare))} if 4 < len(bare) < 40 else set()
        )
        for key in {bare} | _singulars(bare) | shortened:
            groups[key].add(term)
    return (
        pair
        for group in groups.values()
        if len(group) < 10
        for pair in combinations(sorted(group), 2)
    )


def likely_merges(snapshot: Snapshot, words: WordVectors) -> list[Merge]:
    store = snapshot.store
    examples = Examples(snapshot)
    counts, leaves = examples.counts, store.keywords.assigned_terms()
    keywords = store.keywords.terms(np.intersect1d(np.flatnonzero(counts), leaves).tolist())
    # Numbers look alike to a text model, and never mean the same.
    names = {
        term.id: term.spelling for term in keywords.values() if not re.search(r"\d", term.spelling)
    }
    spelt_alike = sorted(set(_near_spellings(names)), key=lambda pair: -counts[list(pair)].sum())
    spelt_alike = spelt_alike[:MAX_SPELLING_PAIRS]
    learned = names.keys() & set(examples.vocabulary().tolist())
    terms = sorted(learned.union(*spelt_alike))
    if not terms:
        return []
    meanings = unit_rows(words.of_terms(terms) - words.neutral_word)
    similarity = meanings @ meanings.T
    row = {term: number for number, term in enumerate(terms)}
    sample = examples.photo_ids[:: len(examples.photo_ids) // 2000 + 1]
    centre = snapshot.vectors.read(sample).mean(axis=0)

    @cache
    def look(term: int) -> Floats:
        photos = np.intersect1d(store.keywords.photos_with(term), examples.photo_ids)
        some = photos[:: len(photos) // _EXAMPLE_PHOTOS + 1]
        direction: Floats = unit_rows((snapshot.vectors.read(some) - centre).sum(axis=0)[None])[0]
        return direction

    kinds: dict[tuple[int, int], Kind] = {}
    for one, other in spelt_alike:
        first, second = _bare(names[one]), _bare(names[other])
        if similarity[row[one], row[other]] >= _MISSPELT:  # "horse" is no misspelt "house"
            is_plural = first != second and (
                first in _singulars(second) or second in _singulars(first)
            )
            if (
                is_plural
                or first == second
                or max(counts[[one, other]]) >= 3 * min(counts[[one, other]])
            ):
                kinds[one, other] = "plural" if is_plural else "spelling"
    for first_row, second_row in np.argwhere(np.triu(similarity, 1) >= _SYNONYM).tolist():
        one, other = terms[first_row], terms[second_row]
        if look(one) @ look(other) >= _LOOK_ALIKE:
            kinds.setdefault((one, other), "synonym")
    merges = []
    for pair, kind in kinds.items():
        rarer, commoner = (keywords[term] for term in sorted(pair, key=counts.__getitem__))
        # Namesakes in two branches were set apart on purpose. A flat one may have lost its parents.
        if fold(rarer.spelling) != fold(commoner.spelling) or (
            1 in (len(rarer.path), len(commoner.path))
            and look(rarer.id) @ look(commoner.id) >= _LOOK_ALIKE
        ):
            merges.append(Merge(rarer.label, commoner.label, kind, int(counts[rarer.id])))
    return sorted(merges, key=lambda merge: (merge.kind == "synonym", -merge.photos, merge.keyword))
