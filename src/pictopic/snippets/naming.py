"""The default labels: one or two whole noun phrases that hold a cluster's telling words.

Each word gets the chance that a description of the cluster would use it. A label's merit is then
its expected overlap with such a description, discounted for what makes a phrase read badly.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from pictopic.arrays import unit_rows
from pictopic.snippets.batch import Batch
from pictopic.snippets.noun_phrases import NounPhrase, NounPhrases
from pictopic.snippets.phrases import MAX_LABEL_CHARACTERS, Key, Phrases

# After a logistic regression on AMBIENT's development queries, for the features in `_chances`.
_WORD_WEIGHTS, _WORD_BIAS = np.array([1.0, 1.1, 0.2, 4.0, -2.6]), -3.6
_WEIGHED_WORDS, _OTHER_WORD_CHANCE = 20, 0.01
_CENTRAL_SHARPNESS = 5
_DESCRIPTION_WORDS = 4
_PAIRED_AMONG, _PAIR_WORDS, _PAIR_DISCOUNT = 15, 6, 0.92


class Names(NamedTuple):
    """Phrases and pairs of phrases, best first; and how each phrase is written."""

    options: list[tuple[Key, ...]]
    spellings: dict[Key, str]


class Namer:
    def __init__(self, batch: Batch, phrases: Phrases) -> None:
        self._batch, self._noun_phrases = batch, NounPhrases(batch, phrases)
        self._stems = [
            list(dict.fromkeys(stem for token in tokens for stem in batch.stems_of[token]))
            for tokens in batch.tokens
        ]
        self._spread = Counter(stem for stems in self._stems for stem in stems)
        self._centre = batch.vectors.mean(axis=0)

    def names(self, members: Sequence[int]) -> Names:
        chances = self._chances(members)

        def merit(parts: Sequence[NounPhrase]) -> float:
            stems = [stem for part in parts for stem in part.stems]
            shared = math.fsum(chances.get(stem, _OTHER_WORD_CHANCE) for stem in stems)
            quality = math.prod(part.quality for part in parts) ** (1 / len(parts))
            discount = _PAIR_DISCOUNT ** (len(parts) - 1)
            return shared / (len(stems) + _DESCRIPTION_WORDS) * quality * discount

        # A tie goes to the longer phrase, and in a pair that comes first: "King Arthur, sword".
        found = sorted(self._noun_phrases.of(members), key=lambda phrase: -len(phrase.key))
        singles = sorted(zip(found), key=merit, reverse=True)
        repeated = [phrase for (phrase,) in singles if phrase.texts > 1][:_PAIRED_AMONG]
        repeated.sort(key=lambda phrase: -len(phrase.key))
        pairs = (pair for pair in combinations(repeated, 2) if _go_together(*pair))
        spellings, options = {phrase.key: phrase.text for phrase in found}, []
        for parts in sorted([*singles, *pairs], key=merit, reverse=True):
            keys = tuple(part.key for part in parts)
            joined = (sum(keys, ()), sum(reversed(keys), ()))  # "dog breed", not "dog, breed"
            options.append(next(((key,) for key in joined if key in spellings), keys))
        return Names(options, spellings)

    def _chances(self, members: Sequence[int]) -> dict[str, float]:
        """By a stem's texts, their share with the central ones counting more, and its meaning."""
        batch = self._batch
        centre = unit_rows(batch.vectors[members].sum(axis=0))
        centrality = np.exp(_CENTRAL_SHARPNESS * batch.vectors[members] @ centre)
        texts: Counter[str] = Counter()
        share: dict[str, float] = defaultdict(float)
        for member, weight in zip(members, (centrality / centrality.sum()).tolist(), strict=True):
            for stem in self._stems[member]:
                if stem not in batch.query_stems:
                    texts[stem] += 1
                    share[stem] += weight
        own = {stem: texts[stem] / self._spread[stem] for stem in texts}
        stems = sorted(texts, key=lambda stem: -share[stem] * own[stem] ** 0.5)[:_WEIGHED_WORDS]
        if not stems:
            return {}
        terms = Counter(term for member in members for term in batch.terms[member])
        rarest_first = [term for term, _ in reversed(terms.most_common())]
        usual = dict(zip(batch.analyzer.stems(rarest_first), rarest_first, strict=True))
        meanings = batch.meanings([usual[stem] for stem in stems])
        features = np.column_stack(
            [
                np.log([(texts[stem], 0.05 + share[stem], own[stem]) for stem in stems]),
                meanings @ unit_rows(centre - self._centre / 2),
                [stem in batch.web_stems for stem in stems],
            ]
        )
        return dict(zip(stems, expit(features @ _WORD_WEIGHTS + _WORD_BIAS).tolist(), strict=True))


def _go_together(first: NounPhrase, second: NounPhrase) -> bool:
    """They are short enough, and neither repeats a word of the other, as "news" in "newspaper"."""
    return (
        len(first.key + second.key) <= _PAIR_WORDS
        and len(f"{first.text}, {second.text}") <= MAX_LABEL_CHARACTERS
        and not any(a.startswith(b) or b.startswith(a) for a in first.key for b in second.key)
        and first.stems.isdisjoint(second.stems)
    )
