import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import approx_fprime, minimize
from scipy.special import logsumexp, softmax

from pictopic.topics import CTM, PLSA
from pictopic.topics.aspects import Aspects
from pictopic.topics.expectation import Documents
from pictopic.topics.lanes import padded, padded_zeros
from pictopic.topics.logistic_normal import ascend, mean_gradient, variance_gradient
from pictopic.topics.threads import Team


class Problem:
    """One document under a random CTM, with the bound written out from its definition."""

    def __init__(self, length, n_topics=4, n_words=12):
        generator = np.random.default_rng(length)
        self.topics = generator.dirichlet(np.full(n_words, 0.5), n_topics)
        self.counts = generator.multinomial(length, self.topics[:2].mean(axis=0))
        self.mu = generator.normal(size=n_topics)
        root = generator.normal(size=(n_topics, n_topics))
        self.precision = np.linalg.inv(root @ root.T + np.eye(n_topics))
        self.mean = generator.normal(size=n_topics)
        self.variance = generator.uniform(0.2, 2, n_topics)

    def bound(self, mean, variance):
        return (
            self.counts @ np.log(np.exp(mean) @ self.topics)
            - self.counts.sum() * logsumexp(mean + variance / 2)
            - (mean - self.mu) @ self.precision @ (mean - self.mu) / 2
            - (self.precision.diagonal() @ variance - np.log(variance).sum()) / 2
        )

    def step(self):
        documents = Documents.of(sparse.csr_array(self.counts[None]))
        state, sums = (self.mean[None], self.variance[None]), padded_zeros(*self.topics.T.shape)
        return ascend(documents, 0, *state, self.mu, self.precision, padded(self.topics.T), sums, 1)


@pytest.mark.parametrize("length", [3, 200])
def test_ctm_gradients_match_finite_differences(length):
    p = Problem(length)
    topic_counts = softmax(p.mean[:, None] + np.log(p.topics), axis=0) @ p.counts
    predicted = length * softmax(p.mean + p.variance / 2)
    np.testing.assert_allclose(
        list(map(mean_gradient, topic_counts, predicted, p.precision @ (p.mean - p.mu))),
        approx_fprime(p.mean, lambda mean: p.bound(mean, p.variance)),
        atol=1e-4,
    )
    np.testing.assert_allclose(
        list(map(variance_gradient, p.variance, predicted, p.precision.diagonal())),
        approx_fprime(p.variance, lambda variance: p.bound(p.mean, variance)),
        atol=1e-4,
    )


@pytest.mark.parametrize("length", [1, 3, 200, 5000])
def test_ctm_steps_climb_to_the_optimum_of_the_bound(length):
    p = Problem(length)
    best = minimize(lambda x: -p.bound(x[:4], np.exp(x[4:])), np.zeros(8))
    bounds = []
    for _ in range(1000):
        reported = p.step()
        bounds.append(p.bound(p.mean, p.variance))
    assert np.diff(bounds).min() > -1e-6
    assert bounds[-1] == pytest.approx(-best.fun, abs=1e-3)
    assert reported == pytest.approx(bounds[-1], rel=1e-5)


def test_planted_correlations_are_found(plant):
    covariance = np.eye(6)
    covariance[0, 1] = covariance[1, 0] = 0.8
    covariance[2, 3] = covariance[3, 2] = -0.7
    logits = np.random.default_rng(0).multivariate_normal(np.zeros(6), 2 * covariance, 1500)
    planted = plant(softmax(logits, axis=1))
    model = CTM(6, random_state=0, n_jobs=2).fit(planted.counts)
    order = np.ix_(*[planted.order(model)] * 2)
    # Adding a constant to a document's logits changes nothing, so only centred ones can be known.
    truth = np.corrcoef((logits - logits.mean(axis=1, keepdims=True)).T)
    assert model.correlation_[order][0, 1] > 0.5
    np.testing.assert_allclose(model.correlation_[order], truth, atol=0.2)


def test_a_plsa_iteration_matches_the_dense_formulas():
    generator = np.random.default_rng(0)
    counts = generator.poisson(1, (9, 30))
    mixtures, topics = generator.dirichlet(np.ones(19), 9), generator.dirichlet(np.ones(30), 19)
    joint = mixtures[:, :, None] * topics
    expected = counts[:, None] * joint / joint.sum(axis=1, keepdims=True)

    rows = sparse.csr_array(counts)
    with Team(rows.indptr, 2, visits=1000) as team:
        aspects = Aspects(topics, mixtures, 0, team)
        log_likelihood = aspects.step(Documents.of(rows))

    assert team.size == 2
    assert log_likelihood == pytest.approx((counts * np.log(joint.sum(axis=1))).sum())
    for found, weights in (aspects.mixtures, expected.sum(2)), (aspects.topics.T, expected.sum(0)):
        np.testing.assert_allclose(found, weights / weights.sum(axis=1, keepdims=True), rtol=1e-5)


@pytest.mark.parametrize("model_type", [PLSA, CTM])
def test_em_stops_at_the_tolerance(model_type, planted):
    loose, strict = (
        model_type(5, tol=tol, max_iter=15, random_state=0).fit(planted.counts) for tol in (0.01, 0)
    )
    assert loose.n_iter_ < strict.n_iter_ == 15
