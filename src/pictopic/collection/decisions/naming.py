"""Which keyword a command means. A name that fits several raises `AmbiguousKeyword`."""

from collections.abc import Sequence
from statistics import mode

from pictopic.collection.vocabulary.naming import vocabulary_path
from pictopic.errors import PictopicError
from pictopic.keywords import (
    MAX_KEYWORD_CHARACTERS,
    UNPRINTABLE,
    Keyword,
    fold,
    fold_path,
    make_keyword,
)
from pictopic.store import Store
from pictopic.store.terms import Term, only_one


def to_add(store: Store, keyword: str | Keyword) -> Keyword:
    """In the spelling that is in use, as far as the keyword or its parents are.

    A name or synonym in the controlled vocabulary stands for its term.
    """
    path = _parsed(keyword)
    if isinstance(keyword, str) and "|" not in keyword:
        term = store.keywords.one_term(keyword)
        if term and len(term.path) > 1:
            return term.path
    if isinstance(keyword, str):
        path = vocabulary_path(store, keyword) or path
    return _as_spelled(store, path)


def to_remove(store: Store, keyword: str | Keyword) -> Keyword:
    """It need not be in use: a suggested word can be rejected too."""
    path = _parsed(keyword)
    if not isinstance(keyword, str):
        return path
    terms = store.keywords.terms_named(keyword)
    if len(terms) > 1 and "|" not in keyword:  # a mere heading is on no photo to be removed
        assigned = store.keywords.assigned_terms()
        terms = [term for term in terms if term.id in assigned] or terms
    term = only_one(keyword, terms)
    return term.path if term else vocabulary_path(store, keyword) or path


def in_use(store: Store, text: str, other_than: Keyword = ()) -> Term:
    """`other_than` is meant only if nothing else fits."""
    _parsed(text)
    terms = store.keywords.terms_named(text)
    if "|" not in text:
        terms = [term for term in terms if fold_path(term.path) != fold_path(other_than)] or terms
    if term := only_one(text, terms):
        return term
    raise PictopicError(f'no photo has the keyword "{text}"')


def current_name(store: Store, text: str) -> str:
    if store.keywords.terms_named(text):
        return text
    replay = store.decisions.replay()
    for former in store.keywords.terms_named(text, unused=True):
        if term := store.keywords.term_at(replay.after_merges(former.path, (0, 0))):
            return term.label
    return text


def to_merge(store: Store, names: Sequence[str], into: str) -> tuple[list[Keyword], Keyword]:
    """The branches to give up, and the keyword that takes their place."""
    if not names:
        raise PictopicError("name a keyword to merge")
    target, is_path = _parsed(into), "|" in into
    sources = [in_use(store, name, target if is_path else ()).path for name in names]
    if not is_path:
        name = target[0]
        namesakes = [source for source in sources if fold(source[-1]) == fold(name)]
        if len(set(namesakes)) == 1:  # a new spelling
            return sources, (*namesakes[0][:-1], name)
        term = store.keywords.one_term(into)
        return sources, term.path if term else (*max(sources, key=len)[:-1], name)
    if fold_path(target) in map(fold_path, sources):
        return sources, (*_as_parent(store, target[:-1]), target[-1])
    return sources, _as_spelled(store, target)


def _as_spelled(store: Store, path: Keyword) -> Keyword:
    term = store.keywords.term_at(path)
    return term.path if term else (*_as_parent(store, path[:-1]), path[-1])


def _as_parent(store: Store, path: Keyword) -> Keyword:
    """As its children spell it: "People|Anna" counts, though more photos may have "people"."""
    for depth in range(len(path), 0, -1):
        if term := store.keywords.term_at(path[:depth]):
            spellings = [child.path[:-1] for child in store.keywords.children(term.id)]
            return mode(spellings or [term.path]) + path[depth:]
    return path


def _parsed(keyword: str | Keyword) -> Keyword:
    text = keyword if isinstance(keyword, str) else "|".join(keyword)
    path = make_keyword(text.split("|") if isinstance(keyword, str) else keyword)
    if not path or len(text) > MAX_KEYWORD_CHARACTERS or UNPRINTABLE.search(text):
        raise PictopicError(
            f"a keyword is 1 to {MAX_KEYWORD_CHARACTERS} printable characters, not {text[:40]!r}"
        )
    return path
