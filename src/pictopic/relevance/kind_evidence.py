"""Quick measures of what predicts each keyword: the time of capture, or looks."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from pictopic.arrays import AnyFloats, Floats, Ids, Mask
from pictopic.relevance.nearby import closeness
from pictopic.relevance.shoots import DAY, Circumstances
from pictopic.relevance.space import Rows, Space

_SAMPLE_PHOTOS, _SAMPLE_CARRIERS = 5000, 200
_PAIRS_A_PHOTO = 3


class Runs(NamedTuple):
    """How a keyword runs with shoots and time, among some photos."""

    coverage: AnyFloats
    """The share of the photos beside a carrier that carry it too, beyond chance."""
    significance: AnyFloats
    untested: Mask
    """Its photos have neighbours in time, but hardly any in their own shoots."""
    dated: Mask
    """They have neighbours, in time or in a folder."""

    @classmethod
    def of(cls, carried: sparse.csr_array, circumstances: Circumstances, among: Mask) -> Self:
        one, other, adjacent = _pairs(circumstances, among)
        together = circumstances.shoots[one] == circumstances.shoots[other]
        gaps = circumstances.times[one] - circumstances.times[other]
        near = np.where(together, 1, closeness(gaps, DAY) / 2)
        both, either = carried[one] * carried[other], (carried[one] + carried[other]) / 2
        rate = (either.sum(axis=0) / max(len(one), 1)).clip(1e-9, 1 - 1e-6)

        def significance(weights: AnyFloats) -> AnyFloats:
            """Of Moran's I. The half keeps a pair or two of a rare keyword from being enough."""
            excess = weights @ both - 2 * rate * (weights @ either) + rate**2 * weights.sum()
            variance = (rate * (1 - rate)) ** 2 * (weights @ weights) + 0.5
            return np.asarray(excess / np.sqrt(variance))

        in_shoots, nearby = together @ either, near @ either
        # A trip of a photo or two a day fills no shoot, but is one unbroken run.
        unbroken = adjacent @ both / (among @ carried - 0.7).clip(1) * (in_shoots < 0.8 * nearby)
        return cls(
            (np.maximum(near @ both / (nearby + 0.5), unbroken) - rate) / (1 - rate),
            np.maximum(significance(near), significance(np.ones(len(one)))),
            (in_shoots < 0.75) & (either.sum(axis=0) > 0),
            either.sum(axis=0) > 0,
        )


def _pairs(circumstances: Circumstances, among: Mask) -> tuple[Ids, Ids, Mask]:
    """Photos that are close in the order of the shoots, and whether they are adjacent in it.

    The order within a shoot is shuffled, since neighbouring frames share their subjects too.
    """
    times, shoots = circumstances.times, circumstances.shoots
    rows = np.random.default_rng(0).permutation(np.flatnonzero(among))
    rows = rows[np.lexsort((shoots[rows], circumstances.spans()[0][rows]))]
    lags = range(1, _PAIRS_A_PHOTO + 1)
    one = np.concatenate([rows[:-lag] for lag in lags])
    other = np.concatenate([rows[lag:] for lag in lags])
    related = np.flatnonzero((shoots[one] == shoots[other]) | ~np.isnan(times[one] - times[other]))
    return one[related], other[related], related < len(rows) - 1


class Looks(NamedTuple):
    """How a keyword's photos stand out by looks that they share across shoots, or by its name."""

    distance: AnyFloats
    """From the mean photo, in standard deviations."""
    by_name: AnyFloats
    """The same, by the text score alone."""
    significance: AnyFloats
    shoots: AnyFloats
    """In how many it occurs."""

    def coverage(self, rate: AnyFloats) -> AnyFloats:
        """What they alone would give, as in `Runs`, were they normally distributed."""
        squared = (self.distance / (1 - rate)) ** 2
        chance = expit((logit(rate) + squared / 2) / np.sqrt(1 + np.pi / 8 * squared))
        return np.asarray((chance - rate) / (1 - rate))

    @classmethod
    def of(
        cls, space: Space, vectors: Rows, carried: sparse.csr_array, shoots: Ids, pools: list[Mask]
    ) -> list[Self]:
        """One for each pool of photos to stand out from."""
        rng, by_keyword = np.random.default_rng(0), carried.tocsc()
        carriers = np.split(by_keyword.indices, by_keyword.indptr[1:-1])
        carriers = [rng.permutation(each)[:_SAMPLE_CARRIERS] for each in carriers]
        samples = [rng.permutation(np.flatnonzero(pool))[:_SAMPLE_PHOTOS] for pool in pools]
        rows = np.unique(np.concatenate(carriers + samples))
        points = space.sketch(vectors, rows)
        pooled = [points[np.searchsorted(rows, sample)] for sample in samples]
        centres = np.array([each.sum(axis=0) / max(len(each), 1) for each in pooled])
        variance = pooled[0].var(axis=0)
        scale = (variance + np.median(variance) + 1e-12) ** -0.5
        noise = np.sum((variance * scale**2) ** 2) / (np.sum(variance * scale**2) ** 2 + 1e-12)
        words = space.words @ space.axes
        words /= np.sqrt(words**2 @ variance + 1e-12)[:, None]
        found = np.zeros((len(pools), 4, len(carriers)))
        for column, photos in enumerate(carriers):
            if len(photos):
                photos = photos[np.argsort(shoots[photos])]
                _, starts, sizes = np.unique(shoots[photos], return_index=True, return_counts=True)
                sums = np.add.reduceat(points[np.searchsorted(rows, photos)], starts)
                for pool, centre in enumerate(centres):
                    means = sums / sizes[:, None] - centre
                    found[pool, :, column] = _standing_out(
                        means * scale, means @ words[column], np.sqrt(sizes), noise
                    )
        return [cls(*each) for each in found]


def _standing_out(means: Floats, text: Floats, weights: AnyFloats, noise: float) -> tuple[Any, ...]:
    """From the mean look and text score of a keyword's photos in each shoot."""
    weighted = means * weights[:, None]
    squares, total = np.sum(weighted**2, axis=1), weighted.sum(axis=0)
    agreement = total @ total - squares.sum()  # the products of all pairs of shoots
    by_chance = np.sqrt(2 * noise * max(squares.sum() ** 2 - squares @ squares, 0)) + 1e-9
    pairs = max(weights.sum() ** 2 - weights @ weights, 1)
    by_name = weights @ text
    distance = max(np.sqrt(max(agreement - by_chance, 0) / pairs), by_name / weights.sum())
    significance = max(agreement / by_chance, by_name / np.linalg.norm(weights))
    return distance, by_name / weights.sum(), significance, len(weights)
