"""Vietnamese puts spaces between syllables. A conditional random field finds the words."""

import threading
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

_CONTINUES_WORD = "I_W"
_SYLLABLES_AT_ONCE = 5000
_tagger_in_use = threading.Lock()


@cache
def _segmenter() -> Any:
    with warnings.catch_warnings(action="ignore"):  # about its regular expressions and its age
        from pyvi.ViTokenizer import ViTokenizer

    return ViTokenizer


def join_syllables(tokens: Sequence[str]) -> list[str]:
    """["điện", "thoại", "mới"] gives ["điện thoại", "mới"]. No syllable is respelled."""
    segmenter = _segmenter()
    words: list[str] = []
    for start in range(0, len(tokens), _SYLLABLES_AT_ONCE):
        part = tokens[start : start + _SYLLABLES_AT_ONCE]
        with _tagger_in_use:
            labels = segmenter.model.predict_single(segmenter.sent2features(part, False))
        for previous, token, label in zip(["", *part], part, labels, strict=False):
            if label == _CONTINUES_WORD and _can_join(previous, token):
                words[-1] += " " + token
            else:
                words.append(token)
    return words


def _can_join(first: str, second: str) -> bool:
    starts_name = second[0].isupper() and not first[:1].isupper()
    return first.isalpha() and second.isalpha() and not starts_name
