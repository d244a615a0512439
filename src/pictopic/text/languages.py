"""Which language texts are in, and its words that carry no topic."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pictopic.errors import PictopicError
from pictopic.text.cleaning import fold, normalise

ENGLISH = "en"

_SAMPLED_TEXTS = 40
_SAMPLED_CHARACTERS = 8000
_DOUBT = 15.0  # log-likelihood. A few English words often look a little more like another language


def detect_language(texts: Sequence[str]) -> str:
    """The ISO 639 code of the texts' main language; English where there is too little to tell."""
    import py3langid

    chosen = texts[:: len(texts) // _SAMPLED_TEXTS + 1]
    sample = normalise(" ".join(text[: _SAMPLED_CHARACTERS // len(chosen)] for text in chosen))
    if not any(map(str.isalpha, sample)):
        return ENGLISH
    # Three-letter codes are mostly dialects, which have no stop words or stemmer of their own.
    ranked: list[tuple[str, float]] = py3langid.rank(sample.lower())
    scores = {code: score for code, score in ranked if len(code) == 2}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] - scores[ENGLISH] > _DOUBT else ENGLISH


def language_code(name: str) -> str:
    """The bare code of a name such as "EN" or "en-GB"."""
    code = name.lower().replace("_", "-").partition("-")[0]
    if not (code.isascii() and code.isalpha() and len(code) in (2, 3)):
        raise PictopicError(f"{name!r} is not a language code such as en, vi or de")
    return code


@cache
def stop_words(language: str) -> frozenset[str]:
    """Folded function words; none for a language that has no list."""
    # The public lists for English and Vietnamese would also drop "computer" and "ngôi nhà".
    own = Path(__file__).with_name(f"stop_words_{language}.txt")
    if own.exists():
        words = own.read_text("utf-8").split()
    else:
        import stopwordsiso

        words = list(stopwordsiso.stopwords(language))
    return frozenset(fold(normalise(word), language).replace("_", " ") for word in words)
