"""What tells a reader what a topic is about: its name, and its typical documents."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pictopic.arrays import best_first

TYPICAL_DOCUMENTS = 5
USUAL_WEIGHT = 0.6  # Sievert and Shirley's best for relevance

_NAME_CANDIDATES, _NAME_PARTS = 8, 3
_BOUND = 0.4  # the share of a word's collocations that one pair must have, to be a name
_STEM_LETTERS = 4
_FEW_WORDS = 10  # a document's mixture counts for half at this length


class Example(NamedTuple):
    """The opening of a training document, and the topic's part of it."""

    text: str
    weight: float


def relevance(chances: NDArray[Any], overall: NDArray[Any], weight: float) -> NDArray[Any]:
    """Of each word to a topic: by probability alone at a weight of 1, by its lift alone at 0."""
    return np.log(chances + 1e-12) - (1 - weight) * np.log(overall + 1e-9)


def names(
    chances: NDArray[Any],
    shares: NDArray[Any],
    vocabulary: Sequence[str],
    collocations: Mapping[tuple[str, str], float],
) -> list[str]:
    """Each topic's most relevant words, with those that belong together joined."""
    in_pairs: Counter[str] = Counter()
    for pair, t_score in collocations.items():
        for word in pair:
            in_pairs[word] += round(t_score**2)  # about the pair's count
    bound = {
        pair
        for pair, t_score in collocations.items()
        if t_score**2 >= _BOUND * min(in_pairs[pair[0]], in_pairs[pair[1]])
    }
    overall, found = shares @ chances, []
    for row in chances:
        top = best_first(relevance(row, overall, USUAL_WEIGHT), row > 0, _NAME_CANDIDATES)
        parts = list(_phrases([vocabulary[column] for column in top], bound))
        found.append(", ".join(parts[:_NAME_PARTS]))
    return found


def _phrases(words: list[str], bound: set[tuple[str, str]]) -> Iterator[str]:
    while words:
        word = words.pop(0)
        pairs = (pair for other in words for pair in [(word, other), (other, word)])
        phrase = next((pair for pair in pairs if pair in bound), (word,))
        repeats = tuple(part for part in phrase if len(part) >= _STEM_LETTERS)  # india, indian
        words = [w for w in words if w not in phrase and not w.startswith(repeats)]
        yield " ".join(phrase)


def typical_documents(
    mixtures: NDArray[Any], lengths: NDArray[Any], openings: Sequence[str]
) -> list[list[Example]]:
    """For each topic, the documents that are most about it. A few words are weak evidence."""
    trust, found = lengths / (lengths + _FEW_WORDS), []
    for weights in mixtures.T:
        rows = best_first(weights * trust, weights > weights.mean(), 4 * TYPICAL_DOCUMENTS)
        distinct = {openings[row]: round(float(weights[row]), 3) for row in rows}
        found.append([Example(*each) for each in distinct.items()][:TYPICAL_DOCUMENTS])
    return found
