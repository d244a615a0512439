import numpy as np
import pytest
from colour_world import unit
from scipy import sparse
from scipy.special import expit
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression

from pictopic.relevance import kernel, regression
from pictopic.relevance.kinds import Hints
from pictopic.relevance.model import PhotoArrays, RelevanceModel
from pictopic.relevance.shoots import DAY, HOUR, Circumstances
from pictopic.relevance.tags import Tags

OSLO, BERGEN, NOWHERE = (59.9, 10.7), (60.4, 5.3), (np.nan, np.nan)


def test_a_shoot_ends_with_a_pause_a_move_or_its_folder():
    rows = [
        ("a", 0, 1, OSLO),
        ("a", HOUR, 1, NOWHERE),
        ("b", DAY, 1, OSLO),
        ("c", DAY + HOUR, 1, BERGEN),
        ("d", HOUR / 2, 2, OSLO),
        ("e", np.nan, 2, NOWHERE),
        ("f", np.nan, 3, NOWHERE),
        ("f", np.nan, 3, NOWHERE),
    ]
    names, *facts = map(np.array, zip(*rows, strict=True))
    shoots = Circumstances.of(*facts).shoots
    assert ((shoots[:, None] == shoots) == (names[:, None] == names)).all()


def test_one_folder_of_undated_photos_is_no_shoot():
    times, _, positions, _ = Circumstances.unknown(5)
    assert len(set(Circumstances.of(times, np.ones(5, int), positions).shoots)) == 5


def test_teaching_a_keyword_equals_fitting_with_those_photos():
    rng = np.random.default_rng(0)
    points, tags = unit(rng.normal(size=(30, 8))), (rng.random((30, 1)) < 0.4).astype(np.float32)
    ones, nothing = np.ones(30, np.float32), np.zeros(1, np.float32)
    fit = kernel.RidgeFit.of(points, nothing, [(points[6:], sparse.csr_array(tags[6:]), ones[6:])])
    leaks = fit.teach(0, points[:6], tags[:6, 0], ones[:6])
    peer = KernelRidge(alpha=kernel._RIDGE, kernel="rbf", gamma=kernel._SHARPNESS / 2)
    predicted = fit.ridge.predict(points)
    np.testing.assert_allclose(predicted, peer.fit(points, tags).predict(points), atol=5e-3)
    left_out = peer.fit(points[1:], tags[1:]).predict(points[:1])
    np.testing.assert_allclose(predicted[:1] - leaks[0], left_out, atol=5e-3)


def test_the_regression_is_logistic_with_a_shared_and_an_own_weight():
    rng = np.random.default_rng(0)
    signals, keywords = rng.normal(size=(1, 400)).astype(np.float32), rng.integers(2, size=400)
    typed = rng.random(400) < expit(signals[0] * (1 + keywords))
    ones, spread = np.ones(400, np.float32), regression._SHARED_SD
    found = regression.fit_weights(
        signals,
        keywords,
        2,
        typed=typed,
        weights=ones,
        offsets=0 * ones,
        priors=np.array([[0, spread]]),
    )
    design = signals.T * np.column_stack([ones, keywords == 0, keywords == 1])
    shared, *own = LogisticRegression(C=spread**2, fit_intercept=False).fit(design, typed).coef_[0]
    assert found[0] == pytest.approx(shared + np.array(own), abs=0.02)


@pytest.mark.parametrize("share", [0, 0.02, 0.1])
def test_flipped_labels_are_found_where_each_photo_has_one(share):
    rng = np.random.default_rng(0)
    looks, true = unit(rng.normal(size=(8, 32))), rng.integers(8, size=800)
    flipped = np.arange(800) < share * 800
    labels = np.where(flipped, (true + rng.integers(1, 8, 800)) % 8, true)
    photos = PhotoArrays.plain(
        unit(looks[true] + rng.normal(0, 0.15, (800, 32))), np.eye(8)[labels]
    )
    words = unit(rng.normal(size=looks.shape))
    log_odds = RelevanceModel().fit(photos, words, neutral_word=0 * words[0]).log_odds_.toarray()
    assert ((log_odds[np.arange(800), labels] < 0) != flipped).sum() <= 2
    assert (log_odds.argmax(axis=1) == true).mean() > 0.99


@pytest.mark.parametrize("seed", range(40))
def test_any_small_collection_gets_finite_beliefs_for_all_its_tags(seed):
    rng = np.random.default_rng(seed)
    photos, keywords = rng.choice([10, 12, 60]), rng.choice([1, 2, 9])

    def some(*shape):
        return rng.random(shape) < rng.choice([0, 0.1, 0.5, 1])

    carried, rows = some(photos, keywords), np.arange(photos)
    carried[rng.integers(photos, size=keywords), np.arange(keywords)] = True
    tags = Tags.of(sparse.csr_array(carried), sparse.csr_array(some(photos, keywords)))
    times = np.where(
        some(photos), rng.choice([0, HOUR, 30 * DAY]) * rng.normal(size=photos), np.nan
    )
    positions = np.where(some(photos, 1), rng.normal(size=(photos, 2)), np.nan)
    where = Circumstances.of(times, rng.integers(rng.choice([1, 5]), size=photos), positions)
    vectors = unit(1 + rng.choice([0, 1, 1]) * rng.normal(size=(photos, 16)))
    arrays = PhotoArrays(vectors, tags, where, np.where(some(photos), rows % 2, rows))
    arrays.pictures[:2] = 0, 1
    hints = Hints.none(keywords)._replace(kinds=rng.choice([-1, -1, 0, 1, 2, 3], keywords))
    words = unit(rng.normal(size=(keywords, 16)))
    model = RelevanceModel().fit(arrays, words, neutral_word=0 * words[0], hints=hints)
    for log_odds in model.log_odds_, model.predict(arrays, model.weights_, rows):
        assert np.isfinite(log_odds.data).all()
        assert log_odds.toarray()[carried].all()
