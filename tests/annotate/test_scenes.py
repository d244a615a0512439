import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier

from pictopic.annotate import FWT, SceneRefiner
from pictopic.annotate.feature_word_topic import candidate_weights, scene_model
from pictopic.annotate.refinement import dominant_topics, entropy_ratio

SCENES = np.arange(200) % 2
# Keywords 0 to 3 belong to one scene, and 4 to 7 to the other.
TAGS = (np.arange(8) // 4 == SCENES[:, None]) & (np.random.default_rng(0).random((200, 8)) < 0.8)


def test_weights_depend_on_differences_of_log_likelihood():
    scores = np.array([[-9000.0, -9001, -9003, -9004, -np.inf], [2, 2, 2, 2, 2]])
    expected = [[0.6, 0.4, 0, 0, 0], [0.2] * 5]
    np.testing.assert_allclose(candidate_weights(scores, 2), expected)
    np.testing.assert_allclose(candidate_weights(scores, 20)[0], np.array([4, 3, 1, 0, 0]) / 8)


@pytest.mark.parametrize("kind", ["plsa", "lda", "ctm"])
def test_a_keyword_of_the_scene_overtakes_a_stranger(kind):
    model = FWT(topics=scene_model(kind, 4)).fit_topics(TAGS)
    (shares,) = model.rerank(np.array([[5, 5, 3, 0, 4, 0, 0, 0.0]]))
    assert shares[2] > shares[4] > 0
    assert shares.sum() == pytest.approx(1)


def test_a_word_that_is_no_keyword_steers_the_scene():
    model = FWT(topics=scene_model("plsa", 4)).fit_topics(TAGS, words=np.eye(2)[SCENES])
    torn = np.tile([1.0, 0, 0, 0], (2, 2))
    first, second = model.rerank(torn, words=np.eye(2))
    assert first[0] > 2 * first[4]
    assert second[4] > 2 * second[0]
    assert model.rerank(torn)[0, 0] == pytest.approx(0.5, abs=0.05)


def test_any_scorer_can_be_the_base():
    features = np.eye(2)[SCENES]
    shares = FWT(RidgeClassifier(), n_candidates=4).fit(features, TAGS).predict_proba(np.eye(2))
    np.testing.assert_array_equal(shares > 0, np.eye(2).repeat(4, axis=1))


def test_the_entropy_ratio_chooses_how_many_topics_stay():
    mixtures = np.array([[0.9, 0.08, 0.02], [0.5, 0.42, 0.08], [0.4, 0.3, 0.3], [1, 0, 0]])
    expected = [[1, 0, 0], [0.5 / 0.92, 0.42 / 0.92, 0], [0.4, 0.3, 0.3], [1, 0, 0]]
    np.testing.assert_allclose(dominant_topics(mixtures), expected)
    ratios = entropy_ratio(np.array([[1, 0, 0], [0.5, 0.5, 0], [0.8, 0.2, 0]]))
    np.testing.assert_allclose(ratios, [0, 1, 0.7219], atol=1e-4)


def test_refinement_drops_only_a_keyword_of_a_lesser_scene():
    scores = np.array([[1, 1, 1, -1, 0.2, -1, -1, -1], [1, -1, -1, -1, 1, -1, -1, -1], [-1] * 8])
    expected = scores.copy()
    expected[0, 4] = 0
    np.testing.assert_array_equal(SceneRefiner(2).fit(TAGS).transform(scores), expected)
