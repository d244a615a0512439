"""Similarities as points on one scale, on which relevance ends at about zero."""

from typing import NamedTuple, Self

import numpy as np

from pictopic.arrays import Floats, Mask, best_first

TYPED_POINTS = 3.0
"""What a photo gains by carrying every word of the query as a keyword."""
UNSEEN_POINTS = -2.5
"""A photo with no vector yet ranks like an average one."""
UNLIKELY = -30.0
"""The log-odds of a keyword that learning did not even shortlist for a photo."""
UNWANTED_SHARE = 0.3
"""How much of its points for an excluded word a photo loses."""

_OWN_BEST_SHARE = 0.6
_LEADERS = 10
_PAGE = 20
_BLOCK_ROWS = 4096


def baseline_similarities(photos: Floats, general_subjects: Floats) -> Floats:
    """For each photo, its similarity to the best of many everyday subjects, and to the average one.

    Some photos are close to every text and some to none, so a query is judged against these.
    """
    blocks = np.split(photos, range(_BLOCK_ROWS, len(photos), _BLOCK_ROWS))
    best = np.concatenate([(block @ general_subjects.T).max(axis=1) for block in blocks])
    return np.column_stack([best, photos @ general_subjects.mean(axis=0)])


class Baselines(NamedTuple):
    """The similarities to a text that earn no points."""

    strict: Floats
    """One point below each photo's best subject. It tells best whether a subject is there."""
    neutral: Floats
    """It follows only the photo's average subject, which is fairer to what is in the background."""
    typical: Floats
    """One value for all photos."""
    step: float
    """The similarity that earns one point."""

    @classmethod
    def of(cls, best: Floats, average: Floats, known: Mask, step: float) -> Self:
        typical_best, typical_average = (
            np.float32(values[known].mean() if known.any() else 0) for values in (best, average)
        )
        neutral = average + (typical_best - typical_average - step)
        strict = _OWN_BEST_SHARE * (best - step) + (1 - _OWN_BEST_SHARE) * neutral
        return cls(strict, neutral, np.array([typical_best - step]), step)

    def points(self, similarity: Floats, baseline: Floats, out: Floats | None = None) -> Floats:
        points = np.subtract(similarity, baseline, out=out)
        points *= 1 / self.step
        return points


def damping(departure: Floats, usual: float) -> float:
    """A name far from the average subject scores high on anything remotely like it."""
    return min(float(usual / (np.linalg.norm(departure) + 1e-9)) ** 0.5, 1.1)


def points_needed(points: Floats, eligible: Mask) -> float:
    """Where relevance ends among the eligible photos.

    If the best ten are good, the subject is there, and near misses get the benefit of the doubt,
    but only enough of them to fill a page. What lies far behind the best is something else.
    """
    page = points[best_first(points, eligible, _PAGE + 1)]
    if not len(page):
        return 0.0
    lead = float(page[:_LEADERS].mean())
    lenient = 0.1 - min(max(lead + 0.1, 0), 0.4)
    past_page = min(float(page[_PAGE]), lenient + 0.5) if len(page) > _PAGE else lenient
    return max(lenient, past_page, lead - 1.75)


def shows_unwanted(unwanted: Floats, wanted: Floats) -> Mask:
    """A tiger earns points for "lion" too, but far fewer than for "tiger"."""
    return (unwanted > -0.5) & (unwanted > wanted - 1)


def probability(log_odds: Floats) -> Floats:
    result: Floats = np.negative(log_odds)
    np.exp(result, out=result)
    result += 1
    return np.reciprocal(result, out=result)


def unlearned_log_odds(points: Floats) -> Floats:
    """The odds of a keyword that the collection has no examples of, from its name alone."""
    return 1.7 * points - 1.75
