"""Words for sets of photos: the owner's keywords, typed or inferred, or else everyday ones."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids
from pictopic.collection.groups.scenery import SETTINGS, setting_gains, subject_shares
from pictopic.collection.state.beliefs import Beliefs, kind_of
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.keywords import Keyword, fold, fold_path

_MAX_KEYWORDS = 1000
_SAME_SPELLING = 0.85
_TELLING, _TELLING_RATIO = 0.025, 1.4  # in merit; against the other groups
_SECOND_KEYWORD, _SECOND_SUBJECT = 0.25, 0.6  # of the first word's merit
_COMMON_KEYWORD, _COMMON_SUBJECT, _RARE_SUBJECT = 0.3, 0.18, 0.07  # shares of a group
_SETTING_ALONE, _SETTING_OF_SUBJECT, _SETTING_LEAD = 0.5, 0.8, 0.5  # gains in points
_LITTLE_WORDS = frozenset(["a", "the", "in", "on", "at", "by", "of"])


class Contrast(NamedTuple):
    """Each word's mean score in one group, its mean over the other groups, and its sum over all."""

    names: list[str]
    inside: Floats
    outside: Floats
    total: Floats


class Scores(NamedTuple):
    names: list[str]
    table: Floats
    """Photos x names."""

    def without(self, query: str) -> "Scores":
        asked = _stems(query)
        new = np.flatnonzero([not set() < _stems(name) <= asked for name in self.names])
        return Scores([self.names[column] for column in new], self.table[:, new])

    def contrasts(self, groups: Sequence[Ids]) -> list[Contrast]:
        means = [self.table[group].mean(axis=0) for group in groups]
        total, others = np.sum(means, axis=0), max(len(groups) - 1, 1)
        return [Contrast(self.names, mean, (total - mean) / others, total) for mean in means]


class Words(NamedTuple):
    """All that could be said of some photos, apart from what the query has said."""

    keywords: Scores
    subjects: Scores
    settings: Scores
    query: str


def words_of(
    snapshot: Snapshot,
    words: WordVectors,
    beliefs: Beliefs | None,
    ids: Ids,
    vectors: Floats,
    query: str = "",
) -> Words:
    keywords, subjects = (
        _keywords(snapshot, beliefs, ids),
        Scores(*subject_shares(words, vectors, query)),
    )
    settings = Scores(SETTINGS, setting_gains(words, vectors))
    return Words(keywords.without(query), subjects.without(query), settings.without(query), query)


def _keywords(snapshot: Snapshot, beliefs: Beliefs | None, ids: Ids) -> Scores:
    """How surely each photo shows each."""
    rows = {photo: row for row, photo in enumerate(ids.tolist())}
    cells: dict[Keyword, dict[int, float]] = {}
    spellings: dict[Keyword, Keyword] = {}

    def believe(keyword: Keyword, photo: int, chance: float) -> None:
        cells.setdefault(spellings.setdefault(fold_path(keyword), keyword), {})[rows[photo]] = (
            chance
        )

    for photo, keywords in snapshot.store.keywords.of(rows).items():
        for keyword in keywords:
            believe(keyword, photo, 1.0)
    if beliefs:
        table = beliefs.table(ids)
        for photo, column, chance in zip(*(field.tolist() for field in table[:3]), strict=True):
            believe(beliefs.terms[column].path, photo, chance)
    own = snapshot.store.keywords.terms(np.unique(snapshot.store.keywords.pairs(ids)[1]).tolist())
    terms = [*own.values(), *(beliefs.terms if beliefs else [])]
    unseen = {fold_path(t.path) for t in terms if kind_of(t, snapshot, beliefs) != "subject"}
    paths = [path for path in cells if fold_path(path) not in unseen]
    paths = sorted(paths, key=lambda path: -sum(cells[path].values()))[:_MAX_KEYWORDS]
    shown = np.zeros((len(ids), len(paths)), np.float32)
    for column, path in enumerate(paths):
        shown[list(cells[path]), column] = list(cells[path].values())
    return Scores([path[-1] for path in paths], shown)


def _stems(text: str) -> set[str]:
    from Stemmer import Stemmer

    words = set(re.findall(r"\w+", fold(text))) - _LITTLE_WORDS
    return set(Stemmer("english").stemWords(words))


def label(words: Words, groups: Sequence[Ids]) -> list[str]:
    """For each group of rows, the few words that set it apart; an empty text if none do."""
    kinds = words.keywords, words.subjects, words.settings
    contrasts = zip(*(scores.contrasts(groups) for scores in kinds), strict=True)
    return [
        ", ".join(_completed(own, subjects, words.query))
        if (own := _own_words(keywords))
        else _everyday_words(subjects, settings)
        for keywords, subjects, settings in contrasts
    ]


def _own_words(keywords: Contrast) -> list[str]:
    """One or two keywords, or none. The one on more of the photos comes first."""
    names, inside, outside, total = keywords
    merits = (inside - outside) * inside / np.sqrt(total + 1e-9)
    chosen = _best_two(keywords, merits * (merits >= _TELLING), _SECOND_KEYWORD)
    if inside[chosen].sum() < _COMMON_KEYWORD:
        return []
    return [names[column] for column in sorted(chosen, key=lambda column: -inside[column])]


def _everyday_words(subjects: Contrast, settings: Contrast) -> str:
    """As in "polar bear in the snow", or "zebra, giraffe" where no one subject prevails."""
    merits = (subjects.inside - subjects.outside / 2) * (subjects.inside >= _RARE_SUBJECT)
    chosen = _best_two(subjects, merits, _SECOND_SUBJECT)
    names = [subjects.names[column] for column in chosen]
    if subjects.inside[chosen].sum() < _COMMON_SUBJECT:
        return _setting(settings, _SETTING_ALONE)
    setting = _setting(settings, _SETTING_OF_SUBJECT)
    if len(names) > 1 or not setting or _repeats(names[0], setting):
        return ", ".join(names)
    return f"{names[0]} {setting}"


def _setting(settings: Contrast, least_gain: float) -> str:
    lead = (settings.inside - settings.outside) * (settings.inside >= least_gain)
    return settings.names[lead.argmax()] if lead.max(initial=0) >= _SETTING_LEAD else ""


def _best_two(words: Contrast, merits: np.ndarray, second_share: float) -> list[int]:
    merits = merits * (words.inside >= _TELLING_RATIO * words.outside)
    if not merits.any():
        return []
    first, *others = np.argsort(-merits, kind="stable").tolist()
    worthy = takewhile(lambda other: merits[other] >= second_share * merits[first], others)
    new = (other for other in worthy if not _repeats(words.names[other], words.names[first]))
    return [first, *islice(new, 1)]


def _completed(keywords: list[str], subjects: Contrast, query: str) -> list[str]:
    """Writes "polar" as "polar bear", and "tree, palm" as "palm tree". It adds no new word."""
    said = _stems(" ".join([*keywords, query]))
    for column in np.flatnonzero(subjects.inside >= _RARE_SUBJECT).tolist():
        stems = _stems(subject := subjects.names[column])
        rest = [keyword for keyword in keywords if not set() < _stems(keyword) < stems]
        if stems <= said and rest != keywords:
            return [subject, *rest]
    return keywords


def _repeats(name: str, other: str) -> bool:
    """As "palm trees" does "tree", "polarbear" does "bear", and "harbor" does "harbour"."""
    short, long = sorted((fold(name), fold(other)), key=len)
    compound = len(short) > 3 and (long.startswith(short) or long.endswith(short))
    same_spelling = SequenceMatcher(None, short, long).ratio() > _SAME_SPELLING
    return compound or same_spelling or bool(_stems(name) & _stems(other))


def same_words(label: str) -> frozenset[str]:
    """What two labels have in common if they read alike, as "cars, road" and "road, car" do."""
    return frozenset(_stems(label) or label)
