"""How far each subject keyword can be trusted, and whether pixels can say anything about it."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from pictopic.arrays import Floats, Mask
from pictopic.relevance.cells import Cells
from pictopic.relevance.space import DOUBTING_PHOTOS
from pictopic.relevance.subject_evidence import LEAST_SPREAD
from pictopic.relevance.tags import WeightedTags

UNPROVEN = 0.45  # doubts about a rare keyword are ranked, but never pass for likely
_KNOWN_WORD = [0.3, 0.7]  # text agreement
_ENOUGH_KNOWN = 0.25  # of all tags
_PRIOR_TAGS = 5  # a keyword is like the others until this many of its tags say otherwise


class Standing(NamedTuple):
    """What is known of each keyword before its tags are weighed."""

    declared: Mask
    """The owner called it a subject."""
    meaningful: Mask
    """See `Division`."""


class SubjectTraits(NamedTuple):
    photos: Floats
    rate: Floats
    spread: Floats
    """Of the ridge prediction."""
    text_agreement: Floats
    unsupported: Floats
    """Its rate on photos where nothing speaks for it."""
    mistaken: Floats
    """The part of that which the collection's habits put down to error."""
    proven: Floats
    """How surely its tags show that pixels bear on it."""
    visual: Floats
    """The same, but with the benefit of the doubt if it has few tags, or a meaning."""


def fit_traits(
    examples: WeightedTags,
    spread: Floats,
    agreement: Floats,
    cells: Cells,
    standing: Standing,
) -> SubjectTraits:
    counts, rate, spread = examples.counts, examples.rates, spread + LEAST_SPREAD
    weights = cells.weights * cells.stands_for

    def total(values: Floats | Mask) -> Floats:
        return np.bincount(cells.keywords, weights * values, len(rate)).astype(np.float32)

    ridge = cells.evidence.ridge / spread[cells.keywords]
    own_ridge = total(cells.typed * ridge.clip(max=5)) / total(cells.typed).clip(1e-9)
    proof = np.maximum(
        _significance(agreement * (counts + DOUBTING_PHOTOS), counts, rate),
        _significance(own_ridge * counts, counts, rate) / 1.3,
    )
    proven = np.maximum(expit(3 * (proof - 2.6)), standing.declared)
    visual = np.maximum(proven, np.where(standing.meaningful, 1, expit(7 - counts / 2)))

    text_share = (2 * agreement).clip(0, 1)[cells.keywords]
    against = ridge + text_share * cells.evidence.text < 0
    typed, seen = total(against & cells.typed), total(against)
    telling = proven * _tells_errors(agreement, counts)
    mistaken = _error_rates(typed * telling, seen * telling, rate)
    unsupported = (typed + _PRIOR_TAGS) / (seen + _PRIOR_TAGS / mistaken)
    mistaken = np.minimum(mistaken, unsupported)
    proven = np.maximum(proven, UNPROVEN * visual)
    traits = counts, rate, spread, agreement, unsupported, mistaken, proven, visual
    return SubjectTraits(*(np.asarray(trait, np.float32) for trait in traits))


def _significance(sums: Floats, counts: Floats, rate: Floats) -> Floats:
    """By how many standard errors a keyword's photos outscore the others by a useful margin."""
    rest = np.maximum(1 - rate, 1e-3)
    gap = sums / np.maximum(counts, 1e-3) / rest
    return np.where(rate < 0.98, (gap - 0.2) * np.sqrt(counts * rest), 0)


def _tells_errors(agreement: Floats, counts: Floats) -> Floats:
    """From 0 to 1. Where there are known words, those alone show how often the owner errs.

    A private word may be a client's name, which is right on photos that look like no other.
    """
    known = np.interp(agreement, _KNOWN_WORD, [0, 1])
    return np.asarray(np.maximum(known, 1 - known @ counts / (_ENOUGH_KNOWN * counts.sum() + 1)))


def _error_rates(typed: Floats, seen: Floats, rate: Floats) -> Floats:
    """Errors hit keywords at random, or in step with their use. A robust Poisson fit of both."""
    causes = np.column_stack([np.full_like(rate, rate.mean()), rate])
    # The prior: of 20 tags, one is a stray.
    shares = np.full(2, 0.1)
    for _ in range(40):
        expected = causes @ shares + 1e-9
        usual = np.minimum(typed, 2 * expected * seen + 2 * np.sqrt(expected * seen) + 1)
        shares = (shares * ((usual / expected) @ causes) + 0.5) / (seen @ causes + 20)
    return (causes @ shares).clip(1e-7, 0.3).astype(np.float32)
