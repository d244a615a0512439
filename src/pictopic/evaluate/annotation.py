"""Measures of keyword scores against the truth. Both are photos x keywords arrays."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pictopic.evaluate.ranking import average_precision

Scores = NDArray[Any]
Marks = NDArray[np.bool_]


class AnnotationScore(NamedTuple):
    precision: float
    recall: float
    f1: float


def best_keywords(scores: Scores, count: int) -> Marks:
    """Marks each photo's `count` highest scores."""
    marks = np.zeros(scores.shape, bool)
    np.put_along_axis(marks, np.argsort(-scores, axis=1, kind="stable")[:, :count], True, axis=1)
    return marks


def annotation_score(given: Marks, truth: Scores) -> AnnotationScore:
    """Precision and recall averaged over the keywords that occur, and the F1 of those means.

    A keyword that is never given has a precision of zero.
    """
    occurs = truth.any(axis=0)
    given, true = given[:, occurs], truth[:, occurs] > 0
    right = (given & true).sum(axis=0)
    precision = float(np.mean(right / np.maximum(given.sum(axis=0), 1)))
    recall = float(np.mean(right / true.sum(axis=0)))
    return AnnotationScore(precision, recall, 2 * precision * recall / (precision + recall or 1))


def f1_at(scores: Scores, truth: Scores, count: int = 5) -> float:
    return annotation_score(best_keywords(scores, count), truth).f1


def keyword_map(scores: Scores, truth: Scores, indexed: int | None = None) -> float:
    """The mean over one-word queries of the average precision of the ranked photos.

    With `indexed`, a photo is found only by that many of its best keywords.
    """
    return _mean_average_precision(scores.T, truth.T, _findable(scores, indexed).T)


def photo_map(scores: Scores, truth: Scores, indexed: int | None = None) -> float:
    """The mean over photos of the average precision of their ranked keywords."""
    return _mean_average_precision(scores, truth, _findable(scores, indexed))


def _findable(scores: Scores, indexed: int | None) -> Marks:
    return best_keywords(scores, indexed or scores.shape[1])


def _mean_average_precision(scores: Scores, truth: Scores, findable: Marks) -> float:
    precisions = []
    for row, true, found in zip(scores, truth, findable, strict=True):
        if relevant := set(np.flatnonzero(true).tolist()):
            order = np.argsort(-row, kind="stable")
            precisions.append(average_precision(order[found[order]].tolist(), relevant))
    return float(np.mean(precisions))
