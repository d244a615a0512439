"""The methods that score every ad for a page."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids, Mask, best_first, unit_rows
from pictopic.corpus import TopicModel
from pictopic.encoders.sentences import SentenceEncoder
from pictopic.snippets.indexes import TermIndex, VectorIndex
from pictopic.snippets.subjects import Subjects
from pictopic.snippets.suitability import SUPPORTERS_AMONG, Suitability
from pictopic.text import Analyzer, passages

# The thesis's section 4.6.2
TOPIC_SCALE = 20
TOPIC_CUTOFF = 0.05
COUPLING_ALPHA = 0.7
COUPLING_BETA = 0.05
COUPLED_DOCUMENTS = 10

_TOPIC_MARK = "#"  # no term starts with it
_THESIS_BAR = 0.1
_SHARES = {"terms": 0.6, "sentences": 0.4, "topics": 0.12, "subjects": 0.1}
_FEEDBACK_SHARE = 0.4
_FEEDBACK_ADS = 10
_ADS_FOR_EACH_FEEDBACK_AD = 50
_SHORT_PAGE = 4  # passages


class SharedTerms(NamedTuple):
    words: list[str]
    topics: list[int]


class Ranking(NamedTuple):
    """Every ad's score, and two questions that are asked only about the best ads."""

    scores: Floats
    suitable: Callable[[Ids], Mask]
    evidence: Callable[[Ids], list[SharedTerms]]


def with_topic_terms(
    documents: Sequence[Sequence[str]], topics: TopicModel | None
) -> list[list[str]]:
    """Equation 4.1: each likely topic joins a text as a term, repeated by its probability."""
    expanded = list(map(list, documents))
    if topics:
        mixtures = topics.infer_terms(documents)
        for row, topic in np.argwhere(mixtures >= TOPIC_CUTOFF):
            expanded[row] += [f"{_TOPIC_MARK}{topic}"] * round(TOPIC_SCALE * mixtures[row, topic])
    return expanded


def topic_vectors(documents: Sequence[Sequence[str]], topics: TopicModel) -> Floats:
    """The roots of a mixture have unit length, and let its smaller topics count."""
    return np.sqrt(topics.infer_terms(documents), dtype=np.float32)


@dataclass(frozen=True)
class ThesisRanker:
    """The cosine of terms. `topics` expands page and ads; `corpus` expands the page."""

    analyzer: Analyzer
    terms: TermIndex
    topics: TopicModel | None
    corpus: TermIndex | None

    def rank(self, page: str) -> Ranking:
        (terms,) = with_topic_terms([self.analyzer(page)], self.topics)
        own = self.terms.query(terms)
        scores = self.terms.scores(self._coupled(own, terms, self.corpus) if self.corpus else own)

        def evidence(rows: Ids) -> list[SharedTerms]:
            return [
                SharedTerms(
                    [term for term in shared if not term.startswith(_TOPIC_MARK)],
                    [int(term[1:]) for term in shared if term.startswith(_TOPIC_MARK)],
                )
                for shared in self.terms.shared(own, rows)
            ]

        return Ranking(scores, lambda rows: scores[rows] >= _THESIS_BAR, evidence)

    def _coupled(self, own: Floats, terms: Sequence[str], corpus: TermIndex) -> Floats:
        """Impedance coupling: the page gains the strong terms of the documents most like it."""
        page = corpus.query(terms)
        similarities = corpus.scores(page)
        nearest = best_first(similarities, similarities > 0, COUPLED_DOCUMENTS)
        related = corpus.blend(nearest, similarities[nearest])
        belief = (1 - COUPLING_ALPHA) * page + COUPLING_ALPHA * related
        belief = unit_rows(belief * (belief >= COUPLING_BETA * belief.max()))
        added = np.zeros_like(own)
        for column in np.flatnonzero(belief).tolist():
            if (term := corpus.vocabulary[column]) in self.terms.columns:
                added[self.terms.columns[term]] = belief[column]
        return np.asarray((own + added) / 2)


@dataclass(frozen=True)
class MixedRanker:
    """Stems, sentence vectors, subjects and topics; then a second look that the best ads inform."""

    analyzer: Analyzer
    terms: TermIndex
    topics: TopicModel | None
    vectors: Mapping[str, VectorIndex]
    encoder: SentenceEncoder
    subjects: Subjects

    def rank(self, page: str) -> Ranking:
        parts, words = self._read(page)
        stems, part_vectors = self.analyzer.stems(words), self.encoder.encode(parts)
        whole = unit_rows(np.array(list(map(len, parts)), np.float32) @ part_vectors)
        page_vectors = {"sentences": whole, "subjects": self.subjects.vectors(whole)}
        if self.topics:
            page_vectors["topics"] = topic_vectors([words], self.topics)[0]
        queries = {name: index.query(page_vectors[name]) for name, index in self.vectors.items()}
        queries["terms"] = self.terms.query(stems)

        def evidence(rows: Ids) -> list[SharedTerms]:
            spelling = dict(zip(reversed(stems), reversed(words), strict=True))
            topics = self._shared_topics(page_vectors.get("topics"), rows)
            return [
                SharedTerms([spelling[stem] for stem in shared], numbers)
                for shared, numbers in zip(
                    self.terms.shared(queries["terms"], rows), topics, strict=True
                )
            ]

        scores = self._with_feedback(queries)

        def suitable(rows: Ids) -> Mask:
            views = np.vstack([whole, part_vectors])
            best = best_first(scores, np.ones(len(scores), np.bool_), SUPPORTERS_AMONG)
            return Suitability(self.vectors["sentences"], self.subjects, views).of(rows, best)

        return Ranking(scores, suitable, evidence)

    def _read(self, page: str) -> tuple[list[str], list[str]]:
        """The passages to encode, and the page's terms.

        A long page ranks as well without its stop words, which are half of what there is to encode.
        """
        parts = passages(page)
        tokens = list(map(self.analyzer.tokens, parts))
        words = self.analyzer.terms(chain.from_iterable(tokens))
        if len(parts) > _SHORT_PAGE and words:
            kept = (" ".join(t for t in part if any(self.analyzer.terms_of(t))) for part in tokens)
            parts = list(filter(None, kept))
        return parts, words

    def _with_feedback(self, queries: Mapping[str, Floats]) -> Floats:
        """Two ads on one subject may share more with each other than with the page."""
        indexes: dict[str, Any] = {"terms": self.terms, **self.vectors}
        weights = {name: _SHARES[name] for name in indexes}
        if "subjects" in weights:  # among ads on one subject, it tells nothing
            weights["subjects"] *= self.vectors["subjects"].variance
        shares = {name: weight / sum(weights.values()) for name, weight in weights.items()}

        def score(vectors: Mapping[str, Floats]) -> Floats:
            return np.asarray(sum(shares[n] * indexes[n].scores(vectors[n]) for n in indexes))

        scores = score(queries)
        count = min(_FEEDBACK_ADS, len(scores) // _ADS_FOR_EACH_FEEDBACK_AD)
        if not len(best := best_first(scores, scores > 0, count)):
            return scores
        feedback = {name: index.blend(best, scores[best] ** 2) for name, index in indexes.items()}
        length = math.sqrt(sum(shares[name] * (x @ x) for name, x in feedback.items()))
        return np.asarray(scores + _FEEDBACK_SHARE * (score(feedback) / length - scores))

    def _shared_topics(self, page: Floats | None, rows: Ids) -> list[list[int]]:
        if page is None:
            return [[] for _ in rows]
        common = np.minimum(self.vectors["topics"].originals(rows), page) ** 2
        return [best_first(row, row >= TOPIC_CUTOFF, None).tolist() for row in common]
