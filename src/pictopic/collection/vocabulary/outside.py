"""The keywords that are not in the controlled vocabulary, and the term that each should become."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pictopic.arrays import blocks, unit_rows
from pictopic.collection.vocabulary.vectors import TermVectors
from pictopic.errors import PictopicError
from pictopic.keywords import Keyword, fold, fold_path, path_text, with_parents
from pictopic.store import Store
from pictopic.vocabularies.entries import Entry

Reason = Literal["name", "synonym", "spelling", "meaning"]

_SPELT_ALIKE = 0.75  # one less the share of letters that differ
_RELATED, _SAME = 0.6, 0.8  # least similarities in meaning
_MARGIN = 0.1
_MOST_COMPARED = 2000  # the commonest keywords; each costs a call of the text model


@dataclass(frozen=True)
class OutsideKeyword:
    keyword: str
    """Its path, with `|`."""
    levels: Keyword
    photos: int
    into: str | None
    """The path of the term that it should become, if there is one."""
    reason: Reason | None
    sure: bool
    """Whether the vocabulary itself says so. The others are guesses."""


class Match(NamedTuple):
    term: Keyword
    reason: Reason
    sure: bool


class Names:
    """Finds terms by their names and synonyms."""

    def __init__(self, tree: Sequence[Entry]) -> None:
        self._entries = {fold_path(entry.path): entry for entry in tree}
        self.terms: dict[str, list[Keyword]] = defaultdict(list)
        for entry in tree:
            for name in () if entry.is_heading else (entry.path[-1], *entry.synonyms):
                self.terms[fold(name)].append(entry.path)

    def has(self, keyword: Keyword) -> bool:
        return fold_path(keyword) in self._entries

    def match(self, keyword: Keyword) -> Match | None:
        """`People|Robin` is not surely `Birds|Robin`: its parents must fit the term's."""
        *parents, name = fold_path(keyword)
        if not (terms := self.terms.get(name)):
            return None
        named = [term for term in terms if fold(term[-1]) == name]
        fitting = [term for term in named or terms if set(parents) <= self._names_above(term)]
        best = (fitting or named or terms)[0]
        return Match(best, "name" if named else "synonym", len(fitting) == 1)

    def _names_above(self, term: Keyword) -> set[str]:
        above = (self._entries[path] for path in with_parents([term[:-1]]))
        return {fold(name) for entry in above for name in (entry.path[-1], *entry.synonyms)}


def outside_keywords(store: Store, vectors: TermVectors | None) -> list[OutsideKeyword]:
    """The sure ones first, then the guesses. Without `vectors`, only names are compared."""
    if not (tree := store.vocabularies.entries()):
        raise PictopicError(
            "there is no vocabulary; give one with: pictopic index --vocabulary FILE"
        )
    names = Names(tree)
    counts = {path: count for path, count in store.keywords.in_use().items() if not names.has(path)}
    matches = {keyword: names.match(keyword) for keyword in counts}
    if vectors:
        unmatched = [keyword for keyword, match in matches.items() if not match]
        matches |= _guesses(unmatched[:_MOST_COMPARED], tree, names, vectors)
    found = [
        OutsideKeyword(
            "|".join(keyword),
            keyword,
            counts[keyword],
            *(("|".join(match.term), match.reason, match.sure) if match else (None, None, False)),
        )
        for keyword, match in matches.items()
    ]
    return sorted(found, key=lambda each: (not each.sure, not each.into))


def _guesses(
    keywords: Iterable[Keyword], tree: Sequence[Entry], names: Names, vectors: TermVectors
) -> dict[Keyword, Match | None]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extractOne

    # Numbers look alike to a text model, and never mean the same.
    keywords = [each for each in keywords if not any(map(str.isdigit, each[-1]))]
    terms = [entry.path for entry in tree if not entry.is_heading]
    if not (keywords and terms):
        return {}
    neutral = vectors.general.mean(axis=0)
    own, theirs = (
        unit_rows(vectors.of([path[-1] for path in paths]) - neutral) for paths in (keywords, terms)
    )
    column, spellings = {term: at for at, term in enumerate(terms)}, list(names.terms)
    guesses: dict[Keyword, Match | None] = {}
    for rows in blocks(len(keywords), len(terms)):
        for keyword, similarity in zip(keywords[rows], own[rows] @ theirs.T, strict=True):
            near = extractOne(
                fold(keyword[-1]),
                spellings,
                scorer=OSA.normalized_similarity,
                score_cutoff=_SPELT_ALIKE,
            )
            # "horse" is no misspelt "house".
            least = max(_RELATED, similarity.max() - _MARGIN)
            if near and similarity[column[term := names.terms[near[0]][0]]] >= least:
                guesses[keyword] = Match(term, "spelling", False)
            elif similarity.max() >= _SAME:
                guesses[keyword] = Match(terms[similarity.argmax()], "meaning", False)
    return guesses


def merges_of(outside: Iterable[OutsideKeyword]) -> dict[str, str]:
    """In the form that fits one keyword each."""
    return {
        path_text(each.levels): path_text(tuple(each.into.split("|")))
        for each in outside
        if each.into
    }
