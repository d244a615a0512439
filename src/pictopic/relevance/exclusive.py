"""Labels of which each photo has exactly one, as in a classification data set.

There, a label is wrong to the degree that another fits better.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from pictopic.arrays import AnyFloats, Floats, Ids, Mask
from pictopic.relevance.cells import Cells
from pictopic.relevance.tags import Tags

_SINGLE_SHARE = 0.95
_LEAST_PHOTOS_A_LABEL = 5  # on average
_LEAST_ACCURACY = 0.6  # below it, photos show several of the keywords and were given just one
_PRIOR_FLIPS = 0.02


def exclusive_labels(tags: Tags) -> Mask:
    """The keywords that are given as labels, if nearly every keyworded photo has just one."""
    given, labels = tags.given.sum(axis=1), tags.given.sum(axis=0) > 0
    single = np.count_nonzero(given == 1)
    enough = max(_SINGLE_SHARE * np.count_nonzero(given), _LEAST_PHOTOS_A_LABEL * labels.sum())
    return np.asarray(labels & (single >= enough) & (labels.sum() > 1))


class Exclusion(NamedTuple):
    labels: Mask
    """None are marked if the keywords are not exclusive."""
    parameters: Floats
    """How sharply the best label wins, and the share of labels that were flipped."""

    @classmethod
    def of(cls, labels: Mask, cells: Cells, logits: Floats) -> Self:
        at = labels[cells.keywords] & (cells.weights > 0)
        photos, typed, logits = cells.photos[at], cells.typed[at], logits[at]
        if not typed.any():
            return cls(np.zeros_like(labels), np.zeros(2, np.float32))

        def loss(point: Any) -> float:
            fits, flips = _shares(photos, logits * np.exp(point[0]))[typed], expit(point[1])
            chances = fits * (1 - flips) + (1 - fits) * flips / (labels.sum() - 1)
            prior = _PRIOR_FLIPS * np.log(flips) + (1 - _PRIOR_FLIPS) * np.log1p(-flips)
            return float(point[0] ** 2 - 20 * prior - np.log(chances).sum())

        point = minimize(loss, [0, -3], bounds=[(-2, 2), (-8, 0)]).x
        accuracy = np.mean(_shares(photos, logits * np.exp(point[0]))[typed] > 0.5)
        parameters = np.array([np.exp(point[0]), expit(point[1])], np.float32)
        return cls(labels & (accuracy >= _LEAST_ACCURACY), parameters)

    def log_odds(self, cells: Cells, logits: Floats) -> AnyFloats:
        """For cells of the labels, given what was typed."""
        sharpness, flips = self.parameters
        typed_odds = np.log((1 - flips) * (self.labels.sum() - 1) / flips)
        shares = _shares(cells.photos, sharpness * logits + typed_odds * cells.typed)
        # A photo without a label may show none of them.
        labelled = np.bincount(cells.photos, cells.typed)[cells.photos] > 0
        shares *= np.where(labelled, 1, expit(logits + 2))
        return np.asarray(np.log((shares + 1e-12) / (1 - shares + 1e-9)))


def _shares(photos: Ids, logits: AnyFloats) -> AnyFloats:
    """The softmax over each photo's cells."""
    odds = np.exp(logits.astype(float).clip(-200, 200))
    return np.asarray(odds / np.bincount(photos, odds)[photos])
