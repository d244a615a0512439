"""What a name or a synonym stands for."""

from collections.abc import Callable

from pictopic.errors import AmbiguousKeyword
from pictopic.keywords import Keyword, fold, fold_path, make_keyword, path_text
from pictopic.store import Store
from pictopic.store.terms import Term

_MAX_SYNONYM_WORDS = 4


def vocabulary_path(store: Store, text: str) -> Keyword | None:
    """The term of the controlled vocabulary that a text means. Raises if that is unclear."""
    whole = fold_path(make_keyword(text.split("|")))
    paths = [entry.path for entry in store.vocabularies.named(text) if not entry.is_heading]
    paths = [path for path in paths if whole[1:] and fold_path(path) == whole] or paths
    if len(paths) > 1 and fold_path(paths[0])[-1] == whole[-1]:
        raise AmbiguousKeyword(text, sorted(map(path_text, paths)))
    return paths[0] if len(paths) == 1 else None  # a shared synonym means none of its terms


def synonymous_terms(store: Store, text: str) -> list[Term]:
    """The keywords in use that are other names for a text."""
    vocabularies = store.vocabularies
    found: dict[int, Term] = {}
    for entry in vocabularies.named(text, controlled_only=False):
        terms = [store.keywords.term_at(entry.path)]
        for name in entry.path[-1], *entry.synonyms:
            # An order of birds is a synonym of each of its families, and stands for none alone.
            if (flat := store.keywords.term_at((name,))) and (
                len(vocabularies.named(name, controlled_only=False)) == 1
            ):
                terms.append(flat)
        found |= {term.id: term for term in terms if term}
    return list(found.values())


def with_preferred_names(store: Store, text: str, is_plain: Callable[[str], bool]) -> str:
    """For the text model, which knows "polar bear" better than "Ursus maritimus".

    A synonym made of words for which `is_plain` holds is left, since it may mean something else.
    """
    words, start = text.split(), 0
    while start < len(words):
        for end in range(min(start + _MAX_SYNONYM_WORDS, len(words)), start, -1):
            typed = " ".join(words[start:end])
            if entries := store.vocabularies.named(typed, controlled_only=False):
                name = entries[0].path[-1]
                is_synonym = len(entries) == 1 and fold(name) != fold(typed)
                if is_synonym and not (entries[0].is_heading or all(map(is_plain, typed.split()))):
                    words[start:end], end = [name], start + 1
                break
        start = end
    return " ".join(words)
