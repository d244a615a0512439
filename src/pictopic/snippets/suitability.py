"""Whether an ad suits a page at all. Scores cannot tell: feedback lifts the best, however poor."""

import math

import numpy as np

from pictopic.arrays import Floats, Ids, Mask, unit_rows
from pictopic.snippets.indexes import VectorIndex
from pictopic.snippets.subjects import Subjects

SUPPORTERS_AMONG = 50

_SUPPORTERS = 10
_AGREEMENT_WEIGHT, _USUAL_AGREEMENT = 0.5, 0.8
# Each bar rises with the number of ads, as does the best match by chance: (for one, for ten times).
_AD_BAR, _SUPPORT_BAR = (0.19, 0.04), (0.04, 0.1)
# The best of many passages is closer by chance alone.
_AD_HANDICAP, _SUPPORT_HANDICAP = 0.12, 0.2


class Suitability:
    """`views` are the sentence vectors of the whole page, and then of each passage."""

    def __init__(self, ads: VectorIndex, subjects: Subjects, views: Floats) -> None:
        self._ads, self._subjects, self._views = ads, subjects, views
        self._view_subjects = subjects.vectors(views)

    def of(self, rows: Ids, best: Ids) -> Mask:
        """The ads that are close to the page or a passage, if the `best` ads support the page."""
        if not _passes(self._support(best), _SUPPORT_BAR, _SUPPORT_HANDICAP, len(self._ads)):
            return np.zeros(len(rows), np.bool_)
        return _passes(self._closeness(rows, best), _AD_BAR, _AD_HANDICAP, len(self._ads))

    def _closeness(self, rows: Ids, best: Ids) -> Floats:
        """Views by ads: in meaning, but not only in what all ads share, and in subject."""
        ads = self._ads.originals(rows)
        centred = self._ads.query(self._views) @ self._ads.directions(rows).T
        # A shared subject excuses only the best few, or every ad on that subject would pass.
        most = np.where(np.isin(rows, best[:_SUPPORTERS]), np.inf, 0)
        return np.minimum(self._views @ ads.T, centred) + self._agreement(ads).clip(max=most)

    def _support(self, rows: Ids) -> Floats:
        """For each view, how much closer than the average ad it is to a blend of its nearest.

        Ads that are near a page by chance share one side of it. Those on its subject cover several.
        """
        ads = self._ads.originals(rows)
        nearest = np.argsort((self._ads.centre - self._views) @ ads.T)[:, :_SUPPORTERS]
        blends = unit_rows(ads[nearest].cumsum(axis=1))  # of the first, the first two, and so on
        cosines = np.einsum("vbd,vd->vb", blends, self._views)
        agreements = np.take_along_axis(self._agreement(ads), nearest, axis=1).cumsum(axis=1)
        agreements /= np.arange(1, nearest.shape[1] + 1)
        support = cosines - blends @ self._ads.centre + agreements
        return np.asarray(support[np.arange(len(support)), cosines.argmax(axis=1)])

    def _agreement(self, ads: Floats) -> Floats:
        overlap = self._view_subjects @ self._subjects.vectors(ads).T
        return np.asarray(_AGREEMENT_WEIGHT * (overlap - _USUAL_AGREEMENT))


def _passes(by_view: Floats, bar: tuple[float, float], handicap: float, ads: int) -> Mask:
    best = np.maximum(by_view[0], by_view[1:].max(axis=0, initial=-1) - handicap)
    return np.asarray(best >= bar[0] + bar[1] * math.log10(ads))
