"""The model of occasions: keywords that go with a time or a place, whatever the photo shows.

It has two steps. The first predicts a keyword from other shoots alone, so it holds for a shoot
that nobody keyworded. The second adds the photo's own shoot.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from pictopic.arrays import Floats, Ids
from pictopic.relevance.occasion_evidence import (
    ELSEWHERE,
    IN_SHOOT,
    OccasionCells,
    OccasionFeatures,
)
from pictopic.relevance.regression import fit_weights, logits
from pictopic.relevance.tags import Tags, background

_ENOUGH_COUNTER_EXAMPLES = 30
_SAMPLE_PHOTOS = 10_000
_RECALL = 0.95  # on a photo that was given occasions
_STRAYS = 0.02  # the share of typed occasions that are wrong
_BY_LOOKS_ALONE = 0.25  # the highest probability that they can give
_UNNAMED_VISITS = 1.5  # log-odds


class OccasionModel(NamedTuple):
    elsewhere: Floats
    in_shoot: Floats
    """The weights of the two steps, as signals x keywords."""
    coverage: Floats
    """The share of a carrier's shoot that carries the keyword too."""
    text_agreement: Floats

    @classmethod
    def fit(cls, features: OccasionFeatures, agreement: Floats, shoots: Ids) -> Self:
        rows = np.random.default_rng(0).permutation(features.examples.rows)[:_SAMPLE_PHOTOS]
        blocks = list(features.compute(rows, agreement))
        elsewhere = _fit_first_step(blocks, shoots, len(agreement))
        in_shoot = _fit_second_step(blocks, elsewhere)
        return cls(elsewhere, in_shoot, _coverage(blocks, len(agreement)), agreement)

    def predict(
        self, features: OccasionFeatures, thoroughness: Floats, rows: Ids
    ) -> sparse.csr_array:
        """The log-odds of each row's typed cells, and of its likeliest others."""
        if not len(rows):
            return sparse.csr_array((0, len(self.coverage)))
        parts = [
            sparse.csr_array(
                (self._log_odds(cells, thoroughness), (cells.photos, cells.keywords)),
                shape=(len(cells.rows), len(self.coverage)),
            )
            for cells in features.compute(rows, self.text_agreement)
        ]
        return sparse.csr_array(sparse.vstack(parts))

    def _log_odds(self, cells: OccasionCells, thoroughness: Floats) -> Floats:
        offsets, signals = _second_step(self.elsewhere, cells)
        scores = offsets + logits(self.in_shoot, signals, cells.keywords)
        # The fit says whether it would be typed. A place's name holds on the visits without it too.
        applies = expit((scores + _UNNAMED_VISITS * cells.same_place).clip(-25, 7))
        applies /= 1 + applies * ~cells.placed * (1 / _BY_LOOKS_ALONE - 1)
        forgotten = applies * (1 - _RECALL * thoroughness[cells.rows[cells.photos]])
        missing = np.log(forgotten / (1 - applies))

        # A right keyword may stand alone in its shoot too: if it is patchy, or the shoot is small.
        carrying, total = cells.in_shoot[0]
        alone = (1 - self.coverage[cells.keywords]) ** 2 + 0.5 ** (total + 1)
        right = np.log((alone + carrying / (total + 1)) / _STRAYS / (1 - applies) + 1e-3)
        return np.where(cells.typed, right, missing).astype(np.float32)


def _joined(parts: Iterable[np.ndarray]) -> np.ndarray:
    return np.concatenate(list(parts), axis=-1)


def _fit_first_step(blocks: list[OccasionCells], shoots: Ids, count: int) -> Floats:
    """The photos of one shoot tell it little more than one of them does."""
    sizes = np.bincount(shoots[_joined(block.rows for block in blocks)]).astype(np.float32)
    return fit_weights(
        _joined(block.elsewhere for block in blocks),
        _joined(block.keywords for block in blocks),
        count,
        typed=_joined(block.typed for block in blocks),
        weights=_joined(b.weights * sizes[shoots[b.rows[b.photos]]] ** -0.7 for b in blocks),
        offsets=logit(_joined(block.expected for block in blocks)),
        priors=np.array(list(ELSEWHERE.values()), np.float32),
    )


def _fit_second_step(blocks: list[OccasionCells], elsewhere: Floats) -> Floats:
    offsets, signals = zip(*(_second_step(elsewhere, block) for block in blocks), strict=True)
    return fit_weights(
        _joined(signals),
        _joined(block.keywords for block in blocks),
        elsewhere.shape[1],
        typed=_joined(block.typed for block in blocks),
        weights=_joined(block.weights for block in blocks),
        offsets=_joined(offsets),
        priors=np.array(list(IN_SHOOT.values()), np.float32),
    )


def _coverage(blocks: list[OccasionCells], count: int) -> Floats:
    shared, seen = np.zeros((2, count), np.float32)
    for block in blocks:
        carrying, total = block.in_shoot[0]
        shared += np.bincount(block.keywords, block.typed * carrying / (total + 1e-3), count)
        seen += np.bincount(block.keywords, block.typed * total / (total + 1e-3), count)
    return np.asarray(shared / (seen + 1))


def _second_step(elsewhere: Floats, cells: OccasionCells) -> tuple[Floats, Floats]:
    """The log-odds of the first, and the signals that add to them."""
    offsets = logit(cells.expected) + logits(elsewhere, cells.elsewhere, cells.keywords)
    expected = expit(offsets.clip(-12, 6))
    has_mates = cells.in_shoot[0].total.clip(max=1)
    return offsets, np.array([has_mates, *(vote.lift(expected) for vote in cells.in_shoot)])


def occasion_weights(tags: Tags, thoroughness: Floats, shoots: Ids) -> Floats:
    """Photos without occasions may stand in as counter-examples, if their whole shoot has none."""
    bare = ~np.isin(shoots, shoots[tags.carried.count_nonzero(axis=1) > 0])
    counter_examples = thoroughness.sum() - np.median(tags.carried.sum(axis=0))
    return np.maximum(thoroughness, background(bare, counter_examples, _ENOUGH_COUNTER_EXAMPLES))
