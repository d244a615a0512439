"""One spelling for text that looks the same."""

import html
import re
import unicodedata

# Trade marks go too, since NFKC would turn "Java™" into "JavaTM".
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff™®]"
)
_LOOKALIKES = {"’": "'", "ʼ": "'", "‐": "-", "\r\n": "\n", "\r": "\n"}

_ESCAPE_DEPTH = 3  # feeds often escape what was escaped already
_ENTITY = re.compile(r"&#?\w{1,32};")
_SCRIPT = re.compile(r"<(script|style)\b[^<>]*>[^<]*", re.IGNORECASE)
_ATTRIBUTES = r"(?:\s*/?|\s[^<>=]*=[^<>]*)>"
_INLINE_TAG = re.compile(r"</?(?:b|i|u|em|strong|mark|span|wbr)" + _ATTRIBUTES, re.IGNORECASE)
_TAG = re.compile(r"<!--[^<>]*-->|</?[a-zA-Z][\w:]*" + _ATTRIBUTES)

# Vietnamese writes both "hoà" and "hòa". The second is kept.
_TONE_ON_LAST_VOWEL = re.compile(r"(?:o[àáảãạèéẻẽẹ]|(?<!q)u[ỳýỷỹỵ])\b")


def normalise(text: str) -> str:
    """NFKC, without invisible characters, and with plain apostrophes and line ends."""
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    for lookalike, plain in _LOOKALIKES.items():
        text = text.replace(lookalike, plain)
    return text


def strip_markup(text: str) -> str:
    """A snippet without its HTML tags and entities. Text such as "a < b" stays."""
    for _ in range(_ESCAPE_DEPTH):
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return _TAG.sub(" ", _INLINE_TAG.sub("", _SCRIPT.sub(" ", text)))


def fold(word: str, language: str) -> str:
    """The form under which the spellings of a normalised word are counted together."""
    word = word.lower()
    if language == "vi":
        return _TONE_ON_LAST_VOWEL.sub(_move_tone, word.replace("ð", "đ"))
    return word


def _move_tone(vowels: re.Match[str]) -> str:
    first, second, tone = list(unicodedata.normalize("NFD", vowels[0]))
    return unicodedata.normalize("NFC", first + tone + second)
