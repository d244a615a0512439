from typing import NamedTuple

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linear_sum_assignment


class Planted(NamedTuple):
    topics: np.ndarray
    mixtures: np.ndarray
    counts: sparse.csr_array

    def order(self, model):
        """For each planted topic, the model's nearest."""
        overlap = np.sqrt(self.topics) @ np.sqrt(model.word_probabilities()).T
        return linear_sum_assignment(overlap, maximize=True)[1]


@pytest.fixture(scope="session")
def plant():
    def plant(mixtures, n_words=300, length=100, word_prior=0.05):
        generator = np.random.default_rng(1)
        topics = generator.dirichlet(np.full(n_words, word_prior), mixtures.shape[1])
        counts = generator.multinomial(length, mixtures @ topics)
        return Planted(topics, mixtures, sparse.csr_array(counts))

    return plant


@pytest.fixture(scope="session")
def planted(plant):
    """Large enough to be split over two threads."""
    return plant(np.random.default_rng(0).dirichlet(np.full(5, 0.2), 800))
