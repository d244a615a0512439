"""Tell each keyword's kind from what predicts it: looks, the time of capture, or nothing."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from pictopic.arrays import AnyFloats, Codes, Floats, Ids, Mask
from pictopic.relevance.nearby import closeness
from pictopic.relevance.shoots import DAY, Circumstances
from pictopic.relevance.space import Rows, Space
from pictopic.relevance.tags import Tags
from pictopic.relevance.traits import HOUSEKEEPING, OCCASION, PERSON, SUBJECT, UNTOLD

_EVERYWHERE = 0.9  # of all photos
_COMMON_SHARE, _COMMON_PHOTOS = 0.05, 20  # enough to be sure that nothing predicts a keyword
_OFTEN_ALONE = 0.3
_IN_BULK, _FILLS_SHOOTS, _PATCHY = 0.8, 0.75, 0.25  # coverage
_PERSON_COVERAGE = 0.5
_FAINT = 1.5  # standard deviations
_LOOKS_BEHIND = 0.35  # how much less than the shoot they explain of an occasion
_SEEN, _TIMED = 3.0, 2.3  # standard errors
_ENOUGH_SHOOTS = 4
_SAMPLE_CARRIERS = 200
_PAIRS_A_PHOTO = 3


class Hints(NamedTuple):
    """What is known of each keyword apart from its photos."""

    kinds: Codes
    """By its owner, its branch or the field that it came from; else `UNTOLD`."""
    parents: Ids
    """The column of its parent, or -1."""
    maybe_person: Mask
    """It is written like a name, and is on photos of people."""

    @classmethod
    def none(cls, count: int) -> Self:
        return cls(np.full(count, UNTOLD, np.int8), np.full(count, -1), np.zeros(count, np.bool_))


class _Runs(NamedTuple):
    """How a keyword runs with shoots and time, among some photos."""

    coverage: AnyFloats
    """The share of the photos beside a carrier that carry it too, beyond chance."""
    significance: AnyFloats
    untested: Mask
    """Its photos have neighbours in time, but hardly any in their own shoots."""

    @classmethod
    def of(cls, carried: sparse.csr_array, circumstances: Circumstances, among: Mask) -> Self:
        times, shoots = circumstances.times, circumstances.shoots
        rows = np.random.default_rng(0).permutation(np.flatnonzero(among))
        rows = rows[np.lexsort((shoots[rows], circumstances.spans()[0][rows]))]
        lags = range(1, _PAIRS_A_PHOTO + 1)
        one = np.concatenate([rows[:-lag] for lag in lags])
        other = np.concatenate([rows[lag:] for lag in lags])
        together, gaps = shoots[one] == shoots[other], times[one] - times[other]
        related = together | ~np.isnan(gaps)
        adjacent = np.arange(len(one)) < len(rows) - 1
        one, other, together, gaps = (each[related] for each in (one, other, together, gaps))
        near = np.where(together, 1, closeness(gaps, DAY) / 2)
        both, either = carried[one] * carried[other], (carried[one] + carried[other]) / 2
        rate = (either.sum(axis=0) / max(len(one), 1)).clip(1e-9, 1 - 1e-6)
        coverage = (near @ both / (near @ either + 0.5) - rate) / (1 - rate)
        # A trip of a photo or two a day fills no shoot, but is one unbroken run.
        unbroken = (adjacent[related] @ both / (among @ carried - 0.7).clip(1) - rate) / (1 - rate)
        coverage = np.maximum(coverage, unbroken * (together @ either < near @ either * 0.8))
        untested = (together @ either < 0.75) & (either.sum(axis=0) > 0)

        def significance(weights: AnyFloats) -> AnyFloats:
            excess = weights @ both - 2 * rate * (weights @ either) + rate**2 * weights.sum()
            return np.asarray(
                excess / np.sqrt((rate * (1 - rate)) ** 2 * (weights @ weights) + 0.5)
            )

        return cls(
            coverage, np.maximum(significance(near), significance(np.ones(len(one)))), untested
        )


class _Looks(NamedTuple):
    """How a keyword's photos stand out by looks that they share across shoots, or by its name."""

    distance: AnyFloats
    """From the mean photo, in standard deviations."""
    by_name: AnyFloats
    """The same, by the text score alone."""
    significance: AnyFloats
    shoots: AnyFloats

    @classmethod
    def of(
        cls, space: Space, vectors: Rows, carried: sparse.csr_array, shoots: Ids, pools: list[Mask]
    ) -> list[Self]:
        """One for each pool of photos to stand out from."""
        rng, by_keyword = np.random.default_rng(0), carried.tocsc()
        carriers = np.split(by_keyword.indices, by_keyword.indptr[1:-1])
        carriers = [rng.permutation(each)[:_SAMPLE_CARRIERS] for each in carriers]
        samples = [rng.permutation(np.flatnonzero(pool))[:5000] for pool in pools]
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
    by_chance = np.sqrt(2 * noise * max(squares.sum() ** 2 - squares @ squares, 1e-9))
    pairs = max(weights.sum() ** 2 - weights @ weights, 1)
    by_name = weights @ text
    distance = max(np.sqrt(max(agreement - by_chance, 0) / pairs), by_name / weights.sum())
    significance = max(agreement / by_chance, by_name / np.linalg.norm(weights))
    return distance, by_name / weights.sum(), significance, len(weights)


def tell_kinds(
    space: Space, vectors: Rows, tags: Tags, circumstances: Circumstances, hints: Hints
) -> tuple[Codes, Mask]:
    """Each keyword's kind, and whether it went on whole shoots at once. In doubt it is a subject.

    A keyword is compared with the keyworded photos; but with all photos if it is often the only one
    on its photo, as a preset is.
    """
    carried, all_photos = tags.carried, np.ones(len(vectors), np.bool_)
    counts = carried.sum(axis=0)
    everywhere = carried.maximum(tags.decided).sum(axis=0) >= _EVERYWHERE * len(vectors)
    everywhere &= counts > tags.decided.multiply(carried).sum(axis=0) / 2
    telling = ~everywhere & ~np.isin(hints.kinds, [PERSON, HOUSEKEEPING])
    has_company = tags.given @ telling.astype(np.float32) > 1
    alone = has_company @ carried < (1 - _OFTEN_ALONE) * counts
    overall = _Runs.of(carried, circumstances, all_photos)
    in_bulk = overall.coverage > _IN_BULK

    keyworded = tags.given_any(telling & ~alone & ~in_bulk)
    if keyworded.sum() < _COMMON_SHARE * tags.given_any(telling).sum():
        keyworded = tags.given_any(telling)
    widely = alone | in_bulk
    among_keyworded = _Runs.of(carried, circumstances, keyworded)
    runs = _Runs(*np.where(widely, overall, among_keyworded))
    looks = _Looks(
        *np.where(
            widely,
            *_Looks.of(space, vectors, carried, circumstances.shoots, [all_photos, keyworded]),
        )
    )
    rate = (counts / np.where(widely, len(vectors), max(keyworded.sum(), 1))).clip(1e-6, 0.98)
    seen, timed = looks.significance > _SEEN, runs.significance > _TIMED
    coverage = np.maximum(runs.coverage, among_keyworded.coverage)
    fills_shoots = coverage > np.maximum(_FILLS_SHOOTS, _explained(looks, rate) + _LOOKS_BEHIND)
    # Few shoots cannot show that looks play no part, and a word is often taught within one.
    unnamed = (looks.by_name < _FAINT) & (tags.given.sum(axis=0) > 0)
    unnamed &= (coverage > _FILLS_SHOOTS) | ~seen & ((coverage > _PATCHY) | (runs.untested > 0))
    unseen = np.where(looks.shoots < _ENOUGH_SHOOTS, unnamed, timed & ~seen)
    common = counts >= max(_COMMON_PHOTOS, _COMMON_SHARE * keyworded.sum())
    kinds = np.select(
        [
            hints.kinds != UNTOLD,
            everywhere,
            hints.maybe_person & (coverage < _PERSON_COVERAGE),
            fills_shoots | unseen,
            common & ~seen & ~timed,
        ],
        [hints.kinds, HOUSEKEEPING, PERSON, OCCASION, HOUSEKEEPING],
        SUBJECT,
    )
    unsure = (hints.kinds == UNTOLD) & (looks.shoots < _ENOUGH_SHOOTS)
    return _like_siblings(kinds, unsure, hints.parents).astype(np.int8), in_bulk


def _explained(looks: _Looks, rate: AnyFloats) -> AnyFloats:
    """The coverage that looks alone would give, were they normally distributed."""
    squared = (looks.distance / (1 - rate)) ** 2
    chance = expit((logit(rate) + squared / 2) / np.sqrt(1 + np.pi / 8 * squared))
    return np.asarray((chance - rate) / (1 - rate))


def _like_siblings(kinds: Ids, unsure: Mask, parents: Ids) -> Ids:
    """A keyword of few shoots takes the kind that three in four of its surer siblings have."""
    votes = np.zeros((len(kinds) + 1, HOUSEKEEPING + 1))
    sure = ~unsure & (parents >= 0)
    np.add.at(votes, (parents[sure], kinds[sure]), 1)
    votes = votes[parents]
    agreed = votes.max(axis=1) >= np.maximum(2, 0.75 * votes.sum(axis=1))
    return np.where(unsure & agreed, votes.argmax(axis=1), kinds)
