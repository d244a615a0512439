"""Probabilistic latent semantic analysis, fitted by expectation maximisation."""

from typing import Any

import numpy as np
from scipy import sparse

from pictopic.topics.aspects import refit_mixtures, starting_point
from pictopic.topics.base import MixtureModel, Progress
from pictopic.topics.expectation import Documents, has_settled, no_sums, smoothing
from pictopic.topics.lanes import padded
from pictopic.topics.threads import Team

FOLDING_STEPS = 100


class PLSA(MixtureModel):
    """Hofmann's aspect model. The rows of `components_` are p(word | topic).

    `topic_word_prior` is added to every expected count, so that no word is impossible.
    `doc_topic_prior` does the same for the topics of a document in `transform`; fitting ignores it.
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        doc_topic_prior: float | None = 0.1,
        topic_word_prior: float | None = 0.01,
        max_iter: int = 100,
        tol: float = 1e-4,
        random_state: Any = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_components = n_components
        self.doc_topic_prior = doc_topic_prior
        self.topic_word_prior = topic_word_prior
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, counts: sparse.csr_array, progress: Progress) -> None:
        n_topics, documents = self.n_components, Documents.of(counts)
        lengths = counts.sum(axis=1)
        pseudo_count = smoothing(self.topic_word_prior, n_topics, counts)
        history: list[float] = []
        with Team(counts.indptr, self.n_jobs) as team:
            aspects = starting_point(
                counts, n_topics, pseudo_count, team, self._generator(), self.max_iter
            )
            while len(history) < self.max_iter and not has_settled(history, self.tol):
                history.append(aspects.step(documents) / lengths.sum())
                progress()
        self.components_ = np.ascontiguousarray(aspects.topics.T)
        self.prior_mixture_ = lengths / lengths.sum(dtype=float) @ aspects.mixtures
        self.doc_topic_prior_ = smoothing(self.doc_topic_prior, n_topics, counts)
        self.n_iter_ = len(history)

    def _infer(self, counts: sparse.csr_array, word_topic: np.ndarray) -> np.ndarray:
        documents, word_topic = Documents.of(counts), padded(word_topic)
        mixtures = np.ones((counts.shape[0], self.n_components))
        with Team(counts.indptr, self.n_jobs, FOLDING_STEPS) as team:

            def fold_in(member: int) -> None:
                share = team.shares[member]
                refit_mixtures(
                    documents,
                    share.start,
                    mixtures[share],
                    word_topic,
                    no_sums(),
                    self.doc_topic_prior_,
                    FOLDING_STEPS,
                )

            team.each(fold_in)
        return mixtures
