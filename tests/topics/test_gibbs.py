from itertools import product

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.optimize import minimize
from scipy.special import gammaln

from pictopic.topics import LDA
from pictopic.topics.gibbs import Sampler
from pictopic.topics.priors import refit_asymmetric, refit_symmetric
from pictopic.topics.threads import Team


def sampler_of(counts, n_topics, team=None):
    counts = sparse.csr_array(counts)
    return Sampler(counts, n_topics, team or Team(counts.indptr, 1), np.random.default_rng(0))


def token_words(tile):
    return np.repeat(tile.words, np.diff(tile.starts))


def exact_posterior(tile, n_words, alpha, beta):
    """Every assignment of topics to the tokens, and its probability."""
    states = np.array(list(product(range(len(alpha)), repeat=len(tile.topics))))
    chosen = np.eye(len(alpha))[states]
    doc_topic = np.einsum("snk,nd->sdk", chosen, np.eye(len(tile.doc_topic))[tile.documents])
    word_topic = np.einsum("snk,nw->swk", chosen, np.eye(n_words)[token_words(tile)])
    joint = np.exp(
        gammaln(doc_topic + alpha).sum(axis=(1, 2))
        + gammaln(word_topic + beta).sum(axis=(1, 2))
        - gammaln(word_topic.sum(axis=1) + n_words * beta).sum(axis=1)
    )
    return joint / joint.sum(), word_topic


@pytest.mark.parametrize(
    ("counts", "alpha"),
    [
        ([[2, 1, 0], [1, 0, 1]], np.array([0.5, 1.2])),
        ([[2, 0], [1, 1]], np.array([0.4, 0.6, 0.9])),
        ([[2, 0]], np.linspace(0.2, 0.6, 18)),  # past the first sixteen lanes
    ],
)
def test_the_sampler_draws_from_the_exact_posterior(counts, alpha):
    beta, n_samples, thinning = 0.4, 6000, 3
    sampler = sampler_of(counts, len(alpha))
    (tile,) = sampler.tiles[0]
    posterior, word_topic = exact_posterior(tile, len(counts[0]), alpha, beta)
    visits = np.zeros((len(alpha),) * len(tile.topics))
    expected = np.zeros(sampler.word_topic.T.shape, np.float32)
    for _ in range(n_samples):
        for _ in range(thinning):
            sampler.sweep(alpha, beta, expected=expected)
        visits[tuple(tile.topics)] += 1
    assert stats.chisquare(visits.ravel(), posterior * n_samples).pvalue > 0.001
    mean_counts = np.tensordot(posterior, word_topic, 1)
    np.testing.assert_allclose(expected.T / n_samples / thinning, mean_counts, atol=0.03)


@pytest.mark.parametrize("n_topics", [3, 700])
def test_threads_and_tiles_keep_the_counts_true(planted, n_topics):
    with Team(planted.counts.indptr, 2) as team:
        sampler = sampler_of(planted.counts, n_topics, team)
        for stride in 4, 2, 1, 1:
            sampler.sweep(np.full(n_topics, 0.1), 0.01, stride)
    assert team.size == 2
    word_topic = np.zeros(sampler.word_topic.shape, int)
    for tile in sampler.tiles[0] + sampler.tiles[1]:
        doc_topic = np.zeros(tile.doc_topic.shape, int)
        np.add.at(doc_topic, (tile.documents, tile.topics), 1)
        np.add.at(word_topic, (token_words(tile), tile.topics), 1)
        assert np.array_equal(tile.doc_topic, doc_topic)
    assert np.array_equal(sampler.word_topic, word_topic)
    assert np.array_equal(word_topic.sum(axis=1), planted.counts.sum(axis=0))
    assert np.array_equal(sampler.doc_topic.sum(axis=1), planted.counts.sum(axis=1))


@pytest.mark.parametrize("counts", [[[70_000, 3], [0, 1]], [[65_535, 0], [0, 40_000]]])
def test_components_are_counts_plus_the_prior(counts):
    model = LDA(2, topic_word_prior=0.5, max_iter=20, random_state=0).fit(counts)
    np.testing.assert_allclose(model.components_.sum(axis=0), np.sum(counts, axis=0) + 1, rtol=1e-3)


def test_fractions_keep_their_expected_count():
    assert sampler_of(np.full((100, 100), 0.3), 2).n_tokens == pytest.approx(3000, rel=0.05)


def test_inference_is_near_the_exact_posterior_mean(planted):
    model = LDA(5, doc_topic_prior=0.5, max_iter=20, random_state=0).fit(planted.counts)
    words = np.argsort(-planted.topics.prod(axis=0))[[0, 0, 1, 2]]
    states = np.array(list(product(range(5), repeat=len(words))))
    weights = np.eye(5)[states].sum(axis=1) + 0.5
    joint = model.word_probabilities()[states, words].prod(axis=1) * np.exp(gammaln(weights).sum(1))
    exact = joint @ weights
    (inferred,) = model.transform([np.bincount(words, minlength=planted.counts.shape[1])])
    np.testing.assert_allclose(inferred, exact / exact.sum(), atol=0.02)


def test_refitted_priors_maximise_the_likelihood():
    generator = np.random.default_rng(0)
    counts = generator.multinomial(30, generator.dirichlet([0.1, 0.3, 0.6], 200))

    def loss(log_prior):
        prior = np.broadcast_to(np.exp(log_prior), 3)
        return -stats.dirichlet_multinomial.logpmf(counts, prior, 30).sum()

    alpha, beta = np.ones(3), 1.0
    for _ in range(5):
        alpha, beta = refit_asymmetric(counts, alpha), refit_symmetric(counts, beta)
    np.testing.assert_allclose(alpha, np.exp(minimize(loss, np.zeros(3)).x), rtol=1e-3)
    np.testing.assert_allclose(beta, np.exp(minimize(loss, np.zeros(1)).x), rtol=1e-3)


def test_planted_priors_are_found(plant):
    alpha = np.array([0.1, 0.2, 0.4, 0.8])
    planted = plant(np.random.default_rng(0).dirichlet(alpha, 1000), word_prior=0.05)
    model = LDA(4, optimize_priors=True, random_state=0, n_jobs=1).fit(planted.counts)
    np.testing.assert_allclose(model.doc_topic_prior_[planted.order(model)], alpha, rtol=0.2)
    assert model.topic_word_prior_ == pytest.approx(0.05, rel=0.3)
