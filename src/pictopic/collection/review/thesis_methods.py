"""The thesis's annotation methods, run on a collection's photos.

A name is a method, then what it looks at: nothing for the stored whole-photo vectors, `-regions`
for the encoder's region vectors, and `-classic` for features that need no model.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pictopic.arrays import Floats
from pictopic.collection.progress import Progress, no_progress
from pictopic.encoders.protocol import Encoder, RegionEncoder
from pictopic.errors import FileError, ModelError, PictopicError, QueryError
from pictopic.keywords import fold
from pictopic.media.features.regions import LEVELS, REGIONS, by_level
from pictopic.parallel import in_parallel

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from PIL.Image import Image
    from scipy.sparse import csr_array

_SCENE_MODELS = {"sml": None, "fwt": "plsa", "fwt-lda": "lda", "fwt-ctm": "ctm"}
_CASCADES = ("misvm", "cmlmi", "cmlmi-refined")
_MAX_TAGGED = {"": 5000, "-classic": 5000, "-regions": 1000}
_PARTS = {
    method + view: (method, view) for view in _MAX_TAGGED for method in (*_SCENE_MODELS, *_CASCADES)
}
METHODS = tuple(_PARTS)
MAX_KEYWORDS = 1000
MAX_WORDS = 2000
BATCH = 256
SHARPNESS = 4  # turns a margin into a score that is 0.5 at the keyword's threshold


@dataclass(frozen=True)
class Photos:
    """`words` holds each photo's caption and file-name words, or is empty."""

    paths: Sequence[str]
    vectors: Floats
    words: Sequence[Sequence[str]] = ()


@dataclass(frozen=True)
class ThesisScores:
    """Both arrays are targets x keywords. Scores run from 0 to 1, and are not calibrated.

    `regions` indexes `REGIONS`: where the keyword was found, or 0 for the whole photo.
    `skipped` are the photos that could not be read. As targets, they score 0.
    """

    scores: Floats
    regions: NDArray[np.uint8]
    skipped: list[FileError] = field(default_factory=list)


def thesis_scores(
    method: str,
    tagged: Photos,
    tags: Any,
    targets: Photos,
    encoder: Encoder,
    progress: Progress = no_progress,
    names: Sequence[str] = (),
) -> ThesisScores:
    """Learn from `tagged` and its photos x keywords matrix `tags`, and score `targets`.

    A big collection is sampled, and only its commonest keywords are scored. Given the keywords'
    `names`, a caption word that is one of them steers the scene even if no tagged caption has it.
    """
    from scipy.sparse import csr_array

    if method not in _PARTS:
        raise QueryError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
    kind, view = _PARTS[method]
    tags = csr_array(tags) > 0
    shape = len(targets.paths), tags.shape[1]
    result = ThesisScores(np.zeros(shape, np.float32), np.zeros(shape, np.uint8))
    if not targets.paths:
        return result
    columns = np.argsort(-tags.sum(axis=0), kind="stable")[:MAX_KEYWORDS]
    model = _Cascade(kind, view) if kind in _CASCADES else _Mixtures(kind, view)
    reader = _Reader(model, encoder, progress, result.skipped)

    sample = _even_sample(tags[:, columns], _MAX_TAGGED[view])
    rows, features = reader.read(tagged, sample, is_tagged=True)
    if not rows:
        cause = f" ({result.skipped[0]})" if result.skipped else ""
        raise PictopicError(f"{method} has no readable photo with keywords to learn from{cause}")
    tags = tags[rows]
    columns = columns[tags[:, columns].sum(axis=0) > 0]
    known = [
        [*_words(tagged, row), *_carried(tags, place, names)] for place, row in enumerate(rows)
    ]
    vocabulary = _shared_words(known, targets.words)
    progress("Learning", 0, 1)
    model.fit(features, tags[:, columns], _word_matrix(known, vocabulary))
    progress("Learning", 1, 1)

    for start in range(0, shape[0], BATCH):
        batch = range(start, min(start + BATCH, shape[0]))
        progress("Scoring", start, shape[0])
        rows, features = reader.read(targets, batch, is_tagged=False)
        if rows:
            words = _word_matrix([_words(targets, row) for row in rows], vocabulary)
            cells = np.ix_(rows, columns)
            result.scores[cells], result.regions[cells] = model.score(features, words)
    progress("Scoring", shape[0], shape[0])
    return result


class _Mixtures:
    """SML, alone or under the feature-word-topic model."""

    def __init__(self, kind: str, view: str) -> None:
        from pictopic.annotate import FWT, SML

        self.view, self.scenes = view, _SCENE_MODELS[kind]
        self.sml = SML() if view == "-classic" else SML.for_embeddings()
        self.fwt = FWT()

    def classic_features(self, image: Image, is_tagged: bool) -> Any:
        from pictopic.media.features.patches import dct_patches

        patches = dct_patches(image)
        return self.sml.image_mixture(patches) if is_tagged else patches

    def fit(self, bags: list[Any], tags: csr_array, words: csr_array) -> None:
        from pictopic.annotate.feature_word_topic import scene_model

        self.sml.fit(bags, tags)
        if self.scenes:
            self.fwt.set_params(topics=scene_model(self.scenes, tags.shape[1]))
            self.fwt.fit_topics(tags, words)

    def score(self, bags: list[Any], words: csr_array) -> tuple[Any, Any]:
        logs = self.sml.decision_function(bags)
        return self.fwt.rerank(logs, words) if self.scenes else np.exp(logs), 0


class _Cascade:
    """CMLMI, with or without refinement. MI-SVM is its finest level alone."""

    def __init__(self, kind: str, view: str) -> None:
        from pictopic.annotate import CMLMI, SceneRefiner

        self.kind, self.view = kind, view
        self.cascade, self.refiner = CMLMI(), SceneRefiner()

    def classic_features(self, image: Image, is_tagged: bool) -> Any:
        from pictopic.media.features.levels import multi_level_features

        return multi_level_features(image)

    def fit(self, features: list[Any], tags: csr_array, words: csr_array) -> None:
        self.cascade.fit(self._kinds(features), tags)
        if self.kind == "cmlmi-refined":
            self.refiner.fit(tags)

    def score(self, features: list[Any], words: csr_array) -> tuple[Any, Any]:
        from scipy.special import expit

        kinds = self._kinds(features)
        margins = self.cascade.decision_function(kinds)
        if self.kind == "cmlmi-refined":
            margins = np.where(self.refiner.transform(margins) == margins, margins, -np.inf)
        scores = expit(SHARPNESS * margins)
        if not self.view:
            return scores, 0
        finest = next(level for level in LEVELS if len(level) == kinds[-1].shape[1])
        return scores, REGIONS.index(finest[0]) + self.cascade.best_regions(kinds)[-1]

    def _kinds(self, features: list[Any]) -> list[Floats]:
        if self.view == "-classic":
            kinds = [np.stack(kind) for kind in zip(*features, strict=True)]
        else:
            kinds = by_level(np.stack(features)) if self.view else [np.stack(features)[:, None]]
        if self.kind == "misvm":
            return [kind for kind in kinds if kind.shape[1] == kinds[-1].shape[1]]
        return kinds


@dataclass
class _Reader:
    model: _Mixtures | _Cascade
    encoder: Encoder
    progress: Progress
    skipped: list[FileError]

    def read(
        self, photos: Photos, rows: Sequence[int], is_tagged: bool
    ) -> tuple[list[int], list[Any]]:
        """The rows that could be read, and their features."""
        if not self.model.view:
            return list(rows), list(np.asarray(photos.vectors[list(rows)], np.float32))
        found = {}
        outcomes = in_parallel(
            lambda row: (row, self._describe(photos.paths[row], is_tagged)), rows
        )
        for done, (row, outcome) in enumerate(outcomes, 1):
            if isinstance(outcome, FileError):
                self.skipped.append(outcome)
            else:
                found[row] = outcome
            if is_tagged:
                self.progress("Reading tagged photos", done, len(rows))
            else:
                self.progress("Scoring", rows[0] + done - 1, len(photos.paths))
        return sorted(found), [found[row] for row in sorted(found)]

    def _describe(self, path: str, is_tagged: bool) -> Any:
        from pictopic.media.decode.pixels import load_pixels
        from pictopic.media.features.patches import LONG_SIDE

        try:
            if self.model.view == "-classic":
                return self.model.classic_features(load_pixels(Path(path), LONG_SIDE), is_tagged)
            if not isinstance(self.encoder, RegionEncoder):
                raise ModelError(f"the model {self.encoder.name} gives no region vectors")
            return self.encoder.encode_regions(load_pixels(Path(path), self.encoder.image_size))
        except FileError as error:
            return error


def _even_sample(tags: csr_array, limit: int) -> list[int]:
    """Tagged photos, taken from each keyword in turn, so that rare ones keep their examples."""
    order = np.random.default_rng(0).permutation(tags.shape[0])
    shuffled = tags[order].tocsc()
    shuffled.sort_indices()
    places = np.arange(shuffled.nnz) - shuffled.indptr[:-1].repeat(np.diff(shuffled.indptr))
    turns = np.full(len(order), np.inf)
    np.minimum.at(turns, shuffled.indices, places)
    first = np.argsort(turns, kind="stable")[: min(limit, np.isfinite(turns).sum())]
    return sorted(order[first].tolist())


def _words(photos: Photos, row: int) -> list[str]:
    return [fold(word) for word in photos.words[row]] if photos.words else []


def _carried(tags: csr_array, row: int, names: Sequence[str]) -> list[str]:
    columns = tags.indices[tags.indptr[row] : tags.indptr[row + 1]]
    return [fold(names[column]) for column in columns] if names else []


def _shared_words(known: list[list[str]], targets: Sequence[Sequence[str]]) -> dict[str, int]:
    """Columns for the targets' words that at least two tagged photos, but not all, have."""
    wanted = set(map(fold, {word for words in targets for word in words}))
    counts = Counter(word for words in known for word in sorted(wanted.intersection(words)))
    useful = [word for word, count in counts.most_common() if 2 <= count < len(known)]
    return {word: column for column, word in enumerate(useful[:MAX_WORDS])}


def _word_matrix(photos: list[list[str]], vocabulary: dict[str, int]) -> csr_array:
    from scipy.sparse import lil_array

    matrix = lil_array((len(photos), len(vocabulary)))
    for row, words in enumerate(photos):
        for word in vocabulary.keys() & words:
            matrix[row, vocabulary[word]] = 1
    return matrix.tocsr()
