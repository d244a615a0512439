import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import LinearSVC

from pictopic.annotate import CMLMI, MISVM
from pictopic.annotate.hinge import solve_hinge
from pictopic.annotate.kernel_map import KernelMap


def test_the_solver_matches_liblinear_also_when_resumed():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(200, 5)).astype(np.float32)
    signs = np.sign(points[:, 0] + rng.normal(size=200))
    duals, weights = np.zeros(200), np.zeros(5, np.float32)
    for costs in (np.full(200, 0.3), rng.choice([0, 0.1, 0.5], 200)):
        solve_hinge(points, np.arange(200), signs, costs, duals, weights, 1e-4)
        peer = LinearSVC(loss="hinge", fit_intercept=False, tol=1e-6, max_iter=10**5)
        np.testing.assert_allclose(weights, peer.fit(points, signs, costs).coef_[0], atol=5e-3)


def test_mapped_points_multiply_to_the_gaussian_kernel():
    rng = np.random.default_rng(0)
    points = rng.normal(5, 3, (40, 6)).astype(np.float32)
    mapped = KernelMap(points, 40, 1.5, rng)(points)[:, :-1]
    expected = rbf_kernel(points, gamma=1.5 / (2 * points.var(axis=0).sum()))
    np.testing.assert_allclose(mapped @ mapped.T, expected, atol=5e-3)


@pytest.fixture(scope="module")
def world():
    """A tiger is a small thing in one region of half the forests. Forests show in the whole."""
    rng = np.random.default_rng(0)
    forest, place = rng.random(800) < 0.3, rng.integers(5, size=800)
    tiger = forest & (rng.random(800) < 0.5)
    whole, regions = rng.normal(size=(800, 4)), rng.normal(size=(800, 5, 4))
    whole[forest, 0] += 5
    regions[tiger, place[tiger], 1] += 5
    return whole, regions, np.c_[tiger, forest], place


def test_misvm_finds_the_region_that_holds_the_thing(world):
    _, regions, tags, place = world
    model = MISVM(n_landmarks=100).fit(regions[:500], tags[:500])
    assert roc_auc_score(tags[500:, 0], model.decision_function(regions[500:])[:, 0]) > 0.97
    found = model.region_scores(regions[500:])[..., 0].argmax(axis=1)
    assert (found == place[500:])[tags[500:, 0]].mean() > 0.9


def test_held_out_scores_know_nothing_of_their_own_labels():
    rng = np.random.default_rng(0)
    noise, tags = rng.normal(size=(300, 50)), rng.random((300, 1)) < 0.3
    model = MISVM().fit(noise, tags)
    assert roc_auc_score(tags, model.decision_function(noise)) > 0.9
    assert roc_auc_score(tags, model.held_out_scores_) < 0.6


def test_the_finer_level_separates_a_thing_from_its_scene(world):
    whole, regions, tags, place = world
    template = CMLMI(MISVM(n_landmarks=100))
    coarse = clone(template).fit([whole[:500]], tags[:500]).predict([whole[500:]])
    model = clone(template).fit([whole[:500], regions[:500]], tags[:500])
    new = [whole[500:], regions[500:]]
    assert f1_score(tags[500:, 0], coarse[:, 0]) < 0.8
    assert f1_score(tags[500:], model.predict(new), average=None).min() > 0.9
    assert (model.best_regions(new)[1][:, 0] == place[500:])[tags[500:, 0]].mean() > 0.9


def test_finer_levels_learn_from_the_hard_counter_examples(world, monkeypatch):
    whole, regions, tags, _ = world
    samples, fit = [], MISVM.fit
    monkeypatch.setattr(MISVM, "fit", lambda *given: samples.append(given[3]) or fit(*given))
    CMLMI(MISVM(n_landmarks=50), negative_ratio=1).fit([whole, regions], tags)
    (tiger, forest), drawn = tags.T, samples[1][:, 0]
    assert (drawn[tiger].all(), drawn.sum()) == (True, 2 * tiger.sum())
    assert forest[drawn & ~tiger].mean() > 1.5 * forest[~tiger].mean()


def test_a_keyword_on_every_photo_on_one_or_on_none(world):
    whole, regions = (kind[:12] for kind in world[:2])
    tags = np.c_[np.ones(12), np.eye(12)[0], np.zeros(12)]
    scores = CMLMI().fit([whole, regions], tags).decision_function([whole, regions])
    assert (scores[:, 0] > 0).all()
    assert scores[:, 1].argmax() == 0
    assert (scores[1:, 1] > 0).mean() < 0.3
    assert (scores[:, 2] < 0).all()
