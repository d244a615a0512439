"""The one learned model of photo against keyword, behind search, audit and suggestions."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from pictopic.latent.neighbours import Ids, largest
from pictopic.relevance.calibration import Calibration
from pictopic.relevance.cells import Cells
from pictopic.relevance.evidence import Evidence, Neighbours, Space, Witnesses
from pictopic.relevance.kernel import Ridge, RidgeFit
from pictopic.relevance.keywords import KeywordTraits
from pictopic.relevance.ranking import Floats, Mask
from pictopic.relevance.trust import Trust

KEPT_PER_PHOTO = 32
_BEST_RECALL = 0.95  # even the most careful owner forgets one now and then
_NOTABLE_JUNK = 0.04
_ENOUGH_TAGGED = 300
_BACKGROUND_PHOTOS = 1000
_STORED: dict[str, Any] = {
    "space_": Space,
    "ridge_": Ridge,
    "traits_": KeywordTraits,
    "trust_": Trust,
    "calibration_": Calibration,
}


class RelevanceModel:
    """Estimates which keywords each photo truly deserves, given pixels and noisy tags.

    `without` leaves parts out, to measure them: "ridge", "neighbours", "text", "context", "trust".
    After `fit`, `log_odds_` is a sparse photos x keywords table of the typed cells and each photo's
    likeliest others, and `weights_` says how far each photo's keywords were believed.
    """

    def __init__(self, without: Collection[str] = ()) -> None:
        self.without = without

    def fit(
        self,
        vectors: Floats,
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
        examples = np.flatnonzero(self.weights_)
        self.space_ = Space.of(vectors, word_vectors, neutral_word)
        neighbours = Neighbours.of(self.space_, vectors, np.arange(len(vectors)), examples)

        def hear_witnesses() -> tuple[Witnesses, RidgeFit, Cells]:
            witnesses = Witnesses(self.space_, vectors, tags, self.weights_)
            fit = witnesses.fit_ridge()
            testimony = witnesses.testify(fit, neighbours.part(examples))
            cells = Cells.sample(testimony, witnesses.rates, len(examples))
            self.traits_ = KeywordTraits.of(witnesses, fit.ridge.spread, cells, bookkeeping)
            return witnesses, fit, cells

        witnesses, fit, cells = hear_witnesses()
        stray_rates = self.traits_.unsupported
        trust = self._fit_trust(cells, stray_rates)
        if self.trust_.junk_share > _NOTABLE_JUNK:
            self.weights_ = trust + background
            witnesses, fit, cells = hear_witnesses()
            self._fit_trust(cells, stray_rates)
        self.calibration_ = Calibration.of(cells, self.weights_, self.traits_, self.without)
        self.ridge_ = fit.ridge
        del cells
        self.log_odds_ = self._conclude(witnesses.testify(fit, neighbours))
        return self

    def predict(
        self, vectors: Floats, tags: sparse.csr_array, weights: Floats, rows: Ids
    ) -> sparse.csr_array:
        """`log_odds_` for some rows of a collection that has grown since the fit.

        `weights` is `weights_` for the rows that were fitted, and zero for new ones.
        """
        neighbours = Neighbours.of(self.space_, vectors, rows, np.flatnonzero(weights))
        witnesses = Witnesses(
            self.space_, vectors, sparse.csr_array(tags, dtype=np.float32), weights
        )
        return self._conclude(witnesses.testify(self.ridge_, neighbours))

    def _fit_trust(self, cells: Cells, stray_rates: Floats) -> Floats:
        """From pixels alone: keywords pasted from another photo agree well with one another."""
        calibration = Calibration.of(cells, self.weights_, self.traits_, {*self.without, "context"})
        logits, _ = calibration.logits(cells.evidence, self.traits_, cells.keywords)
        shown = expit(logits) * self.traits_.visual[cells.keywords]
        totals = np.bincount(cells.photos, shown * cells.stands_for)
        typed = self._telling(
            cells.photos[cells.typed], cells.keywords[cells.typed], shown[cells.typed], totals
        )
        self.trust_ = Trust.of(*typed, stray_rates * self.traits_.visual + np.float32(1e-9))
        if "trust" in self.without:
            self.trust_.mix[0] = 0
        tagged = np.bincount(cells.photos[cells.typed], minlength=len(self.weights_)) > 0
        return self.trust_.in_photos(*typed, len(self.weights_)) * tagged

    def _telling(
        self, photos: Ids, keywords: Ids, shown: Floats, totals: Any
    ) -> tuple[Ids, Ids, Floats]:
        """The typed cells that bear on trust, each with its part of what its photo shows."""
        visual = self.traits_.visual[keywords] > 0.5
        return photos[visual], keywords[visual], shown[visual] / (totals[photos[visual]] + 1e-9)

    def _conclude(self, testimony: Iterator[tuple[Ids, Floats, Evidence]]) -> sparse.csr_array:
        parts = []
        for _, typed, evidence in testimony:
            log_odds = self._log_odds(typed > 0, evidence)
            kept = typed > 0
            # Rare keywords get a head start, or their best photos would never be kept.
            merit = log_odds - np.log(self.traits_.rate + 1e-4) / 2
            np.put_along_axis(kept, largest(merit, KEPT_PER_PHOTO)[0], True, axis=1)
            parts.append(sparse.csr_array((log_odds[kept], np.nonzero(kept)), shape=kept.shape))
        return sparse.csr_array(sparse.vstack(parts))

    def _log_odds(self, typed: Mask, evidence: Evidence) -> Floats:
        traits, recall = self.traits_, self.calibration_.recall.clip(max=_BEST_RECALL)
        pixels, context = self.calibration_.logits(evidence, traits, slice(None))
        shown = expit(pixels) * traits.visual
        at = photos, keywords = np.nonzero(typed)
        telling = self._telling(photos, keywords, shown[at], shown.sum(axis=1))
        trust = (self.trust_.in_photos(*telling, len(typed)) * typed.any(axis=1))[:, None]
        shown = expit((pixels + trust * context).clip(-25, 12)) * (traits.visual + np.float32(1e-6))
        shown = shown.clip(max=1 - 1e-6)

        untyped_and_shown = shown * (1 - recall)
        missing = untyped_and_shown / (untyped_and_shown + (1 - shown) * (1 - traits.unsupported))
        deserved = trust * missing + (1 - trust) * shown
        log_odds: Floats = np.log(deserved + 1e-30) - np.log1p(-deserved)

        shown, trust = shown[at], trust[photos, 0]
        carried = shown * recall + (1 - shown) * traits.unsupported[keywords]
        wrong = (1 - shown) * (trust * traits.mistaken[keywords] / carried + 1 - trust)
        wrong = (wrong * traits.visual[keywords]).clip(1e-12, 1 - 1e-6)
        log_odds[at] = np.log1p(-wrong) - np.log(wrong)
        return log_odds

    def to_arrays(self) -> dict[str, Any]:
        """All that `predict` needs."""
        return {
            f"{name}{field}": array
            for name in _STORED
            for field, array in getattr(self, name)._asdict().items()
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        model = cls()
        for name, part in _STORED.items():
            setattr(model, name, part(*(arrays[name + field] for field in part._fields)))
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
