import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import norm
from sklearn.base import clone
from sklearn.mixture import GaussianMixture

from pictopic.annotate import SML
from pictopic.annotate.mixtures import Mixture, fit_mixture, reduce_mixture


def in_order(weights, means, variances):
    order = np.argsort(means[:, 0])
    return np.c_[weights, means, variances][order]


def test_a_mixture_of_points_matches_scikit_learn():
    rng = np.random.default_rng(0)
    points = 1000 + np.r_[rng.normal(0, (1, 2), (300, 2)), rng.normal((4, 1), (1, 0.5), (700, 2))]
    ours = fit_mixture(points, 2, added_variance=0, tol=1e-7)
    peer = GaussianMixture(2, covariance_type="diag", tol=1e-7, random_state=0).fit(points)
    expected = in_order(peer.weights_, peer.means_, peer.covariances_)
    np.testing.assert_allclose(in_order(*ours), expected, atol=0.01)


def test_merged_components_keep_their_moments():
    means = np.array([[-1.0], [1], [99], [103]])
    items = Mixture(np.array([0.1, 0.1, 0.6, 0.2]), means, np.array([[1.0], [3], [1], [1]]))
    merged = reduce_mixture(items, 2, np.zeros(1))
    np.testing.assert_allclose(in_order(*merged), [[0.2, 0, 3], [0.8, 100, 4]], atol=1e-6)


@pytest.mark.parametrize("points", [np.zeros((50, 3)), np.full((50, 3), 7.3), np.ones((1, 3))])
def test_a_blank_photo_gives_a_usable_mixture(points):
    mixture = fit_mixture(points, 8)
    np.testing.assert_allclose(mixture.mean(), points[0], rtol=1e-5)
    assert np.isfinite(mixture.coefficients()).all()


@pytest.fixture(scope="module")
def world():
    """Each photo holds points of two of five things, and of a background that all share."""
    rng = np.random.default_rng(1)
    things = rng.normal(0, 3, (6, 6))
    chosen = [rng.permutation(5)[:2] for _ in range(200)]
    bags = [things[rng.choice([*pair, 5], 80)] + rng.normal(size=(80, 6)) for pair in chosen]
    return bags, np.array([np.isin(range(6), pair) for pair in chosen])


@pytest.mark.parametrize("settings", [{}, {"n_dimensions": 4}])
def test_sml_finds_planted_keywords_and_never_an_unseen_one(world, settings):
    bags, tags = world
    model = clone(SML(n_image_components=4, n_word_components=8, **settings))
    shares = model.fit(iter(bags[:170]), tags[:170]).predict_proba(bags[170:])
    assert np.take_along_axis(tags[170:], np.argsort(-shares)[:, :2], axis=1).mean() > 0.9
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    assert not shares[:, 5].any()


def test_sml_likelihoods_match_the_densities(world):
    bags, tags = world
    model = SML(n_image_components=2).fit(bags[:20], tags[:20, :5])
    expected = [
        logsumexp(norm.logpdf(bags[30][:, None], m, v**0.5).sum(axis=2), b=w, axis=1).mean()
        for w, m, v in model.word_mixtures_
    ]
    np.testing.assert_allclose(model.log_likelihood([bags[30]])[0], expected, rtol=1e-3)


@pytest.mark.parametrize(
    ("bags", "tags", "message"),
    [
        (np.ones((2, 3)), np.ones((3, 1)), "features of 2 photos, but tags of 3"),
        (np.ones((2, 3)), np.zeros((2, 1)), "no photo has a keyword"),
        (np.full((2, 3), np.nan), np.ones((2, 1)), "not finite"),
    ],
)
def test_unusable_input_is_named(bags, tags, message):
    with pytest.raises(ValueError, match=message):
        SML().fit(bags, tags)
