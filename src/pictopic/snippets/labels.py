"""Ranks the phrases of each cluster, and gives every cluster a label of its own."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple, Self

import numpy as np

from pictopic.arrays import unit_rows
from pictopic.errors import PictopicError
from pictopic.snippets.batch import Batch
from pictopic.snippets.naming import Namer
from pictopic.snippets.phrases import COLLOCATION_T_SCORE, MAX_LABEL_CHARACTERS, Key, Phrases

LABEL_THRESHOLD = 2  # texts of the cluster that must hold a phrase
MAX_CANDIDATES = 30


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


WITH_TOPICS = LabelWeights(0.4963, 0.5903, -0.0755, -0.3312, -0.064)
WITHOUT_TOPICS = LabelWeights(0, 0.6389, -0.0866, 0, -0.4177)


class Labeller:
    """With `weights` it ranks as the thesis does. Without, it takes the `Namer`'s noun phrases."""

    def __init__(
        self, batch: Batch, groups: Sequence[Sequence[int]], weights: LabelWeights | None
    ) -> None:
        self._batch, self._groups, self._weights = batch, groups, weights
        self._phrases = Phrases(batch)
        self._centres = unit_rows(np.array([batch.mixtures[g].sum(axis=0) for g in groups]))

    @cached_property
    def _namer(self) -> Namer:
        return Namer(self._batch, self._phrases)

    def labels(self, reserved: Iterable[str] = ()) -> list[tuple[str, list[Candidate]]]:
        """Each group's label and ranked candidates. Earlier groups choose first."""
        taken: set[frozenset[str]] = set()
        written = set(map(str.casefold, reserved))
        labelled = []
        for number, members in enumerate(self._groups):
            options, candidates = self._ranked(number)
            free = (keys for keys in options if taken.isdisjoint(map(self._phrases.telling, keys)))
            keys = next(free, options[0] if options else ())
            taken.update(map(self._phrases.telling, keys[:1]))
            label = ", ".join(candidates[key].text for key in keys)
            label = label or _opening(self._batch.texts[members[0]])
            forms = (label if n == 1 else f"{label} ({n})" for n in count(1))
            label = next(form for form in forms if form.casefold() not in written)
            written.add(label.casefold())
            labelled.append((label, list(candidates.values())))
        return labelled

    def _ranked(self, number: int) -> tuple[list[tuple[Key, ...]], dict[Key, Candidate]]:
        """The possible labels, and the phrases that they consist of; both best first."""
        members, phrases = self._groups[number], self._phrases
        inside = Counter(key for member in members for key in dict(phrases.of_text[member]))
        options, spellings = ([], {}) if self._weights else self._namer.names(members)
        options = options or list(zip(self._frequent(inside)))
        keys = list(dict.fromkeys(key for option in options for key in option))[:MAX_CANDIDATES]
        spellings = spellings or phrases.spellings(members, keys)
        keys = [key for key in keys if len(spellings[key]) <= MAX_LABEL_CHARACTERS]
        if self._weights:
            keys = [key for key in keys if self._is_collocation(key, spellings[key])] or keys
        if not keys:
            return [], {}
        rows = self._features(number, keys, inside, spellings)
        features = dict(zip(keys, map(tuple, rows.tolist()), strict=True))
        if self._weights:
            keys = [keys[row] for row in np.argsort(-(rows @ self._weights), kind="stable")]
            options = list(zip(keys))
        candidates = {key: Candidate(spellings[key], features[key]) for key in keys}
        return [option for option in options if candidates.keys() >= set(option)], candidates

    def _frequent(self, inside: Counter[Key]) -> list[Key]:
        """Phrases in many of the cluster's texts and few others, the longer first."""
        telling = list(filter(self._phrases.telling, inside))
        keys = [key for key in telling if inside[key] >= LABEL_THRESHOLD] or telling
        return sorted(keys, key=lambda k: (-(inside[k] ** 3) / self._phrases.spread[k], -len(k)))

    def _is_collocation(self, key: Key, spelling: str) -> bool:
        significant = self._phrases.t_score(key) >= COLLOCATION_T_SCORE
        return significant or self._phrases.is_known_collocation(spelling)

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
