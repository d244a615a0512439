"""Words for sets of photos: the owner's keywords, typed or inferred, then everyday subjects."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pictopic.collection.context import Context
from pictopic.collection.examples import is_bookkeeping
from pictopic.collection.methods import DEFAULT
from pictopic.collection.subjects import general_vocabulary
from pictopic.latent.graph import unit_rows
from pictopic.media.keywords import fold
from pictopic.relevance import ranking
from pictopic.relevance.ranking import Floats, Mask
from pictopic.store.database import Ids

_MAX_KEYWORDS = 1000
_GENERAL_WEIGHT = 0.5  # beside a keyword of the owner's
_GENERAL_LENIENCE = 1.0  # in points: a setting is seldom a photo's main subject
_LOOK_ALIKE = 0.3  # similarity of meanings
_TELLING = 0.06
_SECOND_WORD = 0.45  # of the first word's merit


class Words(NamedTuple):
    names: list[str]
    shown: Floats
    """Photos x words: how surely each photo shows each."""
    general: Mask
    """Those that are not the owner's."""


def words_of(context: Context, ids: Ids, vectors: Floats, query: str = "") -> Words:
    """All that could be said of these photos, apart from what the query has said."""
    own_names, own = _keywords(context, ids)
    names = own_names + general_vocabulary()
    shown = np.hstack([own, _subjects(context, ids, vectors, query)])
    asked = _stems(query)
    new = np.flatnonzero([not _stems(name) <= asked or not _stems(name) for name in names])
    return Words([names[column] for column in new], shown[:, new], new >= len(own_names))


def _keywords(context: Context, ids: Ids) -> tuple[list[str], Floats]:
    rows = {photo: row for row, photo in enumerate(ids.tolist())}
    cells: dict[str, dict[int, float]] = {}
    spellings: dict[str, str] = {}
    bookkeeping = set()

    def believe(name: str, photo: int, chance: float) -> None:
        cells.setdefault(spellings.setdefault(fold(name), name), {})[rows[photo]] = chance

    for photo, keywords in context.store.keywords.of(rows).items():
        for keyword in keywords:
            believe(keyword[-1], photo, 1.0)
            if is_bookkeeping(keyword):
                bookkeeping.add(fold(keyword[-1]))
    if beliefs := context.beliefs(context.snapshot, DEFAULT):
        table = beliefs.table(ids)
        for photo, column, chance in zip(*(field.tolist() for field in table[:3]), strict=True):
            believe(beliefs.names[column], photo, chance)
    names = [name for name in cells if fold(name) not in bookkeeping]
    names = sorted(names, key=lambda name: -sum(cells[name].values()))[:_MAX_KEYWORDS]
    shown = np.zeros((len(ids), len(names)), np.float32)
    for column, name in enumerate(names):
        shown[list(cells[name]), column] = list(cells[name].values())
    return names, shown


def _subjects(context: Context, ids: Ids, vectors: Floats, query: str) -> Floats:
    subjects = context.general_vectors
    similarity = vectors @ subjects.T
    points = ranking.text_points(similarity, context.snapshot.baselines[ids, None])
    shown = ranking.probability(ranking.unlearned_log_odds(points + _GENERAL_LENIENCE))
    if query:  # every tiger looks a little like a lion
        asked = context.subject(query)
        meanings = unit_rows(np.vstack([asked, subjects]) - context.neutral_word)
        look_alike = meanings[1:] @ meanings[0] > _LOOK_ALIKE
        shown[look_alike & (similarity < (vectors @ asked)[:, None])] = 0
    return shown


def _stems(text: str) -> set[str]:
    from Stemmer import Stemmer

    return set(Stemmer("english").stemWords(re.findall(r"\w+", fold(text))))


def label(words: Words, groups: Sequence[Ids]) -> list[list[str]]:
    """For each group of rows, the one or two words that set it apart; none if no word does."""
    inside = np.array([words.shown[group].mean(axis=0) for group in groups])
    if len(groups) == 1:
        merits = inside**2
    else:
        outside = (inside.sum(axis=0) - inside) / (len(groups) - 1)
        merits = (inside - outside).clip(0) * np.sqrt(inside * inside / (inside.max(axis=0) + 1e-9))
    merits[:, words.general] *= _GENERAL_WEIGHT
    return [_best_words(words.names, row) for row in merits]


def _best_words(names: Sequence[str], merits: Floats) -> list[str]:
    ranked: Iterable[int] = np.argsort(-merits, kind="stable").tolist()
    chosen: list[str] = []
    needed = _TELLING
    for column in ranked:
        if merits[column] < needed or len(chosen) == 2:
            break
        if not any(_stems(names[column]) & _stems(name) for name in chosen):
            chosen.append(names[column])
            needed = max(needed, _SECOND_WORD * merits[column])
    return chosen


def same_words(chosen: Iterable[str]) -> frozenset[str]:
    """What two labels have in common if they read alike, as "cars, road" and "road, car" do."""
    return frozenset(stem for name in chosen for stem in _stems(name) or [name])
