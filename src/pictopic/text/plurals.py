"""Which terms are the plurals of others."""

from collections.abc import Sequence

from pictopic.text.languages import ENGLISH
from pictopic.text.words import Analyzer

_ENDINGS = {
    "ca": ("s", "os"),
    "da": ("r", "e", "er"),
    "de": ("n", "e", "s", "en", "er"),
    "es": ("s", "es"),
    "fr": ("s", "x"),
    "nl": ("s", "n", "en"),
    "no": ("r", "er"),
    "pt": ("s", "es"),
    "sv": ("r", "ar", "er"),
    "tr": ("lar", "ler"),
}


def singulars(terms: Sequence[str], analyzer: Analyzer) -> dict[str, str]:
    """The plurals among the terms whose singular is there too, each with that singular."""
    stem_of = dict(zip(terms, analyzer.stems(terms), strict=True))
    if analyzer.language == ENGLISH:
        import inflect

        english = inflect.engine()
        guesses = ((term, english.singular_noun(term)) for term in terms if term.isalpha())
        # inflect takes any word for a plural, and would make "los" of "loss".
        return {
            term: one
            for term, one in guesses
            if one and one != term and one in stem_of and english.plural_noun(one) == term
        }
    return {
        term: one
        for term in terms
        for ending in reversed(_ENDINGS.get(analyzer.language, ()))
        if (one := term.removesuffix(ending)) != term and stem_of.get(one) == stem_of[term]
    }
