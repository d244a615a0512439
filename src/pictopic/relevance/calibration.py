"""From evidence to the probability that a photo shows a keyword, learned from noisy tags alone.

Nobody says which tags are right. But if a photo shows a keyword with probability s, it carries it
with probability `recall` x s + `unsupported` x (1 - s), and that can be fitted to the tags.
"""

from collections.abc import Collection
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import expit

from pictopic.arrays import Floats, Ids
from pictopic.relevance.blas import one_thread
from pictopic.relevance.cells import Cells, Evidence
from pictopic.relevance.regression import logits
from pictopic.relevance.subject_traits import SubjectTraits

# Each signal's part of the model, and its weight in a collection too small to tell.
SIGNALS = {
    "ridge": ("ridge", 0.9),
    "ridge score": ("ridge", 0.2),
    "close vote": ("neighbours", 0.4),
    "wide vote": ("neighbours", 0.3),
    "text": ("text", 0.6),
    "known text": ("text", 0.2),
    "neighbours' text": ("text", -0.3),
    "agreement": ("text", -0.8),
    "rate": ("rate", 0.3),
    "company": ("context", 0.4),
    "related": ("context", 0.0),
    "frames": ("shoot", 0.2),
    "shoot": ("shoot", 0.4),
    "days": ("shoot", 0.2),
    "shoot of an unknown word": ("shoot", 0.2),
}
_PARTS = np.array([part for part, _ in SIGNALS.values()])
_PRIOR = np.array([weight for _, weight in SIGNALS.values()])
# The means and standard deviations of the priors: bias, recall, and its rise with `_detail`.
_GENERAL_PRIOR, _GENERAL_SD = [0.0, 1.0, 0.0], [1.0, 2.0, 0.5]
_RISE = len(SIGNALS) + 2  # its place among the parameters
_WEIGHT_SD, _OWN_SD = 0.3, [0.7, 0.15, 0.15]


def _signals(evidence: Evidence, traits: SubjectTraits, keywords: Ids) -> list[Floats]:
    """In the order of `SIGNALS`. Each is near zero for a photo that may well show the keyword."""
    rate, agreement = traits.rate[keywords], traits.text_agreement[keywords]
    supported = rate - traits.unsupported[keywords]
    base = rate + 1e-3
    return [
        np.log(np.maximum(evidence.ridge + supported, 0) / 0.3 + 0.03),
        np.arcsinh(evidence.ridge / traits.spread[keywords]) - 2,
        np.log(evidence.close_vote / 0.3 + 0.1),
        np.log(evidence.wide_vote / 0.3 + 0.1),
        evidence.text - 2,
        (evidence.text - 2) * agreement,
        evidence.neighbours_text - 1,
        agreement - 1,
        np.log(np.maximum(supported, 0) / 0.02 + 0.1),
        np.log((evidence.company / base + 0.5) / (evidence.others + 0.5)),
        3 * np.minimum(evidence.related, 0.6),
        evidence.frames,
        evidence.shoot,
        evidence.days,
        (evidence.shoot + evidence.days) * (1 - agreement.clip(0, 1)),
    ]


def _own_signals(evidence: Evidence) -> Floats:
    """Those on which each keyword has a weight of its own: bias, text, and shoot."""
    return np.array(
        [np.ones_like(evidence.text), evidence.text - 2, evidence.shoot + evidence.days]
    )


def _detail(evidence: Evidence) -> Floats:
    """Grows with the number of a photo's other subjects, and is zero at three."""
    return np.log(evidence.others.clip(1, 20) / 3)


class Calibration(NamedTuple):
    weights: Floats
    own_weights: Floats
    """`_own_signals` x keywords."""
    recall: Floats
    """The log-odds that a true keyword was typed, and their rise with the photo's `_detail`."""

    def shown(self, cells: Cells, traits: SubjectTraits) -> Floats:
        """The log-odds that each photo shows the keyword."""
        signals = _signals(cells.evidence, traits, cells.keywords)
        total = logits(self.own_weights, _own_signals(cells.evidence), cells.keywords)
        for weight, signal in zip(self.weights, signals, strict=True):
            total += weight * signal
        return total

    def recalls(self, cells: Cells) -> Floats:
        return np.asarray(expit(self.recall[0] + self.recall[1] * _detail(cells.evidence)))

    @classmethod
    def of(cls, cells: Cells, traits: SubjectTraits, without: Collection[str]) -> Self:
        """The most probable parameters, given the parts to leave out."""
        likelihood = _Likelihood(cells, traits, without)
        start = np.zeros(len(likelihood.mean))
        options = {"maxiter": 80, "ftol": 1e-6}
        # With a fixed number of keywords a photo, the typed cells are those with fewer others.
        bounds = Bounds(np.where(np.arange(len(start)) == _RISE, 0, -np.inf))
        with one_thread():
            best = minimize(likelihood, start, jac=True, bounds=bounds, options=options)
        return cls(*likelihood.parameters(best.x))


class PixelCalibration(Calibration):
    """One that leaves out the photo's other keywords, for where they are absent or in doubt."""


class _Likelihood:
    """The negative log-posterior, in steps from the prior mean that are scaled to be alike."""

    def __init__(self, cells: Cells, traits: SubjectTraits, without: Collection[str]) -> None:
        self._keywords, self._typed = cells.keywords, cells.typed
        self._signals = np.array(_signals(cells.evidence, traits, cells.keywords), np.float32)
        self._own, self._detail = _own_signals(cells.evidence), _detail(cells.evidence)
        # A keyword that pixels cannot confirm has nothing to teach about them.
        self._weights = cells.weights * cells.stands_for * traits.visual[cells.keywords]
        self._floor = traits.unsupported[cells.keywords]
        self._count = count = len(traits.rate)
        used = ~np.isin(_PARTS, list(without))
        own_used = np.repeat([True, "text" not in without, "shoot" not in without], count)
        self.mean = np.r_[_PRIOR * used, _GENERAL_PRIOR, np.zeros(len(own_used))]
        deviations = np.r_[[_WEIGHT_SD] * len(SIGNALS), _GENERAL_SD, np.repeat(_OWN_SD, count)]
        self._precision = deviations**-2.0
        tags = np.bincount(cells.keywords, self._weights * cells.typed, count)
        shared = np.r_[np.ones(len(SIGNALS) + 1), 1 / 20, 1 / 20] * tags.sum()
        information = np.r_[shared, np.tile(tags, len(_OWN_SD))] / 4
        self._scale = np.r_[used, 1, 1, 1, own_used] / np.sqrt(information + self._precision)

    def parameters(self, steps: Any) -> tuple[Floats, Floats, Floats]:
        """The fields of `Calibration`."""
        values = np.asarray(self.mean + self._scale * steps, np.float32)
        shared, bias, recall, own = np.split(values, np.cumsum([len(SIGNALS), 1, 2]))
        own[: self._count] += bias
        return shared, own.reshape(-1, self._count), recall

    def __call__(self, steps: Any) -> tuple[float, Any]:
        shared, own, (usual_recall, rise) = self.parameters(steps)
        shown = expit(shared @ self._signals + logits(own, self._own, self._keywords))
        recall = expit(usual_recall + rise * self._detail)
        carried = self._floor + (recall - self._floor) * shown
        chance = np.where(self._typed, carried, 1 - carried) + np.float32(1e-7)
        by_carried = np.where(self._typed, -self._weights, self._weights) / chance
        by_logit = by_carried * (recall - self._floor) * shown * (1 - shown)
        by_recall = by_carried * shown * recall * (1 - recall)
        gradient = np.concatenate(
            [
                self._signals @ by_logit,
                [by_logit.sum(), by_recall.sum(), by_recall @ self._detail],
                *(np.bincount(self._keywords, by_logit * own, self._count) for own in self._own),
            ]
        )
        departure = self._scale * steps
        loss = self._precision @ departure**2 / 2 - np.sum(
            self._weights * np.log(chance), dtype=float
        )
        return float(loss), (gradient + self._precision * departure) * self._scale
