import numpy as np
import pytest
from colour_world import unit
from scipy import sparse
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import average_precision_score

from pictopic.relevance import calibration, kernel
from pictopic.relevance.model import PhotoArrays, RelevanceModel

PHOTOS, KEYWORDS, DIMENSION = 900, 20, 48


def world(seed=0):
    """Photos that each show two of the keywords, and word vectors that know them only roughly."""
    rng = np.random.default_rng(seed)
    looks = unit(rng.normal(size=(KEYWORDS, DIMENSION)))
    truth = rng.random((PHOTOS, KEYWORDS)).argsort(axis=1) < 2
    vectors = unit(truth @ looks + rng.normal(0, 0.12, (PHOTOS, DIMENSION)))
    return rng, truth, vectors, unit(looks + rng.normal(0, 0.25, looks.shape))


def fit(vectors, tags, words, **options):
    words = np.resize(words, (tags.shape[1], DIMENSION))
    words[KEYWORDS:] = unit(np.random.default_rng(9).normal(size=words[KEYWORDS:].shape))
    neutral = np.zeros(DIMENSION, np.float32)
    return RelevanceModel().fit(
        PhotoArrays.plain(vectors, tags), words, neutral_word=neutral, **options
    )


def chances(log_odds):
    dense = log_odds.toarray()
    return np.where(dense == 0, 0, expit(dense))


def test_leaving_one_out_equals_refitting_without_it():
    rng = np.random.default_rng(0)
    points, tags = unit(rng.normal(size=(30, 8))), (rng.random((30, 3)) < 0.3).astype(np.float32)
    weights, rates = rng.uniform(0.2, 1, 30).astype(np.float32), tags.mean(axis=0)
    ridge = kernel.RidgeFit.of(points, rates, [(points, sparse.csr_array(tags), weights)])
    peer = KernelRidge(alpha=kernel._RIDGE, kernel="rbf", gamma=kernel._SHARPNESS / 2)
    expected = peer.fit(points[1:], (tags - rates)[1:], weights[1:]).predict(points[:1])
    np.testing.assert_allclose(
        ridge.left_out(points, tags - rates, weights)[:1], expected, atol=5e-3
    )


def test_the_gradient_of_the_likelihood_matches_finite_differences(monkeypatch):
    objectives = []
    minimize = calibration.minimize
    monkeypatch.setattr(
        calibration, "minimize", lambda f, *a, **k: objectives.append(f) or minimize(f, *a, **k)
    )
    _, truth, vectors, words = world()
    fit(vectors[:100], truth[:100], words)
    steps = np.random.default_rng(0).normal(0, 0.5, len(objectives[-1].mean))
    numeric = approx_fprime(steps, lambda at: objectives[-1](at)[0], 1e-2)
    np.testing.assert_allclose(objectives[-1](steps)[1], numeric, rtol=0.01, atol=0.03)


@pytest.mark.parametrize("words_are_known", [True, False])
def test_planted_noise_is_measured_and_undone(words_are_known):
    rng, truth, vectors, words = world()
    tags = rng.random(truth.shape) < np.where(truth, 0.6, 0.03)
    model = fit(vectors, tags, words if words_are_known else unit(rng.normal(size=words.shape)))
    believed = chances(model.log_odds_)
    assert expit(model.subjects_.calibration_.recall[0]) == pytest.approx(0.6, abs=0.15)
    assert np.median(model.subjects_.traits_.mistaken) == pytest.approx(0.03, abs=0.01)
    assert average_precision_score(~truth[tags], 1 - believed[tags]) > 0.95
    assert average_precision_score(truth[~tags], believed[~tags]) > 0.9


def test_a_tidy_collection_is_left_as_it_is():
    _, truth, vectors, words = world()
    assert ((chances(fit(vectors, truth, words).log_odds_) > 0.5) == truth).mean() > 0.999


def test_swapped_keywords_are_distrusted_but_many_keywords_are_not():
    rng, truth, vectors, words = world()
    tags = np.hstack([truth, np.zeros((PHOTOS, 15), bool)])
    tags[:250, :KEYWORDS] = truth[-250:]
    tags[250:330, KEYWORDS:] = rng.random((80, 15)) < 0.7
    weights = fit(vectors, tags, words).weights_[0]
    assert weights[:250][~(truth[:250] & truth[-250:]).any(axis=1)].mean() < 0.15
    assert weights[250:330].min() > 0.8


def test_untagged_photos_are_unknown_rather_than_negative():
    _, truth, vectors, words = world()
    believed = chances(fit(vectors, truth * (np.arange(PHOTOS) < 400)[:, None], words).log_odds_)
    assert believed[400:][truth[400:]].mean() > 0.75
    assert believed[400:][~truth[400:]].mean() < 0.05


@pytest.mark.parametrize("share", [0.005, 0.03, 0.4, 1.0])
def test_a_keyword_that_pixels_cannot_confirm_is_neither_wrong_nor_spread(share):
    rng, truth, vectors, words = world()
    year = rng.random(PHOTOS) < share
    tags = np.column_stack([rng.random(truth.shape) < np.where(truth, 0.5, 0.05), year])
    model = fit(vectors, tags, words)
    believed = chances(model.log_odds_)[:, -1]
    assert ((1 - believed[year]) * model.traits_.proven[-1]).max() < (0.5 if share < 0.01 else 0.1)
    assert believed[~year].max(initial=0) < 0.3


def test_three_examples_teach_a_word_in_an_untagged_collection():
    rng, truth, vectors, _ = world()
    tags = np.zeros((PHOTOS, 1))
    tags[np.flatnonzero(truth[:, 0])[:3]] = 1
    believed = chances(fit(vectors, tags, unit(rng.normal(size=(1, DIMENSION)))).log_odds_)
    assert average_precision_score(truth[:, 0], believed[:, 0]) > 0.6


def test_photos_added_later_are_judged_by_the_stored_model():
    _, truth, vectors, words = world()
    model = fit(vectors[:800], truth[:800], words)
    stored = RelevanceModel.from_parts({type(part): part for part in model.parts()}.get)
    tags = sparse.csr_array(truth * (np.arange(PHOTOS) < 800)[:, None])
    weights = np.pad(model.weights_, [(0, 0), (0, 100)])
    later = stored.predict(PhotoArrays.plain(vectors, tags), weights, np.arange(800, PHOTOS))
    assert average_precision_score(truth[800:], chances(later)) > 0.95


def test_the_frames_of_a_burst_do_not_confirm_one_another():
    rng, truth, vectors, words = world()
    tags = rng.random(truth.shape) < np.where(truth, 0.6, 0.03)
    frames = np.repeat(np.arange(PHOTOS), rng.choice([1, 2, 6], PHOTOS))
    burst = unit(vectors[frames] + rng.normal(0, 0.015, (len(frames), DIMENSION)))
    believed = chances(fit(burst, tags[frames], words).log_odds_)
    wrong, right = tags[frames] & ~truth[frames], tags[frames] & truth[frames]
    assert believed[wrong].mean() < 0.2
    assert believed[right].mean() > 0.9
