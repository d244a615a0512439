"""The noun phrases that stand whole in a cluster's texts, and how well each reads as a label."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pictopic.snippets.batch import Batch
from pictopic.snippets.phrases import MAX_LABEL_CHARACTERS, Key, Phrases, usual_form
from pictopic.text.grammar import Grammar, is_whole

_LEAST_WHOLE = 0.25  # of a phrase's uses
_LEAST_SHARE = 0.1  # of the cluster's texts, if any phrase is in that many
_FRAGMENT = 0.6  # a phrase is a fragment if a longer one accounts for this share of its texts
_DEFINES = re.compile(r"(?:\b(?:is|was|are) (?:an?|the)|, an?)(?: \w+)?$| \($")


class NounPhrase(NamedTuple):
    """`stems` leave out the query's. `texts` is the number of the cluster's that hold it."""

    key: Key
    text: str
    stems: frozenset[str]
    texts: int
    quality: float


@dataclass
class _Uses:
    texts: set[int] = field(default_factory=set)
    written: Counter[str] = field(default_factory=Counter)
    tags: str = ""
    whole: int = 0
    defines: bool = False  # as in "Aida is an opera" or "Cube (film)"


class NounPhrases:
    def __init__(self, batch: Batch, phrases: Phrases) -> None:
        self._batch, self._phrases, self._grammar = batch, phrases, Grammar(batch.analyzer)

    def of(self, members: Sequence[int]) -> list[NounPhrase]:
        usable = {
            key: uses
            for key, uses in self._uses(members).items()
            if uses.whole >= _LEAST_WHOLE * uses.written.total()
            # In one text alone, "of" or "on" may well tie the second half to something else.
            and (len(uses.texts) > 1 or "L" not in uses.tags or len(members) == 1)
            and self._phrases.telling(key)
        }
        longer: dict[Key, int] = defaultdict(int)
        for key, uses in usable.items():
            if len(uses.texts) > 1 and not self._has_web_word(key):
                for joint in range(1, len(key)):
                    for part in (key[:joint], key[joint:]):
                        longer[part] = max(longer[part], len(uses.texts))
        common = [key for key in usable if len(usable[key].texts) >= _LEAST_SHARE * len(members)]
        found = (self._phrase(k, usable[k], longer[k], len(members)) for k in common or usable)
        return [phrase for phrase in found if len(phrase.text) <= MAX_LABEL_CHARACTERS]

    def _uses(self, members: Sequence[int]) -> dict[Key, _Uses]:
        found: dict[Key, _Uses] = defaultdict(_Uses)
        for member in members:
            tokens = self._batch.tokens[member]
            tags = self._grammar.tags(tokens)
            for key, start in self._phrases.of_text[member]:
                if self._grammar.is_noun_phrase(tags[start : (end := start + len(key))]):
                    uses = found[key]
                    uses.texts.add(member)
                    uses.written[" ".join(tokens[start:end])] += 1
                    uses.tags = tags[start:end]
                    if is_whole(tags, start, end):
                        uses.whole += 1
                        before = " ".join(tokens[max(start - 3, 0) : start])
                        uses.defines |= bool(_DEFINES.search(before))
        return found

    def _phrase(self, key: Key, uses: _Uses, in_longer: int, size: int) -> NounPhrase:
        batch, text, texts = self._batch, usual_form(uses.written), len(uses.texts)
        # A broad subject is not named by a place or person that some of its texts mention.
        stray_name = "P" in uses.tags and 3 * texts < size and not batch.query_stems
        one_syllable = batch.analyzer.language == "vi" and " " not in text  # has many meanings
        quality = (
            (uses.whole / uses.written.total()) ** 0.15
            * texts**0.2
            * (1.25 if uses.defines else 1)
            * (0.6 if in_longer >= _FRAGMENT * texts else 1)
            * (0.8 ** max(len(key) - 2, 0) if texts == 1 < size else 1)
            * (0.6 if self._has_web_word(key) else 1)
            * (0.6 if stray_name else 1)
            * (0.5 if one_syllable else 1)
        )
        stems = frozenset(self._phrases.stems(key) - batch.query_stems)
        return NounPhrase(key, text, stems, texts, quality)

    def _has_web_word(self, key: Key) -> bool:
        return not self._batch.web_stems.isdisjoint(self._phrases.stems(key))
