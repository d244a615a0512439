import numpy as np
import pytest
from sklearn.metrics import average_precision_score, precision_recall_fscore_support

from pictopic.evaluate.annotation import best_keywords, f1_at, keyword_map, photo_map

RNG = np.random.default_rng(0)
TRUTH = RNG.random((60, 12)) < 0.6
SCORES = TRUTH + RNG.normal(size=TRUTH.shape)


def test_f1_comes_from_mean_precision_and_mean_recall():
    given = best_keywords(SCORES, 5)
    assert (given.sum(axis=1) == 5).all()
    precision, recall, *_ = precision_recall_fscore_support(TRUTH, given, average="macro")
    assert f1_at(SCORES, TRUTH) == pytest.approx(2 / (1 / precision + 1 / recall))


def test_average_precisions_match_scikit_learn():
    assert keyword_map(SCORES, TRUTH) == pytest.approx(average_precision_score(TRUTH, SCORES))
    by_photo = average_precision_score(TRUTH, SCORES, average="samples")
    assert photo_map(SCORES, TRUTH) == pytest.approx(by_photo)


def test_a_photo_is_found_only_by_its_indexed_keywords():
    scores = np.array([[0.9, 0.8, 0], [0.1, 0.7, 0]])
    truth = np.array([[1, 1, 0], [0, 1, 0]])
    assert keyword_map(scores, truth) == 1
    assert keyword_map(scores, truth, indexed=1) == photo_map(scores, truth, indexed=1) == 0.75
