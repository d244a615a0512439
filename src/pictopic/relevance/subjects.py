"""The model of subjects: keywords for what a photo shows."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from pictopic.arrays import Floats, Ids, Mask
from pictopic.relevance.bursts import originals
from pictopic.relevance.calibration import Calibration, PixelCalibration
from pictopic.relevance.cells import Cells
from pictopic.relevance.exclusive import Exclusion, exclusive_labels
from pictopic.relevance.kernel import Ridge
from pictopic.relevance.look_alikes import Neighbours
from pictopic.relevance.shoots import Circumstances
from pictopic.relevance.space import Rows, Space
from pictopic.relevance.subject_evidence import ExampleBlock, Features
from pictopic.relevance.subject_traits import Standing, SubjectTraits, fit_traits
from pictopic.relevance.tags import Tags, WeightedTags, background
from pictopic.relevance.trust import Trust

_BEST_RECALL = 0.95  # even the most careful owner forgets one now and then
_NOTABLE_JUNK = 0.04
_NOTABLE_ECHOES = 0.05
_ENOUGH_COUNTER_EXAMPLES = 100
_SAMPLE_PER_PHOTO = 12  # untyped cells to calibrate on
_SAMPLE_LIMITS = 60_000, 500_000
_KEPT_PHOTOS = 10_000  # of a sample, to tell whether its labels are exclusive


class Whole(NamedTuple):
    """What a sample of photos stands for. The ridge regression can afford to read it all."""

    stands_for: Floats
    examples: Iterable[ExampleBlock]


class SubjectModel:
    def __init__(self, space: Space, without: Collection[str] = ()) -> None:
        self.space, self.without = space, without

    def fit(
        self,
        vectors: Rows,
        tags: Tags,
        circumstances: Circumstances,
        thoroughness: Floats,
        standing: Standing,
        whole: Whole | None = None,
    ) -> tuple[sparse.csr_array, Floats]:
        """The log-odds, and how far each photo was believed. Of a burst, only the first is.

        A sample of a `whole` gets no log-odds.
        """
        counter_examples = thoroughness.sum() - tags.given.sum(axis=0).max()
        faint = background(thoroughness < 1, counter_examples, _ENOUGH_COUNTER_EXAMPLES)
        weights = np.maximum(thoroughness, faint)
        rows = np.arange(len(weights))
        examples, neighbours, first = self._outside_bursts(vectors, tags, weights, rows)
        cells_wanted = np.clip(_SAMPLE_PER_PHOTO * len(examples.rows), *_SAMPLE_LIMITS)
        quota = cells_wanted / len(examples.rows)
        shares, blocks, keep = np.ones_like(weights), None, len(weights)
        if whole:
            blocks, keep = chain(whole.examples, [(vectors, tags.carried, faint)]), _KEPT_PHOTOS
            if (keyworded := thoroughness > 0).any():
                shares[keyworded] = whole.stands_for[keyworded] / whole.stands_for[keyworded].mean()
            examples.rates = examples.rates_with(shares)

        def fit_features(examples: WeightedTags) -> tuple[list[Cells], Cells]:
            features = Features(self.space, vectors, examples, circumstances)
            self._fit = fit = features.fit_ridge(blocks)
            agreement = self.space.text_agreement(vectors, examples.carrying)
            computed, kept = (
                features.compute(fit, agreement, neighbours, round(quota)),
                list[Cells](),
            )
            sample = Cells.sample(_keeping(computed, kept, keep), examples.rates, quota)
            sample.weights[:] *= shares[sample.photos]
            self.ridge_ = fit.ridge
            self.traits_ = fit_traits(examples, fit.ridge.spread, agreement, sample, standing)
            return kept, sample

        computed, sample = fit_features(examples)
        stray_rates = self.traits_.unsupported
        trust = self._fit_trust(sample, stray_rates, len(weights))
        if self.trust_.junk_share > _NOTABLE_JUNK and not whole:
            del computed, sample
            examples = _examples(tags, examples.weights * trust, first == rows)
            computed, sample = fit_features(examples)
            self._fit_trust(sample, stray_rates, len(weights))
        self.calibration_ = Calibration.of(sample, self.traits_, self.without)
        self._fit_exclusion(exclusive_labels(tags), computed)
        if whole:
            return sparse.csr_array((0, tags.carried.shape[1])), examples.weights
        return self._conclude(computed, thoroughness)[first], examples.weights

    def predict(
        self,
        vectors: Rows,
        tags: Tags,
        circumstances: Circumstances,
        thoroughness: Floats,
        weights: Floats,
        rows: Ids,
    ) -> sparse.csr_array:
        examples = _examples(tags, weights, np.ones(len(weights), np.bool_))
        examples.rates = self.traits_.rate
        neighbours = Neighbours.of(self.space, vectors, rows, examples.rows)
        features = Features(self.space, vectors, examples, circumstances, rows)
        computed = features.compute(self.ridge_, self.traits_.text_agreement, neighbours)
        return self._conclude(computed, thoroughness[rows])

    def judge(
        self,
        vectors: Rows,
        tags: Tags,
        circumstances: Circumstances,
        thoroughness: Floats,
        weights: Floats,
        rows: Ids,
    ) -> sparse.csr_array:
        """As `predict`, for rows of the `Whole`: the ridge regression has to leave each out."""
        own = np.unique(rows)
        examples, neighbours, first = self._outside_bursts(vectors, tags, weights, own)
        examples.rates = self.traits_.rate
        features = Features(self.space, vectors, examples, circumstances, own)
        computed = features.compute(self._fit, self.traits_.text_agreement, neighbours)
        return self._conclude(computed, thoroughness[own])[own.searchsorted(first[rows])]

    def _outside_bursts(
        self, vectors: Rows, tags: Tags, weights: Floats, rows: Ids
    ) -> tuple[WeightedTags, Neighbours, Ids]:
        """Among `rows`, only the first of a burst is an example, and it is judged for them all."""
        examples = _examples(tags, weights, np.ones(len(weights), np.bool_))
        neighbours = Neighbours.of(self.space, vectors, rows, examples.rows)
        first = originals(self.space, vectors, tags.carried, neighbours)
        is_echo = first != np.arange(len(first))
        examples = _examples(tags, weights, ~is_echo)
        if is_echo[rows].mean() > _NOTABLE_ECHOES:  # they crowd out the other neighbours
            del neighbours
            neighbours = Neighbours.of(self.space, vectors, rows, examples.rows)
        neighbours.similarity[is_echo[neighbours.photos]] = -np.inf
        return examples, neighbours, first

    def _fit_trust(self, cells: Cells, stray_rates: Floats, photos: int) -> Floats:
        """From pixels alone: keywords pasted from another photo agree well with one another."""
        self.pixels_ = PixelCalibration.of(cells, self.traits_, {*self.without, "context"})
        telling = self._telling(cells, self.pixels_.shown(cells, self.traits_))
        self.trust_ = Trust.of(*telling, stray_rates * self.traits_.visual + np.float32(1e-9))
        if "trust" in self.without:
            self.trust_.mix[0] = 0
        return np.where(_has_given(cells, photos), self.trust_.in_photos(*telling, photos), 1)

    def _telling(self, cells: Cells, logits: Floats) -> tuple[Ids, Ids, Floats]:
        """The cells that bear on trust, each with its part of what its photo shows."""
        visual = self.traits_.visual[cells.keywords]
        shown = expit(logits) * visual
        totals = np.bincount(cells.photos, shown * cells.stands_for)
        at = np.flatnonzero(cells.given & (visual > 0.5))
        return cells.photos[at], cells.keywords[at], shown[at] / (totals[cells.photos[at]] + 1e-9)

    def _fit_exclusion(self, labels: Mask, computed: list[Cells]) -> None:
        step = len(computed) // 4 + 1
        cells = Cells.joined(
            block.where(labels[block.keywords] & (block.stands_for == 1))
            for block in computed[::step]
        )
        self.exclusion_ = Exclusion.of(labels, cells, self.pixels_.shown(cells, self.traits_))

    def _conclude(self, computed: Iterable[Cells], thoroughness: Floats) -> sparse.csr_array:
        parts = []
        for block in computed:
            start = block.photos[0]
            cells = block._replace(photos=block.photos - start).where(block.stands_for == 1)
            log_odds = self._log_odds(cells, thoroughness[cells.photos + start])
            shape = cells.photos[-1] + 1, len(self.traits_.rate)
            parts.append(sparse.csr_array((log_odds, cells[:2]), shape=shape))
        return sparse.csr_array(sparse.vstack(parts))

    def _log_odds(self, cells: Cells, thoroughness: Floats) -> Floats:
        traits, photos = self.traits_, cells.photos[-1] + 1
        recall = self.calibration_.recalls(cells).clip(max=_BEST_RECALL)
        visual, unsupported, mistaken = (
            trait[cells.keywords] for trait in (traits.visual, traits.unsupported, traits.mistaken)
        )
        pixels = self.pixels_.shown(cells, traits)
        context = self.calibration_.shown(cells, traits) - pixels
        trust = self.trust_.in_photos(*self._telling(cells, pixels), photos)[cells.photos]
        trust *= thoroughness
        shown = expit((pixels + trust * context).clip(-25, 12)) * (visual + np.float32(1e-6))
        shown = shown.clip(max=1 - 1e-6)

        untyped_and_shown = shown * (1 - recall)
        missing = untyped_and_shown / (untyped_and_shown + (1 - shown) * (1 - unsupported))
        deserved = trust * missing + (1 - trust) * shown

        carried = shown * recall + (1 - shown) * unsupported
        trust[~cells.given & cells.typed & (thoroughness < 1)] = 1  # it was accepted
        wrong = (1 - shown) * (trust * mistaken / carried + 1 - trust)
        wrong = (wrong * visual).clip(1e-12, 1 - 1e-6)
        log_odds = np.where(cells.typed, -logit(wrong), logit(deserved + np.float32(1e-30)))
        if (labels := self.exclusion_.labels[cells.keywords]).any():
            log_odds[labels] = self.exclusion_.log_odds(cells.where(labels), pixels[labels])
        return log_odds

    def parts(self) -> list[NamedTuple]:
        return [
            self.ridge_,
            self.traits_,
            self.trust_,
            self.pixels_,
            self.calibration_,
            self.exclusion_,
        ]

    @classmethod
    def from_parts(cls, space: Space, part: Callable[[type[Any]], Any]) -> Self:
        model = cls(space)
        model.ridge_, model.traits_, model.trust_ = part(Ridge), part(SubjectTraits), part(Trust)
        model.calibration_, model.exclusion_ = part(Calibration), part(Exclusion)
        model.pixels_ = part(PixelCalibration)
        return model


def _examples(tags: Tags, weights: Floats, counted: Mask) -> WeightedTags:
    """A decision counts in full, and so does the parent that comes with an accepted keyword."""
    only_accepted = tags.given.count_nonzero(axis=1) == 0
    certain = tags.decided.maximum(tags.carried * only_accepted[:, None])
    return WeightedTags(tags, weights * counted, certain * counted[:, None])


def _keeping(blocks: Iterable[Cells], kept: list[Cells], photos: int) -> Iterator[Cells]:
    """Adds to `kept` the blocks of the first `photos`."""
    for block in blocks:
        kept += [block] * bool(block.photos[0] < photos)
        yield block


def _has_given(cells: Cells, photos: int) -> Mask:
    return np.bincount(cells.photos[cells.given], minlength=photos) > 0
