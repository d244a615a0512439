"""Dirichlet priors that make a table of counts likeliest, by Minka's fixed-point iteration."""

import numpy as np
from scipy.special import digamma

STEPS = 20
BOUNDS = 1e-5, 1e3


def refit_asymmetric(counts: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """One parameter for each column of `counts`, whose rows are draws."""
    cells = [_tally(column) for column in counts.T]
    columns = np.repeat(np.arange(len(cells)), [len(values) for values, _ in cells])
    values, times = np.concatenate(cells, axis=1)
    lengths, n_rows = _tally(counts.sum(axis=1, dtype=np.int64))
    for _ in range(STEPS):
        gains = np.bincount(columns, times * _rise(values, prior[columns]), len(prior))
        prior = np.clip(prior * gains / (n_rows @ _rise(lengths, prior.sum())), *BOUNDS)
    return prior


def refit_symmetric(counts: np.ndarray, prior: float) -> float:
    """One parameter for all columns."""
    values, times = _tally(counts[counts > 0])
    lengths, n_rows = _tally(counts.sum(axis=1, dtype=np.int64))
    width = counts.shape[1]
    for _ in range(STEPS):
        ratio = times @ _rise(values, prior) / (width * n_rows @ _rise(lengths, width * prior))
        prior = float(np.clip(prior * ratio, *BOUNDS))
    return prior


def _tally(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.unique(counts, return_counts=True)


def _rise(counts: np.ndarray, prior: np.ndarray | float) -> np.ndarray:
    return np.asarray(digamma(counts + prior) - digamma(prior))
