import numpy as np
import pytest
from colour_world import DIMENSION, unit
from sklearn.linear_model import Ridge

from pictopic.collection.review import teaching


def test_the_fit_and_its_left_out_scores_are_those_of_a_weighted_ridge():
    rows = np.random.default_rng(0).normal(size=(40, 6))
    targets = np.repeat([1, 0, 0], [5, 3, 32])
    weights = np.repeat([1 / 5, 1 / 8, 1 / 32], [5, 3, 32])

    def reference(weights):
        return Ridge(teaching._RIDGE, fit_intercept=False).fit(rows, targets, weights).coef_

    direction, left_out = teaching._fit(rows[:5], rows[5:8], rows[8:])
    assert direction == pytest.approx(reference(weights))
    without = [rows[row] @ reference(weights * (np.arange(40) != row)) for row in range(8)]
    assert left_out == pytest.approx(without)


@pytest.fixture
def paths(collection):
    """Of four kinds of photo, in turn."""
    vectors = np.random.default_rng(0).normal(0, 0.05, (400, DIMENSION))
    vectors[np.arange(400), np.arange(400) % 4 + 4] += 1
    paths = [f"/{number % 4}/{number}.jpg" for number in range(400)]
    collection.add_vectors(paths, unit(vectors))
    return paths


def test_only_photos_like_the_examples_are_likely(collection, paths):
    collection.add_keyword("XK-7", paths[:20:4])
    proposals = collection.propose("xk-7")
    assert {each.path for each in proposals[:95]} == set(paths[20::4])
    assert not any(each.likely for each in proposals[95:])


def test_rounds_that_are_all_right_stay_ticked(collection, paths):
    collection.add_keyword("XK-7", paths[:20:4])
    for _ in range(2):
        proposals = collection.propose("xk-7", 30)
        assert all(each.likely for each in proposals)
        collection.add_keyword("XK-7", [each.path for each in proposals])


def test_examples_with_nothing_in_common_vouch_for_no_photo(collection, paths):
    collection.add_keyword("XK-7", paths[:8])
    assert not any(each.likely for each in collection.propose("xk-7"))
