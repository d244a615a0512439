"""The one learned model of photo against keyword, behind search, audit and suggestions."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from pictopic.arrays import Floats, Ids, Mask
from pictopic.relevance.kinds import Division, Hints, tell_kinds
from pictopic.relevance.occasion_evidence import OccasionFeatures
from pictopic.relevance.occasions import OccasionModel, occasion_weights
from pictopic.relevance.shoots import Circumstances
from pictopic.relevance.space import Rows, Space
from pictopic.relevance.subject_evidence import ExampleBlock
from pictopic.relevance.subject_traits import UNPROVEN, Standing
from pictopic.relevance.subjects import SubjectModel, Whole
from pictopic.relevance.tags import Tags, WeightedTags
from pictopic.relevance.thoroughness import Thoroughness
from pictopic.relevance.traits import HOUSEKEEPING, OCCASION, SUBJECT, KeywordTraits

_AS_TYPED = 12.0  # the log-odds of a typed keyword that nothing can confirm or refute
_ON_ANOTHER_VERSION = 3.0  # the most that they can be for one that only another version has


class PhotoArrays(NamedTuple):
    """All that the model reads of a collection."""

    vectors: Rows
    tags: Tags
    circumstances: Circumstances
    pictures: Ids
    """For each photo, the row that stands for all versions of its picture."""

    @classmethod
    def plain(cls, vectors: Rows, tags: Any) -> Self:
        """With nothing but a table of photos x keywords."""
        count = len(vectors)
        return cls(
            vectors, Tags.of(sparse.csr_array(tags)), Circumstances.unknown(count), np.arange(count)
        )


class Population(NamedTuple):
    """The collection of which some photos are a sample."""

    stands_for: Floats
    """For each photo of the sample, a number of photos."""
    blocks: Iterable[PhotoArrays]


class RelevanceModel:
    """Estimates which keywords each photo truly deserves, given pixels, shoots and noisy tags.

    `without` leaves parts of the subject model out, to measure them: "ridge", "neighbours", "text",
    "context", "shoot", "trust". After `fit`, `log_odds_` is a sparse photos x keywords table of the
    typed cells and each photo's likeliest others. `weights_` has two rows, for subjects and
    occasions, that say how far each photo served as an example.
    """

    def __init__(self, without: Collection[str] = ()) -> None:
        self.without = without
        self.subjects_: SubjectModel | None = None
        self.occasions_: OccasionModel | None = None

    def fit(
        self,
        photos: PhotoArrays,
        word_vectors: Floats,
        *,
        neutral_word: Floats,
        hints: Hints | None = None,
        population: Population | None = None,
    ) -> Self:
        """`neutral_word` is the mean of many subjects' vectors.

        With a `population`, the photos are a sample, and `judge` gives the log-odds.
        """
        vectors, tags, circumstances, pictures = photos
        hints = hints or Hints.none(len(word_vectors))
        self.space_ = Space.of(vectors, word_vectors, neutral_word)
        self.division_ = tell_kinds(self.space_, vectors, tags, circumstances, hints)
        pooled = photos._replace(tags=tags.pooled(pictures))
        thoroughness = Thoroughness.of(pooled.tags, self.division_)
        carried, counts = pooled.tags.carried, pooled.tags.carried.sum(axis=0)
        self.weights_ = np.zeros((2, len(vectors)), np.float32)
        self.traits_ = KeywordTraits(  # each kind's fit fills in its own
            kinds=self.division_.kinds.copy(),
            photos=counts,
            rate=counts / len(vectors),
            text_agreement=self.space_.text_agreement(vectors, carried),
            proven=np.zeros_like(counts),
        )
        tables = {}
        if self._columns(SUBJECT).any():
            whole = population and Whole(population.stands_for, self._examples(population.blocks))
            tables[SUBJECT] = self._fit_subjects(pooled, thoroughness.subjects, hints, whole)
        if self._columns(OCCASION).any():
            rows = np.arange(0 if population else len(vectors))
            tables[OCCASION] = self._fit_occasions(pooled, thoroughness.occasions, rows)
        if not population:
            tables = {kind: table[pictures] for kind, table in tables.items()}
            self.log_odds_ = self._joined(tables, tags.carried, carried[pictures])
        return self

    def _examples(self, blocks: Iterable[PhotoArrays]) -> Iterator[ExampleBlock]:
        for vectors, tags, _, pictures in blocks:
            tags = tags.pooled(pictures)
            carried = tags.columns(self._columns(SUBJECT)).carried
            yield vectors, carried, Thoroughness.of(tags, self.division_).subjects

    def _fit_subjects(
        self, photos: PhotoArrays, thoroughness: Floats, hints: Hints, whole: Whole | None
    ) -> sparse.csr_array:
        vectors, tags, circumstances, _ = photos
        chosen = self._columns(SUBJECT)
        declared = hints.kinds[chosen] == SUBJECT
        standing = Standing(declared, self.division_.meaningful[chosen])
        self.subjects_ = SubjectModel(self.space_.of_keywords(chosen), self.without)
        log_odds, self.weights_[SUBJECT] = self.subjects_.fit(
            vectors, tags.columns(chosen), circumstances, thoroughness, standing, whole
        )
        traits, found = self.traits_, self.subjects_.traits_
        traits.kinds[chosen] = np.where(found.visual > 0.5, SUBJECT, HOUSEKEEPING)
        traits.photos[chosen], traits.rate[chosen] = found.photos, found.rate
        traits.text_agreement[chosen] = found.text_agreement
        places = hints.maybe_place[chosen] & ~declared  # a street need not look like its city
        traits.proven[chosen] = found.proven.clip(max=np.where(places, UNPROVEN, 1))
        return log_odds

    def _fit_occasions(
        self, photos: PhotoArrays, thoroughness: Floats, rows: Ids
    ) -> sparse.csr_array:
        """Returns the log-odds of `rows`."""
        chosen, shoots = self._columns(OCCASION), photos.circumstances.shoots
        self.weights_[OCCASION] = occasion_weights(
            photos.tags.columns(chosen), thoroughness, shoots
        )
        features = self._occasion_features(photos, self.weights_[OCCASION])
        self.occasions_ = OccasionModel.fit(features, self.traits_.text_agreement[chosen], shoots)
        self.traits_.rate[chosen], self.traits_.proven[chosen] = features.examples.rates, 1
        return self.occasions_.predict(features, thoroughness, rows)

    def _occasion_features(
        self, photos: PhotoArrays, weights: Floats, *, fitted: bool = False
    ) -> OccasionFeatures:
        """A photo that carries an occasion is an example of it, whatever its weight."""
        chosen = self._columns(OCCASION)
        tags, space = photos.tags.columns(chosen), self.space_.of_keywords(chosen)
        examples = WeightedTags(tags, weights, tags.carried.maximum(tags.decided))
        if fitted:
            examples.rates = self.traits_.rate[chosen]
            examples.counts = np.maximum(examples.counts, self.traits_.photos[chosen])
        return OccasionFeatures(space, photos.vectors, examples, photos.circumstances)

    def predict(self, photos: PhotoArrays, weights: Floats, rows: Ids) -> sparse.csr_array:
        """`log_odds_` for some rows of a collection that has changed since the fit, or of a part.

        `weights` is `weights_` for the rows that are as they were, and zero for the others.
        """
        return self._predict(photos, weights, rows, SubjectModel.predict)

    def judge(self, photos: PhotoArrays, sample: Ids, rows: Ids) -> tuple[sparse.csr_array, Floats]:
        """`log_odds_` and `weights_` for some rows of the population. `sample` are the fit's."""
        weights = np.array(Thoroughness.of(photos.tags.pooled(photos.pictures), self.division_))
        weights[:, sample] = self.weights_
        return self._predict(photos, weights, rows, SubjectModel.judge), weights[:, rows]

    def _predict(
        self, photos: PhotoArrays, weights: Floats, rows: Ids, by: Callable[..., sparse.csr_array]
    ) -> sparse.csr_array:
        pooled = photos._replace(tags=photos.tags.pooled(photos.pictures))
        vectors, tags, circumstances, _ = pooled
        thoroughness, pictures = Thoroughness.of(tags, self.division_), photos.pictures[rows]
        tables = {}
        if self.subjects_:
            subjects = vectors, tags.columns(self._columns(SUBJECT)), circumstances
            tables[SUBJECT] = by(
                self.subjects_, *subjects, thoroughness.subjects, weights[SUBJECT], pictures
            )
        if self.occasions_:
            # Unlike a subject, an occasion on a new photo counts at once for its shoot.
            fresh = np.maximum(weights[OCCASION], thoroughness.occasions)
            features = self._occasion_features(pooled, fresh, fitted=True)
            tables[OCCASION] = self.occasions_.predict(features, thoroughness.occasions, pictures)
        return self._joined(tables, photos.tags.carried[rows], tags.carried[pictures])

    def _columns(self, kind: int) -> Mask:
        return np.asarray(self.division_.kinds == kind)

    def _joined(
        self, tables: dict[int, sparse.csr_array], own: sparse.csr_array, pooled: sparse.csr_array
    ) -> sparse.csr_array:
        """The kinds' tables as one. `own` are the photos' tags, and `pooled` their pictures'."""
        joined = sparse.csr_array(own * (np.float32(_AS_TYPED) * (self.division_.kinds > OCCASION)))
        for kind, table in tables.items():
            columns = np.flatnonzero(self._columns(kind)).astype(np.int32)[table.indices]
            joined += sparse.csr_array((table.data, columns, table.indptr), shape=own.shape)
        borrowed = sparse.csr_array(joined * (pooled - own))
        limits = np.where(self.traits_.kinds > OCCASION, -_AS_TYPED, _ON_ANOTHER_VERSION)
        borrowed.data = (borrowed.data - limits[borrowed.indices]).clip(0).astype(np.float32)
        return sparse.csr_array(joined - borrowed)

    def parts(self) -> list[NamedTuple]:
        """All that `predict` needs, as named tuples of arrays."""
        parts: list[NamedTuple] = [self.space_, self.division_, self.traits_]
        parts += self.subjects_.parts() if self.subjects_ else []
        return parts + ([self.occasions_] if self.occasions_ else [])

    @classmethod
    def from_parts(cls, part: Callable[[type[Any]], Any]) -> Self:
        """`part` gives the one of each type."""
        model = cls()
        model.space_, model.division_, model.traits_ = map(part, (Space, Division, KeywordTraits))
        if (chosen := model._columns(SUBJECT)).any():
            model.subjects_ = SubjectModel.from_parts(model.space_.of_keywords(chosen), part)
        if model._columns(OCCASION).any():
            model.occasions_ = part(OccasionModel)
        return model
