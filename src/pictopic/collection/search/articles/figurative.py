"""Animals and skies that are only figures of speech: a bear market, hawks, the cloud."""

import re
from functools import cache

from pictopic.arrays import Floats, unit_rows
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.keywords import fold
from pictopic.vocabularies import everyday_vocabulary

_AFFAIRS = (
    "stock market, finance and investment, the economy, company profits, interest rates,"
    " politics and elections, government policy, a lawsuit, computer software, the internet,"
    " a sports league's results"
)
_SIGHTS = (
    "wildlife, animals, nature, landscape, weather, travel, farming, pets, horse riding, a bazaar"
)
_LEAST_CLOSENESS, _LEAST_LEAD = 0.3, 0.15
_FIGURATIVE_BRANCHES = ("animal",), ("sky and weather", "sky")


def is_about_affairs(words: WordVectors, passages: Floats) -> bool:
    """Whether a text is on business, politics or the like, and far less on things to see."""
    meaning = unit_rows(unit_rows(passages - words.neutral_word).mean(axis=0))
    affairs, sights = (
        (unit_rows(words.of_fixed_list(topics.split(", ")) - words.neutral_word) @ meaning).max()
        for topics in (_AFFAIRS, _SIGHTS)
    )
    return bool(affairs >= max(_LEAST_CLOSENESS, sights + _LEAST_LEAD))


def without_figures(text: str) -> str:
    """If the animal was meant after all, the rest of the text still speaks of it."""
    return re.sub(r"\w+ ?", lambda word: "" if _stem(word[0]) in _figures() else word[0], text)


def _stem(word: str) -> str:
    return re.sub("(?:e?s|e)$", "", fold(word).strip())


@cache
def _figures() -> frozenset[str]:
    return frozenset(
        _stem(path[-1].split()[-1])
        for path, _, _ in everyday_vocabulary()
        if any(path[: len(branch)] == branch for branch in _FIGURATIVE_BRANCHES)
    )
