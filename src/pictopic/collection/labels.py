"""Words for sets of photos: the owner's keywords, typed or inferred, then everyday subjects."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import islice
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
_GENERAL_WEIGHT = 0.3  # where the owner has words of their own
_OWN_LEVEL = 0.3
_SOFTNESS = 0.03  # of text-to-image similarity
_LENIENCE = 1.5  # in points: a setting is seldom what a photo shows most
_SYNONYM = 0.7
_LOOK_ALIKE = 0.12  # similarity of meanings
_SAME_SPELLING = 0.85
_TELLING, _TELLING_RATIO = 0.025, 1.4  # in merit; against the other groups
_SECOND_KEYWORD, _SECOND_SUBJECT = 0.25, 0.45  # of the first word's merit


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
    # Some subjects are close to every photo.
    fit = similarity - _OWN_LEVEL * similarity.mean(axis=0)
    if query:  # every tiger looks a little like a lion
        asked = context.subject(query)
        meanings = unit_rows(np.vstack([asked, subjects]) - context.neutral_word)
        look_alike = meanings[1:] @ meanings[0] > _LOOK_ALIKE
        fit[look_alike & (similarity < (vectors @ asked)[:, None])] = -1
        fit[:, meanings[1:] @ meanings[0] > _SYNONYM] = -1
    points = ranking.text_points(similarity, context.snapshot.baselines[ids, None])
    plausible = ranking.probability(ranking.unlearned_log_odds(points + _LENIENCE))
    return plausible * np.exp((fit - fit.max(axis=1, keepdims=True)) / _SOFTNESS)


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
        merits = (inside - outside).clip(0) * inside / np.sqrt(inside.sum(axis=0) + 1e-9)
        merits[inside < _TELLING_RATIO * outside] = 0
    owners_say = words.shown[:, ~words.general].max(axis=1, initial=0)
    for row, group in zip(merits, groups, strict=True):
        row[words.general] *= np.interp(owners_say[group].mean(), [0, 1], [1, _GENERAL_WEIGHT])
    return [_best_words(words, row) for row in merits]


def _best_words(words: Words, merits: Floats) -> list[str]:
    first, *others = np.argsort(-merits, kind="stable").tolist()
    if merits[first] < _TELLING:
        return []
    name = words.names[first]
    needed = merits[first] * np.where(words.general, _SECOND_SUBJECT, _SECOND_KEYWORD)
    worthy = (words.names[each] for each in others if merits[each] >= max(needed[each], _TELLING))
    return [name, *islice((other for other in worthy if not _repeats(other, name)), 1)]


def _repeats(name: str, other: str) -> bool:
    """As "palm trees" does "tree", and "harbor" does "harbour"."""
    spelling = SequenceMatcher(None, fold(name), fold(other)).ratio()
    return bool(_stems(name) & _stems(other)) or spelling > _SAME_SPELLING


def same_words(chosen: Iterable[str]) -> frozenset[str]:
    """What two labels have in common if they read alike, as "cars, road" and "road, car" do."""
    return frozenset(stem for name in chosen for stem in _stems(name) or [name])
