"""The one learned model of photo against keyword, behind search, audit and suggestions."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from pictopic.arrays import Floats, Ids, Mask
from pictopic.relevance.bursts import originals
from pictopic.relevance.calibration import Calibration
from pictopic.relevance.cells import Cells
from pictopic.relevance.evidence import Features, Neighbours
from pictopic.relevance.kernel import Ridge
from pictopic.relevance.keywords import fit_traits
from pictopic.relevance.space import Rows, Space
from pictopic.relevance.traits import KeywordTraits
from pictopic.relevance.trust import Trust

_BEST_RECALL = 0.95  # even the most careful owner forgets one now and then
_NOTABLE_JUNK = 0.04
_NOTABLE_ECHOES = 0.05
_ENOUGH_TAGGED = 300
_BACKGROUND_PHOTOS = 1000
_SAMPLE_PER_PHOTO = 12  # untyped cells to calibrate on
_SAMPLE_LIMITS = 60_000, 2_000_000


class RelevanceModel:
    """Estimates which keywords each photo truly deserves, given pixels and noisy tags.

    `without` leaves parts out, to measure them: "ridge", "neighbours", "text", "context", "trust".
    After `fit`, `log_odds_` is a sparse photos x keywords table of the typed cells and each photo's
    likeliest others, and `weights_` says how far each photo's keywords were believed.
    Of a burst, only the first has a weight.
    """

    def __init__(self, without: Collection[str] = ()) -> None:
        self.without = without

    def fit(
        self,
        vectors: Rows,
        tags: sparse.csr_array,
        word_vectors: Floats,
        *,
        neutral_word: Floats,
        bookkeeping: Mask | None = None,
        reviewed: Mask | None = None,
    ) -> Self:
        """`neutral_word` is the mean of many subjects' vectors.

        `bookkeeping` marks keywords that are known not to describe pixels, and `reviewed` marks
        photos whose lack of tags is no accident.
        """
        tags = sparse.csr_array(tags, dtype=np.float32)
        bookkeeping = np.zeros(tags.shape[1], np.bool_) if bookkeeping is None else bookkeeping
        tagged = tags.count_nonzero(axis=1) > 0
        background = _background(tags, tagged)
        if reviewed is not None:
            background[reviewed & ~tagged] = 0.5
        self.weights_ = tagged + background
        self.space_ = Space.of(vectors, word_vectors, neutral_word)
        neighbours, first = self._neighbours_outside_bursts(vectors, tags)
        examples = np.flatnonzero(self.weights_)

        quota = np.clip(_SAMPLE_PER_PHOTO * len(examples), *_SAMPLE_LIMITS) / len(examples)
        quotas = np.float32(quota) * (self.weights_ > 0)

        def fit_features() -> tuple[list[Cells], Cells]:
            features = Features(self.space_, vectors, tags, self.weights_)
            fit, agreement = features.fit_ridge(), features.text_agreement()
            computed = list(features.compute(fit, agreement, neighbours, round(quota)))
            sample = Cells.sample(computed, features.rates, quotas)
            self.ridge_ = fit.ridge
            self.traits_ = fit_traits(features, fit.ridge.spread, agreement, sample, bookkeeping)
            return computed, sample

        computed, sample = fit_features()
        stray_rates = self.traits_.unsupported
        trust = self._fit_trust(sample, stray_rates)
        if self.trust_.junk_share > _NOTABLE_JUNK:
            self.weights_ = trust + background
            del computed, sample
            computed, sample = fit_features()
            self._fit_trust(sample, stray_rates)
        self.calibration_ = Calibration.of(sample, self.weights_, self.traits_, self.without)
        self.log_odds_ = self._conclude(computed)[first]
        return self

    def predict(
        self, vectors: Rows, tags: sparse.csr_array, weights: Floats, rows: Ids
    ) -> sparse.csr_array:
        """`log_odds_` for some rows of a collection that has grown since the fit.

        `weights` is `weights_` for the rows that were fitted, and zero for new ones.
        """
        neighbours = Neighbours.of(self.space_, vectors, rows, np.flatnonzero(weights))
        tags = sparse.csr_array(tags, dtype=np.float32)
        features = Features(self.space_, vectors, tags, weights)
        return self._conclude(
            features.compute(self.ridge_, self.traits_.text_agreement, neighbours)
        )

    def _neighbours_outside_bursts(
        self, vectors: Rows, tags: sparse.csr_array
    ) -> tuple[Neighbours, Ids]:
        """Only the first of a burst keeps its weight, and it is judged for them all."""
        rows = np.arange(len(vectors))
        neighbours = Neighbours.of(self.space_, vectors, rows, np.flatnonzero(self.weights_))
        first = originals(self.space_, vectors, tags, neighbours)
        self.weights_[first != rows] = 0
        if np.mean(first != rows) > _NOTABLE_ECHOES:  # they crowd out the other neighbours
            neighbours = Neighbours.of(self.space_, vectors, rows, np.flatnonzero(self.weights_))
        neighbours.similarity[self.weights_[neighbours.photos] == 0] = -np.inf
        return neighbours, first

    def _fit_trust(self, cells: Cells, stray_rates: Floats) -> Floats:
        """From pixels alone: keywords pasted from another photo agree well with one another."""
        calibration = Calibration.of(cells, self.weights_, self.traits_, {*self.without, "context"})
        telling = self._telling(cells, calibration.logits(cells, self.traits_)[0])
        self.trust_ = Trust.of(*telling, stray_rates * self.traits_.visual + np.float32(1e-9))
        if "trust" in self.without:
            self.trust_.mix[0] = 0
        return self._trust(cells, telling, len(self.weights_))

    def _telling(self, cells: Cells, logits: Floats) -> tuple[Ids, Ids, Floats]:
        """The typed cells that bear on trust, each with its part of what its photo shows."""
        visual = self.traits_.visual[cells.keywords]
        shown = expit(logits) * visual
        totals = np.bincount(cells.photos, shown * cells.stands_for)
        at = np.flatnonzero(cells.typed & (visual > 0.5))
        return cells.photos[at], cells.keywords[at], shown[at] / (totals[cells.photos[at]] + 1e-9)

    def _trust(self, cells: Cells, telling: tuple[Ids, Ids, Floats], photos: int) -> Floats:
        tagged = np.bincount(cells.photos[cells.typed], minlength=photos) > 0
        return self.trust_.in_photos(*telling, photos) * tagged

    def _conclude(self, computed: Iterable[Cells]) -> sparse.csr_array:
        parts = []
        for block in computed:
            cells = block._replace(photos=block.photos - block.photos[0]).where(
                block.stands_for == 1
            )
            shape = cells.photos[-1] + 1, len(self.traits_.rate)
            parts.append(sparse.csr_array((self._log_odds(cells), cells[:2]), shape=shape))
        return sparse.csr_array(sparse.vstack(parts))

    def _log_odds(self, cells: Cells) -> Floats:
        traits, recall = self.traits_, self.calibration_.recall.clip(max=_BEST_RECALL)
        visual, unsupported, mistaken = (
            trait[cells.keywords] for trait in (traits.visual, traits.unsupported, traits.mistaken)
        )
        pixels, context = self.calibration_.logits(cells, traits)
        trust = self._trust(cells, self._telling(cells, pixels), cells.photos[-1] + 1)[cells.photos]
        shown = expit((pixels + trust * context).clip(-25, 12)) * (visual + np.float32(1e-6))
        shown = shown.clip(max=1 - 1e-6)

        untyped_and_shown = shown * (1 - recall)
        missing = untyped_and_shown / (untyped_and_shown + (1 - shown) * (1 - unsupported))
        deserved = trust * missing + (1 - trust) * shown

        carried = shown * recall + (1 - shown) * unsupported
        wrong = (1 - shown) * (trust * mistaken / carried + 1 - trust)
        wrong = (wrong * visual).clip(1e-12, 1 - 1e-6)
        return np.where(cells.typed, -logit(wrong), logit(deserved + np.float32(1e-30)))

    def parts(self) -> list[NamedTuple]:
        """All that `predict` needs, as named tuples of arrays."""
        return [self.space_, self.ridge_, self.traits_, self.trust_, self.calibration_]

    @classmethod
    def from_parts(cls, part: Callable[[type[Any]], Any]) -> Self:
        """`part` gives the one of each type."""
        model = cls()
        model.space_, model.ridge_, model.traits_ = part(Space), part(Ridge), part(KeywordTraits)
        model.trust_, model.calibration_ = part(Trust), part(Calibration)
        return model


def _background(tags: sparse.csr_array, tagged: Mask) -> Floats:
    """Weights for untagged photos, which are unknown and normally count for nothing.

    A handful of examples needs something to stand out from, though. Then a sample of the untagged
    photos counts faintly, as the run of the collection.
    """
    weights = np.zeros(len(tagged), np.float32)
    sample = np.random.default_rng(0).permutation(np.flatnonzero(~tagged))[:_BACKGROUND_PHOTOS]
    counter_examples = np.count_nonzero(tagged) - tags.sum(axis=0).max()
    weights[sample] = 0.15 * max(0, 1 - counter_examples / _ENOUGH_TAGGED)
    return weights
