import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from pictopic.arrays import unit_rows
from pictopic.relevance import ranking
from pictopic.relevance.related import RelatedKeywords

SUBJECTS, PHOTOS, DIMENSION = 30, 900, 64


@pytest.fixture(scope="module")
def world():
    """Each photo's vector and subject, and each subject's word."""
    rng = np.random.default_rng(0)
    subjects = np.arange(PHOTOS) % SUBJECTS
    words = np.eye(SUBJECTS, DIMENSION, dtype=np.float32)
    return unit_rows(words[subjects] + rng.normal(0, 0.1, (PHOTOS, DIMENSION))), subjects, words


def fitted(vectors, tags, words):
    tags = sparse.csr_array(tags, dtype=np.float32)
    return RelatedKeywords.of(vectors, tags, words, np.ones(len(words), bool))


def test_the_directions_are_a_ridge_regression(world):
    vectors, subjects, words = world
    tags = np.eye(SUBJECTS)[subjects]
    expected = Ridge(alpha=6).fit(vectors, tags).coef_
    np.testing.assert_allclose(fitted(vectors, tags, words).directions, expected, atol=2e-3)


def test_a_preset_changes_nothing(world):
    vectors, subjects, words = world
    tags = np.eye(SUBJECTS)[subjects] * (np.arange(PHOTOS) < 300)[:, None]
    plain = fitted(vectors, tags, words)
    preset = fitted(vectors, np.c_[tags, np.ones(PHOTOS)], np.r_[words, np.eye(1, DIMENSION, 63)])
    assert preset.belief_weight == pytest.approx(plain.belief_weight)
    np.testing.assert_allclose(
        preset.addition(words[3], 0.02, 3), plain.addition(words[3], 0.02, 3), atol=1e-4
    )


def test_beliefs_count_for_less_where_a_thing_has_many_names(world):
    vectors, subjects, words = world
    controlled = fitted(vectors, np.eye(SUBJECTS)[subjects], words)
    names = subjects + SUBJECTS * (np.arange(PHOTOS) // SUBJECTS % 3)
    free = fitted(vectors, np.eye(3 * SUBJECTS)[names], np.tile(words, (3, 1)))
    assert controlled.belief_weight == pytest.approx(ranking.FULL_BELIEF)
    assert free.belief_weight < ranking.FULL_BELIEF / 4


def test_a_word_that_is_no_keyword_draws_on_those_near_it(world):
    vectors, subjects, words = world
    related = fitted(vectors, np.eye(SUBJECTS)[subjects], words)
    added = vectors @ related.addition(words[0] + words[1], 0.02, None)
    assert added[subjects < 2].min() > np.percentile(added[subjects >= 2], 99)
    assert not related.addition(np.eye(DIMENSION, dtype=np.float32)[63], 0.02, None).any()


@pytest.mark.parametrize(
    ("best", "presence", "hits"),
    [
        (np.linspace(1.5, 0.3, 150), ranking.Presence.COMMON, 150),
        (np.r_[1.4, 1.4, 1.3, np.linspace(0.5, -0.9, 100)], ranking.Presence.RARE, 3),
        (np.linspace(0.4, -0.2, 15), ranking.Presence.ABSENT, 3),
    ],
)
def test_where_results_end(best, presence, hits):
    points = np.r_[best, np.full(5000, -2.5)].astype(np.float32)
    eligible = np.ones(len(points), bool)
    assert ranking.presence(points, eligible, 1, keyworded=True) == presence
    assert (points > ranking.points_needed(points, eligible, presence)).sum() == hits
