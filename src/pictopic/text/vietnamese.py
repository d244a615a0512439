"""Vietnamese puts spaces between syllables. pyvi's conditional random field finds the words.

pyvi's tagger builds a dictionary of features for every syllable of a text. Here each distinct
syllable is weighed once, and the labels are the same.
"""

import re
import warnings
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

_BEGINS, _CONTINUES = "B_W", "I_W"
_WEIGHT = re.compile(r"^  \(\d\) (.*?) --> (\w+): (\S+)$", re.MULTILINE | re.DOTALL)
_REMEMBERED_SYLLABLES = 1 << 16


def join_syllables(tokens: Sequence[str]) -> list[str]:
    """["điện", "thoại", "mới"] gives ["điện thoại", "mới"]. No syllable is respelled."""
    words = list(tokens[:1])
    for previous, token, continues in zip(
        tokens, tokens[1:], continuations(tokens)[1:], strict=False
    ):
        if continues and _can_join(previous, token):
            words[-1] += " " + token
        else:
            words.append(token)
    return words


def continuations(tokens: Sequence[str]) -> list[bool]:
    """For each token, whether the likeliest labelling has it continue a word."""
    return _field().decode(tokens) if tokens else []


def _can_join(first: str, second: str) -> bool:
    starts_name = second[0].isupper() and not first[0].isupper()
    return first.isalpha() and second.isalpha() and not starts_name


class _Field:
    """There are two labels, so a score is one number: the lead of continuing over beginning."""

    def __init__(self) -> None:
        with warnings.catch_warnings(action="ignore"):  # about its regular expressions and its age
            from pyvi.ViTokenizer import ViTokenizer

        with TemporaryDirectory() as folder:  # the tagger's own parser fails on a line break
            dump = Path(folder, "weights")
            ViTokenizer.model.tagger_.dump(str(dump))
            entries = _WEIGHT.findall(dump.read_bytes().decode())
        self._weights = {(feature, label): float(weight) for feature, label, weight in entries}
        self._pairs, self._triples = ViTokenizer.bi_grams, ViTokenizer.tri_grams
        self._syllable = lru_cache(_REMEMBERED_SYLLABLES)(self._weigh)

    def decode(self, tokens: Sequence[str]) -> list[bool]:
        """Viterbi's algorithm. `leads[i]` is the lead among the best paths that end at token i."""
        (begin_begin, begin_continue), (continue_begin, continue_continue) = (
            [self._weights[first, second] for second in (_BEGINS, _CONTINUES)]
            for first in (_BEGINS, _CONTINUES)
        )
        # The lead that a token needs to continue a word, if the next one begins or continues one.
        needed = begin_begin - continue_begin, begin_continue - continue_continue
        leads = self._evidence(tokens)
        for i in range(1, len(leads)):
            lead = leads[i - 1]
            leads[i] += lead + continue_continue if lead > needed[True] else begin_continue
            leads[i] -= lead + continue_begin if lead > needed[False] else begin_begin
        labels = [leads.pop() > 0]
        for lead in reversed(leads):
            labels.append(lead > needed[labels[-1]])
        return labels[::-1]

    def _evidence(self, tokens: Sequence[str]) -> list[float]:
        """Each token's lead from its own features, its neighbours' and the dictionary."""
        lower, own, for_next, for_previous = zip(*map(self._syllable, tokens), strict=True)
        leads = list(map(sum, zip(own, (0, *for_next), (*for_previous[1:], 0), strict=False)))
        for span, name, known in (1, "bi_gram", self._pairs), (2, "tri_gram", self._triples):
            opens, closes = (self._lead(f"{side}{span}:word.{name}()") for side in "+-")
            runs = map(" ".join, zip(*(lower[shift:] for shift in range(span + 1)), strict=False))
            for start, run in enumerate(runs):
                if run in known:
                    leads[start] += opens
                    leads[start + span] += closes
        return leads

    def _weigh(self, token: str) -> tuple[str, float, float, float]:
        """Its lower case, and what it adds to the leads of itself, the next and the previous."""
        shapes = [shape for shape in ("isupper", "istitle", "isdigit") if getattr(token, shape)()]
        features = [f"word.lower():{token.lower()}", *(f"word.{shape}()" for shape in shapes)]
        own, for_next, for_previous = (
            sum(self._lead(place + feature) for feature in features) for place in ("", "-1:", "+1:")
        )
        return token.lower(), own + self._lead("bias"), for_next, for_previous

    def _lead(self, feature: str) -> float:
        weight = self._weights.get
        return weight((feature, _CONTINUES), 0) - weight((feature, _BEGINS), 0)


_field = cache(_Field)
