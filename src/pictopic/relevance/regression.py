"""Logistic regression in which each keyword's weights may depart a little from the shared ones."""

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from pictopic.arrays import Floats, Ids, Mask
from pictopic.relevance.blas import one_thread

_SHARED_SD = 0.3


def logits(weights: Floats, signals: Floats, keywords: Ids) -> Floats:
    """`weights` is signals x keywords, and `signals` is signals x cells."""
    return np.asarray(np.einsum("sc,sc->c", weights.take(keywords, axis=1), signals))


def fit_weights(
    signals: Floats,
    keywords: Ids,
    count: int,
    *,
    typed: Mask,
    weights: Floats,
    offsets: Floats,
    priors: Floats,
) -> Floats:
    """The most probable weights, as signals x keywords.

    `priors` has a row for each signal: its expected weight, and how much keywords differ in it.
    A weight that is expected to be positive stays so: a vote against a keyword never speaks for it.
    """
    expected, spread = priors[:, :1], priors[:, 1:]
    deviations = np.hstack([np.full_like(spread, _SHARED_SD), spread.repeat(count, axis=1)])

    floors = np.where(expected > 0, 0, -np.inf)

    def sums(values: Floats, free: Any = True) -> Any:
        """Over all cells, and then over each keyword's."""
        own = np.array([np.bincount(keywords, row, count) for row in values]) * free
        return np.hstack([own.sum(axis=1, keepdims=True), own])

    def by_keyword(departures: Any) -> Floats:
        return np.maximum(
            expected + departures[:, :1] + departures[:, 1:], floors, dtype=np.float32
        )

    start = expit(offsets + expected[:, 0] @ signals)
    information = sums(signals**2 * (weights * (start * (1 - start) + 0.01)))
    scale = (information + deviations**-2) ** -0.5  # makes the steps alike

    def loss(steps: Any) -> tuple[float, Any]:
        departures = scale * steps.reshape(scale.shape)
        current = by_keyword(departures)
        scores = offsets + logits(current, signals, keywords)
        misfit = np.sum(weights * np.logaddexp(0, np.where(typed, -scores, scores)), dtype=float)
        gradient = sums(signals * (weights * (expit(scores) - typed)), current > floors)
        gradient += departures / deviations**2
        return misfit + np.sum((departures / deviations) ** 2) / 2, (gradient * scale).ravel()

    with one_thread():
        options = {"maxiter": 60, "ftol": 1e-5}
        steps = minimize(loss, np.zeros(scale.size), jac=True, method="L-BFGS-B", options=options).x
    return by_keyword(scale * steps.reshape(scale.shape))
