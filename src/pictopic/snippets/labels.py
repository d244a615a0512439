"""Ranks the phrases of each cluster, and gives every cluster a label of its own."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple, Self

import numpy as np

from pictopic.arrays import unit_rows
from pictopic.errors import PictopicError
from pictopic.snippets.batch import Batch
from pictopic.snippets.phrases import COLLOCATION_T_SCORE, LINKS, MAX_LABEL_CHARACTERS, Key, Phrases

LABEL_THRESHOLD = 2  # texts of the cluster that must hold a phrase
MAX_CANDIDATES = 30

_LENGTH_BONUS = (0.0, 1.0, 1.5, 1.7, 1.7, 1.5)  # by the number of words that are terms
_FEW_TEXTS = 3
_FINALISTS = 8  # the candidates that get sentence vectors
_MEANING_SHARPNESS = 4
_RUNNERS_UP, _CLOSE_MERIT = 3, 0.3
_FRAGMENT = 0.6  # a phrase is a fragment if a longer one accounts for this share of its texts


class Candidate(NamedTuple):
    """A possible label. Its features follow `LabelWeights`, each scaled to at most 1."""

    text: str
    features: tuple[float, ...]


class LabelWeights(NamedTuple):
    """The weights of the thesis's five relevance features (equation 3.4)."""

    topic_similarity: float
    frequency: float
    t_score: float
    other_topic_similarity: float
    other_frequency: float

    @classmethod
    def fit(cls, judged: Iterable[tuple[Candidate, bool]]) -> Self:
        """Linear regression on candidates, each with whether it is a good label."""
        pairs = list(judged)
        if len({bool(good) for _, good in pairs}) < 2:
            raise PictopicError("fitting label weights needs both good and bad labels")
        features = np.array([candidate.features for candidate, _ in pairs])
        verdicts = np.array([good for _, good in pairs], float)
        return cls(*np.linalg.lstsq(features - features.mean(axis=0), verdicts)[0].tolist())


_FREQUENCY = LabelWeights._fields.index("frequency")

WITH_TOPICS = LabelWeights(0.4963, 0.5903, -0.0755, -0.3312, -0.064)
WITHOUT_TOPICS = LabelWeights(0, 0.6389, -0.0866, 0, -0.4177)


class _Option(NamedTuple):
    key: Key
    merit: float
    candidate: Candidate


class Labeller:
    """With `weights` it ranks as the thesis does. Without, by merit and meaning."""

    def __init__(
        self, batch: Batch, groups: Sequence[Sequence[int]], weights: LabelWeights | None
    ) -> None:
        self._batch, self._groups, self._weights = batch, groups, weights
        self._phrases = Phrases(batch)
        self._centres = unit_rows(np.array([batch.mixtures[g].sum(axis=0) for g in groups]))

    def labels(self) -> list[tuple[str, list[Candidate]]]:
        """Each group's label and ranked candidates. Earlier groups choose first."""
        taken: set[frozenset[str]] = set()
        written: set[str] = set()
        labelled = []
        for number, members in enumerate(self._groups):
            options = self._ranked(number)
            candidates = [option.candidate for option in options]
            if free := [option for option in options if self._telling(option.key) not in taken]:
                taken.add(self._telling(free[0].key))
                label = self._wording(free)
            else:
                label = candidates[0].text if options else _opening(self._batch.texts[members[0]])
            forms = (label if n == 1 else f"{label} ({n})" for n in count(1))
            label = next(form for form in forms if form.casefold() not in written)
            written.add(label.casefold())
            labelled.append((label, candidates))
        return labelled

    def _wording(self, options: Sequence[_Option]) -> str:
        """One word alone says little, so a close runner-up joins it."""
        (key, merit, best), *others = options
        if len(key) == 1 and not self._weights:
            for other_key, other_merit, other in others[:_RUNNERS_UP]:
                frequent = 2 * other.features[_FREQUENCY] > best.features[_FREQUENCY]
                new = other.text.casefold() not in best.text.casefold()
                close = frequent and new and other_merit >= _CLOSE_MERIT * merit
                if close and len(other_key) <= 2 and not self._has_web_word(other_key):
                    phrases = (other_key, key + other_key, other_key + key)
                    whole = (c.text for k, _, c in others if k in phrases and key[0] in k)
                    return next(whole, f"{best.text}, {other.text}")
        return best.text

    def _telling(self, key: Key) -> frozenset[str]:
        """The phrase's stems that could tell one cluster from another."""
        marks = {word for word in key if word not in self._phrases.stems_of} - LINKS
        stems = self._phrases.stems(key) | marks
        return frozenset(stems - self._batch.query_stems - self._batch.web_stems)

    def _ranked(self, number: int) -> list[_Option]:
        members, phrases = self._groups[number], self._phrases
        inside = Counter(key for member in members for key in dict(phrases.of_text[member]))
        # All that two or three texts share may be a chance word, such as "named".
        least = LABEL_THRESHOLD if self._weights or len(members) > _FEW_TEXTS else 1
        repeated = [key for key in inside if inside[key] >= least and self._telling(key)]
        keys = repeated or list(filter(self._telling, inside))
        merits = self._merits(keys, inside, members)
        keys = sorted(keys, key=lambda key: -merits[key])[:MAX_CANDIDATES]
        spellings = phrases.spellings(members, keys)
        keys = [key for key in keys if len(spellings[key]) <= MAX_LABEL_CHARACTERS]
        if self._weights:
            keys = [key for key in keys if self._is_collocation(key, spellings[key])] or keys
        if not keys:
            return []
        features = self._features(number, keys, inside, spellings)
        if self._weights:
            scores = features @ self._weights
        else:
            scores = np.array([merits[key] for key in keys])
            scores[:_FINALISTS] *= self._fit(members, [spellings[key] for key in keys[:_FINALISTS]])
        options = (
            _Option(key, score, Candidate(spellings[key], tuple(row)))
            for key, score, row in zip(keys, scores.tolist(), features.tolist(), strict=True)
        )
        return sorted(options, key=lambda option: -option.merit)

    def _fit(self, members: Sequence[int], phrases: Sequence[str]) -> np.ndarray:
        """A factor of at least 1, larger for a phrase that means what the cluster's texts mean."""
        centre = unit_rows(self._batch.vectors[members].sum(axis=0))
        sharpness = _MEANING_SHARPNESS if len(members) > 1 else _MEANING_SHARPNESS / 2
        return np.asarray(np.exp(sharpness * (1 + self._batch.meanings(phrases) @ centre)))

    def _is_collocation(self, key: Key, spelling: str) -> bool:
        significant = self._phrases.t_score(key) >= COLLOCATION_T_SCORE
        return significant or self._phrases.is_known_collocation(spelling)

    def _merits(
        self, keys: Sequence[Key], inside: Counter[Key], members: Sequence[int]
    ) -> dict[Key, float]:
        """A good label is a whole phrase, early in many of the cluster's texts and few others."""
        presence: dict[Key, float] = dict.fromkeys(keys, 0.0)
        for member in members:
            first_places = dict(reversed(self._phrases.of_text[member]))
            repeats = Counter(key for key, _ in self._phrases.of_text[member])
            for key in first_places.keys() & presence.keys():
                place = first_places[key]
                whole = 0.7 if self._phrases.stops_inside_name(member, key, place) else 1
                presence[key] += whole * (1 + 2 / (4 + place) + 0.3 * (repeats[key] > 1))
        longer: dict[Key, int] = {}
        for key in keys:
            if inside[key] >= LABEL_THRESHOLD and not self._has_web_word(key):
                for joint in range(1, len(key)):
                    for part in (key[:joint], key[joint:]):
                        longer[part] = max(longer.get(part, 0), inside[key])
        return {
            key: presence[key]
            * (inside[key] / self._phrases.spread[key]) ** 0.5
            * _LENGTH_BONUS[sum(word in self._phrases.stems_of for word in key)]
            * (0.6 if longer.get(key, 0) >= _FRAGMENT * inside[key] else 1)
            * (0.5 if inside[key] < LABEL_THRESHOLD else 1)
            * (0.3 if self._has_web_word(key) else 1)
            for key in keys
        }

    def _has_web_word(self, key: Key) -> bool:
        return not self._batch.web_stems.isdisjoint(self._phrases.stems(key))

    def _features(
        self, number: int, keys: Sequence[Key], inside: Counter[Key], spellings: dict[Key, str]
    ) -> np.ndarray:
        cosines = np.zeros((len(keys), len(self._groups)), np.float32)
        if topics := self._batch.topics:
            cosines = unit_rows(topics.infer(map(spellings.__getitem__, keys))) @ self._centres.T
        features = np.column_stack(
            [
                cosines[:, number],
                [inside[key] for key in keys],
                [max(self._phrases.t_score(key), 0) for key in keys],
                cosines.sum(axis=1) - cosines[:, number],
                [self._phrases.spread[key] - inside[key] for key in keys],
            ]
        )
        return np.asarray(features / features.max(axis=0).clip(min=1e-6))


def _opening(text: str) -> str:
    """For a text with no phrase of its own."""
    return " ".join(text.split())[:MAX_LABEL_CHARACTERS]
