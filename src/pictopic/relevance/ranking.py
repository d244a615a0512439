"""Similarities as points on one scale, on which relevance ends at about zero."""

from enum import Enum, auto
from typing import NamedTuple, Self

import numpy as np

from pictopic.arrays import Floats, Ids, Mask, best_first

TYPED_POINTS = 3.0
"""What a photo gains by carrying every word of the query as a keyword."""
UNSEEN_POINTS = -2.5
"""A photo with no vector yet ranks like an average one."""
UNLIKELY = -30.0
"""The log-odds of a keyword that learning did not even shortlist for a photo."""
STATED_POINTS = 0.4
"""What its being typed adds to the belief in a keyword."""
PLAIN_POINTS = 1.3
"""From here a photo shows a subject even if no other does."""
FULL_BELIEF = 2.5
"""The points for one unit of learned log-odds, where keywords are used consistently."""
DETAIL_POINTS = -0.3
"""From here a photo probably shows a thing, though not as its main subject."""
UNWANTED_POINTS = -1.4
"""From here a photo may well show a thing, if only in the background."""

_OWN_BEST_SHARE = 0.6
_LENIENT_BEST_SHARE, _LENIENT_AVERAGE_SHARE = 0.15, 0.65
_LEAST_LOG_ODDS, _SURE_LOG_ODDS = -6.0, 1.0
_SURE_POINTS = 0.5
_BACKGROUND_POINTS = 1.0
_FAR_AHEAD = 0.25  # more points are needed only if the best photos leave the rest behind
_NEAREST = 3
_USUAL_POINTS = -2.5  # of a photo for an unrelated text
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
    lenient: Floats
    """It follows mostly the photo's average subject, which is fairer to what is in the background.
    And only in part, since a photo that is close to many subjects has many in it."""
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
        lenient = _LENIENT_BEST_SHARE * (best - typical_best) + (typical_best - step)
        lenient += _LENIENT_AVERAGE_SHARE * (average - typical_average)
        return cls(strict, lenient, np.array([typical_best - step]), step)

    def points(self, similarity: Floats, baseline: Floats, out: Floats | None = None) -> Floats:
        points = np.subtract(similarity, baseline, out=out)
        points *= 1 / self.step
        return points


def damping(specificity: float) -> float:
    """A name far from the average subject scores high on anything remotely like it."""
    return min(float((specificity + 1e-9) ** -0.5), 1.1)


def nonsense_points(closeness: float) -> float:
    """A string that means nothing is a little like many photos, and like other such strings."""
    return 2 * max(closeness - 0.25, 0)


def text_weight(familiarity: float) -> float:
    """Even for a private word, the text model breaks ties."""
    return float(np.interp(familiarity, [0, 1], [0.125, 1]))


def belief_points(log_odds: Floats, weight: float, level: bool) -> Floats:
    """Among photos that learning thinks very unlikely, the rest of the score sets the order."""
    points = log_odds.clip(_LEAST_LOG_ODDS, _SURE_LOG_ODDS if level else None)
    points *= weight
    return points


def levelled(points: Floats) -> Floats:
    """Past showing a subject, showing it better counts for little."""
    return points - np.float32(0.75) * (points - _SURE_POINTS).clip(0)


class Presence(Enum):
    COMMON = auto()
    RARE = auto()
    ABSENT = auto()


def presence(points: Floats, eligible: Mask, specificity: float, keyworded: bool) -> Presence:
    """Of a subject that is no keyword, which tells against it if the collection is `keyworded`.

    One that is there lifts its best photos, and also a wider circle of photos like those.
    """
    circle = min(int(np.count_nonzero(eligible)) // 50 + 1, 100)
    best = points[best_first(points, eligible, circle)]
    if not len(best):
        return Presence.ABSENT
    lift = (best[: circle // 10 + 1].mean() + best[-1]) / 2 - 0.9 * (specificity - 1)
    if lift < (-0.5 if keyworded else -0.7):
        return Presence.ABSENT
    return Presence.RARE if keyworded and lift < 0.1 else Presence.COMMON


def points_needed(points: Floats, eligible: Mask, subject: Presence) -> float:
    """Where relevance ends among the eligible photos.

    If the best ten are good, the subject is there, and near misses get the benefit of the doubt,
    but only enough of them to fill a page. What lies far behind the best is something else, and
    sooner so for a rare subject. Of one that seems absent, only the nearest few are left.
    """
    page = points[best_first(points, eligible, _PAGE + 1)]
    if not len(page):
        return 0.0
    lead = float(page[:_LEADERS].mean())
    lenient = 0.1 - min(max(lead + 0.1, 0), 0.4)
    past_page = min(float(page[_PAGE]), lenient + 0.5) if len(page) > _PAGE else lenient
    strict = -np.inf
    if subject != Presence.COMMON:
        strict = float(page[:_NEAREST].mean()) - 0.6
    if subject == Presence.ABSENT and len(page) > _NEAREST:
        strict = max(strict, float(page[_NEAREST]))
    return max(lenient, past_page, lead - 1.75, min(strict, PLAIN_POINTS))


def in_background(order: Floats, points: Floats, eligible: Mask, needed: float) -> Ids:
    """Those on the first page that miss the points only because their main subject is another."""
    page = best_first(order, eligible, _PAGE)
    if needed > _FAR_AHEAD or np.count_nonzero(points[page] > needed) <= _NEAREST:
        return page[:0]
    return page[points[page] > needed - _BACKGROUND_POINTS]


def is_next_to_nothing(points: Floats) -> bool:
    """Whether these hits are few, and none of them a good one."""
    return len(points) <= _NEAREST and not (points > 1).any()


def beyond_wanted(unwanted: Floats, wanted: Floats, closeness: float) -> Floats:
    """The points for one text that a related one does not explain: a tiger is much like a lion."""
    share = np.float32(np.interp(closeness, [0.15, 0.5], [0, 0.55]))
    return unwanted - share * (wanted - _USUAL_POINTS).clip(0)


def probability(log_odds: Floats) -> Floats:
    result: Floats = np.negative(log_odds)
    np.exp(result, out=result)
    result += 1
    return np.reciprocal(result, out=result)


def unlearned_log_odds(points: Floats) -> Floats:
    """The odds of a keyword that the collection has no examples of, from its name alone."""
    return 1.7 * points - 1.75
