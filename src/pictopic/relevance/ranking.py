"""Similarities as points on one scale, on which relevance ends at about zero."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

TYPED_POINTS = 3.0
"""What a photo gains by carrying every word of the query as a keyword."""
UNSEEN_POINTS = -2.5
"""A photo with no vector yet ranks like an average one."""
UNLIKELY = -30.0
"""The log-odds of a keyword that learning did not even shortlist for a photo."""
UNWANTED_SHARE = 0.3
"""How much of its points for an excluded word a photo loses."""

_TEXT_UNIT = 0.02  # of text-to-image similarity, for one point
_IMAGE_UNIT = 0.06  # image-to-image similarity spreads wider
_ALIKE = 0.75
_OWN_BAR_SHARE = 0.6
_LEADERS = 10
_PAGE = 20
_BLOCK_ROWS = 4096


def relevance_bars(photos: Floats, general_subjects: Floats) -> Floats:
    """How well the best of many everyday subjects describes each photo.

    Some photos are close to every text and some to none, so a query is judged against this.
    """
    blocks = np.split(photos, range(_BLOCK_ROWS, len(photos), _BLOCK_ROWS))
    bars: Floats = np.concatenate([(block @ general_subjects.T).max(axis=1) for block in blocks])
    return bars


def text_baselines(bars: Floats, typical_bar: float) -> Floats:
    """The similarity that earns a photo no points: one point below its bar."""
    return _OWN_BAR_SHARE * bars + np.float32((1 - _OWN_BAR_SHARE) * typical_bar - _TEXT_UNIT)


def text_points(similarity: Floats, baselines: Floats) -> Floats:
    return (similarity - baselines) / _TEXT_UNIT


def image_points(similarity: Floats) -> Floats:
    return (similarity - _ALIKE) / _IMAGE_UNIT


def points_needed(points: Floats) -> float:
    """Where relevance ends, given the points of all candidates.

    If the best ten are good, the subject is there, and near misses get the benefit of the doubt,
    but only enough of them to fill a page. What lies far behind the best is something else.
    """
    if not len(points):
        return 0.0
    page = np.sort(np.partition(points, -min(_PAGE + 1, len(points)))[-_PAGE - 1 :])[::-1]
    lead = float(page[:_LEADERS].mean())
    lenient = 0.1 - min(max(lead + 0.1, 0), 0.4)
    past_page = min(float(page[_PAGE]), lenient + 0.5) if len(page) > _PAGE else lenient
    return max(lenient, past_page, lead - 1.75)


def shows_unwanted(unwanted: Floats, wanted: Floats) -> Mask:
    """A tiger earns points for "lion" too, but far fewer than for "tiger"."""
    return (unwanted > -0.5) & (unwanted > wanted - 1)


def probability(log_odds: Floats) -> Floats:
    result: Floats = 1 / (1 + np.exp(-log_odds))
    return result


def unlearned_log_odds(points: Floats) -> Floats:
    """The odds of a keyword that the collection has no examples of, from its name alone."""
    return 1.7 * points - 1.75


def best_first(scores: Floats, eligible: Mask, limit: int | None) -> NDArray[np.int64]:
    """The positions of the highest eligible scores. Ties keep their order."""
    ids = np.flatnonzero(eligible)
    if limit and limit < len(ids):
        ids = ids[scores[ids] >= np.partition(scores[ids], -limit)[-limit]]
    return ids[np.argsort(-scores[ids], kind="stable")[:limit]]
