"""A topic model that takes texts: an estimator with its preprocessing and vocabulary."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pictopic import topics
from pictopic.corpus.archive import Archive, Arrays
from pictopic.corpus.counted import Corpus
from pictopic.corpus.description import Example, names, typical_documents
from pictopic.corpus.selection import Trial, best_trial, try_numbers
from pictopic.errors import PictopicError
from pictopic.evaluate.topics import coherence
from pictopic.text import Analyzer
from pictopic.text.counting import count_known, inverse_frequencies, unit_length

METHODS = ("lda", "ctm", "plsa", "lsa")
USUAL_TOPICS = 100
MODEL_FILE = Archive("topic model", version=2)

_FITTED = "fitted/"


class Topic(NamedTuple):
    """`share` is the topic's part of the corpus; `weights` go with `words`."""

    number: int
    share: float
    words: list[str]
    weights: list[float]


@dataclass(frozen=True, eq=False)
class TopicModel:
    """`settings` and `fitted` are the estimator's parameters and what it learned.

    `term_weights` are the inverse document frequencies that LSA works on. `forms` gives the term
    under which a plural or singular is counted. `coherences` and `examples` go by topic; a model
    in format 1 has neither. `trials` are the numbers of topics that were compared, if any.
    """

    method: str
    settings: Mapping[str, Any]
    fitted: Arrays
    analyzer: Analyzer
    vocabulary: list[str]
    collocations: Mapping[tuple[str, str], float]
    shares: NDArray[np.float64]
    term_weights: NDArray[np.float32]
    forms: Mapping[str, str] = field(default_factory=dict)
    coherences: Sequence[float] = ()
    examples: Sequence[Sequence[Example]] = ()
    trials: Sequence[Trial] = ()

    @classmethod
    def train(
        cls,
        corpus: Corpus | Iterable[str],
        method: str = "lda",
        n_topics: int | Sequence[int] | Literal["auto"] | None = None,
        *,
        examples: bool = True,
        progress: Callable[[str, int, int], None] | None = None,
        **settings: Any,
    ) -> Self:
        """Learns topics from texts. `settings` go to the estimator, whose seed is 0 by default.

        Of several `n_topics`, or with "auto", the best is taken. Without `examples`, the model
        quotes no document.
        """
        settings = {"random_state": 0, **settings}
        _estimator(method, settings)  # refuses wrong settings before the texts are read
        if not isinstance(corpus, Corpus):
            corpus = Corpus.count(corpus)
        term_weights = inverse_frequencies(corpus.counts)
        counts = _weighted(corpus.counts, method, term_weights)
        report = progress or (lambda *_: None)

        def fit(documents: Any, number: Any, stage: str = "Trying {} topics") -> Any:
            estimator = _estimator(method, settings | {"n_components": number})
            stage, rounds, total = stage.format(number), count(1), estimator.max_iter
            report(stage, 0, total)
            estimator.fit(documents, progress=lambda: report(stage, next(rounds), total))
            report(stage, total, total)
            return estimator

        trials = []
        if n_topics is None:
            n_topics = min(USUAL_TOPICS, math.isqrt(4 * min(counts.shape)), *counts.shape)
        elif isinstance(n_topics, Sequence):
            trials = try_numbers(counts, _candidates(n_topics, method), fit)
            n_topics = best_trial(trials).n_topics
        estimator = fit(counts, n_topics, "Training")

        lengths = np.asarray(corpus.counts.sum(axis=1)).ravel()
        rows = [row for row in corpus.openings if lengths[row]] or np.flatnonzero(lengths).tolist()
        mixtures = estimator.transform(counts[rows])
        sizes = estimator.singular_values_**2 if method == "lsa" else lengths[rows] @ mixtures
        openings = [corpus.openings.get(row, "") for row in rows]
        return cls(
            method,
            _plain_settings(estimator),
            _fitted(vars(estimator)),
            corpus.analyzer,
            corpus.vocabulary,
            corpus.collocations,
            sizes / sizes.sum(),
            term_weights,
            corpus.forms,
            coherence(estimator.components_, corpus.counts).round(4).tolist(),
            typical_documents(mixtures, lengths[rows], openings) if examples else (),
            trials,
        )

    @property
    def n_topics(self) -> int:
        return len(self.shares)

    @property
    def correlations(self) -> NDArray[np.float64] | None:
        """Topics by topics, for CTM."""
        return self.fitted.get("correlation_")

    @cached_property
    def estimator(self) -> Any:
        """Made on first use, since showing topics needs neither scikit-learn nor Numba."""
        estimator = _estimator(self.method, self.settings)
        for name, array in self.fitted.items():
            setattr(estimator, name, array if array.ndim else array.item())
        return estimator

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.vocabulary)}

    @cached_property
    def names(self) -> list[str]:
        return names(self.word_chances(), self.shares, self.vocabulary, self.collocations)

    def word_chances(self) -> NDArray[np.float32]:
        """Topics by terms, each row summing to 1. For LSA, from the squared positive loadings."""
        weights = self.fitted["components_"].astype(np.float32)
        if self.method == "lsa":
            weights = np.square(weights.clip(min=0))
        return weights / weights.sum(axis=1, keepdims=True).clip(min=1e-30)

    def infer(self, texts: Iterable[str]) -> NDArray[np.float64]:
        """Each text's topic mixture, or LSA coordinates; zeros for a text with no known word."""
        return self.infer_terms(map(self.analyzer, texts))

    def infer_terms(self, documents: Iterable[Sequence[str]]) -> NDArray[np.float64]:
        """As `infer`, for texts that have been through an analyzer."""
        merged = ([self.forms.get(term, term) for term in terms] for terms in documents)
        counts = count_known(merged, self._columns)
        mixtures = np.zeros((counts.shape[0], self.n_topics))
        if len(known := np.flatnonzero(np.diff(counts.indptr))):
            weighted = _weighted(counts[known], self.method, self.term_weights)
            mixtures[known] = self.estimator.transform(weighted)
        return mixtures

    def topic(self, number: int, n_words: int = 10) -> Topic:
        weights = self.fitted["components_"][number]
        if self.method != "lsa":
            weights = weights / weights.sum()
        top = np.argsort(-weights, kind="stable")[:n_words]
        words = [self.vocabulary[column] for column in top]
        return Topic(number, float(self.shares[number]), words, weights[top].tolist())

    def topics(self, n_words: int = 10) -> list[Topic]:
        return [self.topic(number, n_words) for number in range(self.n_topics)]

    def save(self, path: str | os.PathLike[str]) -> None:
        MODEL_FILE.write(Path(path), *self.parts())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        with MODEL_FILE.reading(Path(path)) as (header, arrays):
            return cls.from_parts(header, arrays)

    def parts(self) -> tuple[dict[str, Any], Arrays]:
        """Everything, as JSON values and plain arrays."""
        header = {
            "method": self.method,
            "settings": self.settings,
            "language": self.analyzer.language,
            "stop_words": sorted(self.analyzer.stop_words),
            "vocabulary": self.vocabulary,
            "collocations": [[*pair, round(t, 2)] for pair, t in self.collocations.items()],
            "forms": self.forms,
            "coherences": self.coherences,
            "examples": self.examples,
            "trials": self.trials,
        }
        fitted = {_FITTED + name: array for name, array in self.fitted.items()}
        return header, {"shares": self.shares, "term_weights": self.term_weights, **fitted}

    @classmethod
    def from_parts(cls, header: Mapping[str, Any], arrays: Arrays) -> Self:
        model = cls(
            _known(header["method"]),
            header["settings"],
            _fitted({key.removeprefix(_FITTED): array for key, array in arrays.items()}),
            Analyzer(header["language"], header["stop_words"]),
            header["vocabulary"],
            {(first, second): t for first, second, t in header["collocations"]},
            arrays["shares"],
            arrays["term_weights"],
            dict(header.get("forms", {})),
            header.get("coherences", ()),
            [[Example(*each) for each in topic] for topic in header.get("examples", ())],
            [Trial(*each) for each in header.get("trials", ())],
        )
        n_topics, n_terms = model.fitted["components_"].shape
        described = {len(part) for part in (model.coherences, model.examples) if part}
        if {model.n_topics, model.settings["n_components"], *described} != {n_topics}:
            raise ValueError("its parts disagree on the number of topics")
        if n_terms != len(model.vocabulary):
            raise ValueError("its topics do not fit its vocabulary")
        return model


def _known(method: str) -> str:
    if method not in METHODS:
        raise PictopicError(f"{method!r} is no topic model; choose from {', '.join(METHODS)}")
    return method


def _estimator(method: str, settings: Mapping[str, Any]) -> Any:
    return getattr(topics, _known(method).upper())(**settings)


def _plain_settings(estimator: Any) -> dict[str, Any]:
    settings = estimator.get_params()
    del settings["n_jobs"]  # belongs to the machine, not the model
    if not isinstance(settings["random_state"], int):
        settings["random_state"] = 0
    return {name: np.asarray(value).tolist() for name, value in settings.items()}


def _fitted(attributes: Mapping[str, Any]) -> Arrays:
    """What scikit-learn's convention marks as learned."""
    return {
        name: np.asarray(value)
        for name, value in attributes.items()
        if name.endswith("_") and not name.startswith("_")
    }


def _candidates(n_topics: Sequence[int] | str, method: str) -> Sequence[int] | None:
    if method == "lsa":
        raise PictopicError("LSA has no held-out fit to choose by; give one number of topics")
    if isinstance(n_topics, str) and n_topics != "auto":
        raise PictopicError(f'{n_topics!r} is no number of topics; give numbers, or "auto"')
    return None if isinstance(n_topics, str) else n_topics


def _weighted(counts: sparse.csr_matrix, method: str, term_weights: NDArray[Any]) -> Any:
    # On raw counts LSA's first directions would follow long documents and common words.
    return unit_length(counts.log1p().multiply(term_weights)) if method == "lsa" else counts
