import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from pictopic.evaluate.ranking import average_precision


def test_average_precision_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    scores, truth = rng.random(200), rng.random(200) < 0.2
    ours = average_precision(np.argsort(-scores), set(np.flatnonzero(truth)))
    assert ours == pytest.approx(average_precision_score(truth, scores))


def test_a_relevant_item_that_was_not_found_counts_against_it():
    assert average_precision("ab", {"a", "z"}) == 0.5
