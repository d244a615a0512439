"""From evidence to the probability that a photo shows a keyword, learned from noisy tags alone.

Nobody says which tags are right. But if a photo shows a keyword with probability s, it carries it
with probability `recall` x s + `unsupported` x (1 - s), and that can be fitted to the tags.
"""

from collections.abc import Collection
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from pictopic.arrays import Floats, Ids
from pictopic.relevance.blas import one_thread
from pictopic.relevance.cells import Cells, Evidence
from pictopic.relevance.traits import KeywordTraits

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
}
_PARTS = np.array([part for part, _ in SIGNALS.values()])
_PRIOR = np.array([weight for _, weight in SIGNALS.values()])
_PRIOR_BIAS, _PRIOR_RECALL = 0.0, 1.0
# Standard deviations of the priors: shared weights, bias, recall, then each keyword's own terms.
_WEIGHT_SD, _BIAS_SD, _RECALL_SD, _OFFSET_SD, _SLOPE_SD = 0.3, 1.0, 2.0, 0.7, 0.15


def _signals(evidence: Evidence, traits: KeywordTraits, keywords: Ids) -> list[Floats]:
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
    ]


class Calibration(NamedTuple):
    weights: Floats
    offsets: Floats
    """Each keyword's own bias."""
    slopes: Floats
    """Each keyword's own extra weight on the text score."""
    recall: Floats
    """The share of true keywords that were typed."""

    def logits(self, cells: Cells, traits: KeywordTraits) -> tuple[Floats, Floats]:
        """The log-odds from pixels, and what the photo's other keywords add to them."""
        evidence, keywords = cells.evidence, cells.keywords
        pixels = self.offsets[keywords] + self.slopes[keywords] * (evidence.text - 2)
        context = np.zeros_like(pixels)
        for part, weight, signal in zip(
            _PARTS, self.weights, _signals(evidence, traits, keywords), strict=True
        ):
            total = context if part == "context" else pixels
            total += weight * signal
        return pixels, context

    @classmethod
    def of(
        cls, cells: Cells, weights: Floats, traits: KeywordTraits, without: Collection[str]
    ) -> Self:
        """The most probable parameters, given photo weights and the parts to leave out."""
        likelihood = _Likelihood(cells, weights, traits, without)
        start = np.zeros(len(likelihood.mean))
        options = {"maxiter": 80, "ftol": 1e-6}
        with one_thread():
            steps = minimize(likelihood, start, jac=True, method="L-BFGS-B", options=options).x
        shared, (bias, recall), offsets, slopes = likelihood.split(likelihood.parameters(steps))
        return cls(shared, offsets + bias, slopes, np.array([expit(recall)], np.float32))


class _Likelihood:
    """The negative log-posterior, in steps from the prior mean that are scaled to be alike."""

    def __init__(
        self, cells: Cells, weights: Floats, traits: KeywordTraits, without: Collection[str]
    ) -> None:
        self._keywords, self._typed = cells.keywords, cells.typed
        self._signals = np.array(_signals(cells.evidence, traits, cells.keywords), np.float32)
        self._text = cells.evidence.text - 2
        # A keyword that pixels cannot confirm has nothing to teach about them.
        self._weights = weights[cells.photos] * cells.stands_for * traits.visual[cells.keywords]
        self._floor = traits.unsupported[cells.keywords]
        self._count = count = len(traits.rate)
        used = ~np.isin(_PARTS, list(without))
        self.mean = np.r_[_PRIOR * used, _PRIOR_BIAS, _PRIOR_RECALL, np.zeros(2 * count)]
        sizes = len(SIGNALS), 1, 1, count, count
        self._precision = (
            np.repeat([_WEIGHT_SD, _BIAS_SD, _RECALL_SD, _OFFSET_SD, _SLOPE_SD], sizes) ** -2.0
        )
        tags = np.bincount(cells.keywords, self._weights * cells.typed, count)
        information = np.r_[np.full(len(SIGNALS) + 1, tags.sum()), tags.sum() / 20, tags, tags] / 4
        free = np.r_[used, np.ones(2 + count), np.full(count, "text" not in without)]
        self._scale = free / np.sqrt(information + self._precision)

    def parameters(self, steps: Any) -> Floats:
        return np.asarray(self.mean + self._scale * steps, np.float32)

    def split(self, parameters: Floats) -> list[Floats]:
        return np.split(parameters, np.cumsum([len(SIGNALS), 2, self._count]))

    def __call__(self, steps: Any) -> tuple[float, Any]:
        shared, (bias, recall_logit), offsets, slopes = self.split(self.parameters(steps))
        logits = shared @ self._signals + (offsets + bias)[self._keywords]
        logits += slopes[self._keywords] * self._text
        shown, recall = expit(logits), expit(recall_logit)
        carried = self._floor + (recall - self._floor) * shown
        chance = np.where(self._typed, carried, 1 - carried) + np.float32(1e-7)
        by_carried = np.where(self._typed, -self._weights, self._weights) / chance
        by_logit = by_carried * (recall - self._floor) * shown * (1 - shown)
        gradient = np.r_[
            self._signals @ by_logit,
            by_logit.sum(),
            (by_carried @ shown) * recall * (1 - recall),
            np.bincount(self._keywords, by_logit, self._count),
            np.bincount(self._keywords, by_logit * self._text, self._count),
        ]
        departure = self._scale * steps
        loss = self._precision @ departure**2 / 2 - np.sum(
            self._weights * np.log(chance), dtype=float
        )
        return float(loss), (gradient + self._precision * departure) * self._scale
