"""Keywords to offer for a photo: from what was learned, from a list of words, or by the thesis."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np

from pictopic.arrays import Floats, Ids, best_first
from pictopic.collection.progress import Progress
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.snapshot import Snapshot
from pictopic.errors import PictopicError
from pictopic.keywords import fold
from pictopic.relevance import ranking

WORTH_OFFERING = 0.3
MAX_OFFERED = 30
_RARITY = 0.35
_SPARE = 60
_BLOCK = 1000


@dataclass(frozen=True)
class Suggestion:
    keyword: str
    probability: float


@dataclass(frozen=True)
class Suggested:
    path: str
    suggestions: list[Suggestion]
    problem: str | None = None
    """Why a method that reads the file itself has nothing to say."""


Candidates = Iterator[tuple[int, Iterator[Suggestion]]]
"""Each photo id with its candidates, the most useful first."""


def from_beliefs(beliefs: Beliefs, photo_ids: Ids, keyword: str | None, least: float) -> Candidates:
    table = beliefs.table(photo_ids, keyword, least)
    # Among doubtful keywords, a rare one says more about a photo than a common one.
    odds = table.probabilities / (1 - table.probabilities + 1e-6)
    merit = odds * (beliefs.traits.rate[table.columns] + 1e-4) ** -_RARITY
    order = np.lexsort((-merit, table.photos))
    photos, columns, chances, _ = (field[order[~table.typed[order]]] for field in table)
    starts, ends = (np.searchsorted(photos, photo_ids, side).tolist() for side in ("left", "right"))
    for photo, start, end in zip(photo_ids.tolist(), starts, ends, strict=True):
        cells = zip(columns[start:end].tolist(), chances[start:end].tolist(), strict=True)
        yield photo, (Suggestion(beliefs.names[column], chance) for column, chance in cells)


def from_words(
    snapshot: Snapshot, photo_ids: Ids, words: Sequence[str], vectors: Floats, least: float
) -> Candidates:
    for start in range(0, len(photo_ids), _BLOCK):
        ids = photo_ids[start : start + _BLOCK]
        points = snapshot.baselines.points(
            snapshot.vectors.read(ids) @ vectors.T, snapshot.baselines.strict[ids, None]
        )
        chances = ranking.probability(ranking.unlearned_log_odds(points))
        yield from _best_of(ids, words, chances, least)


def from_thesis(
    snapshot: Snapshot, photo_ids: Ids, method: str, least: float, progress: Progress
) -> tuple[Candidates, dict[str, str]]:
    """Also the paths that could not be read, with the reasons."""
    from pictopic.collection.review.thesis_methods import Photos, thesis_scores
    from pictopic.collection.state.examples import Examples

    store = snapshot.store

    def photos(ids: Ids) -> Photos:
        details = store.photos.details(ids.tolist())
        paths = [details[photo]["path"] for photo in ids.tolist()]
        return Photos(paths, snapshot.vectors.read(ids), store.words.of(ids.tolist()))

    examples = Examples(snapshot)
    vocabulary = examples.vocabulary()
    if not len(vocabulary):
        raise PictopicError(f"{method} learns from keywords, and this collection has none")
    tags, names = examples.tags(vocabulary), examples.names(vocabulary)
    tagged = np.flatnonzero(tags.count_nonzero(axis=1))
    known = photos(examples.photo_ids[tagged])
    result = thesis_scores(
        method, known, tags[tagged], photos(photo_ids), snapshot.model.encoder, progress, names
    )
    problems = {str(error.path): error.reason for error in result.skipped}
    return _best_of(photo_ids, names, result.scores, least), problems


def _best_of(photo_ids: Ids, names: Sequence[str], chances: Floats, least: float) -> Candidates:
    for photo, row in zip(photo_ids.tolist(), chances, strict=True):
        best = best_first(row, row >= least, None).tolist()
        yield photo, (Suggestion(names[column], float(row[column])) for column in best)


def offer(snapshot: Snapshot, candidates: Candidates, top: int) -> Iterator[Suggested]:
    """Leave out what a photo has or was refused, and cut each list to size."""
    folded = cache(fold)
    # A photo's own keywords and rulings rarely take up this many of its candidates.
    drawn = ((photo, list(islice(some, top + _SPARE))) for photo, some in candidates)
    while block := dict(islice(drawn, _BLOCK)):
        paths = snapshot.store.photos.paths(block)
        carried = snapshot.store.keywords.of(photo for photo, some in block.items() if some)
        for photo, some in block.items():
            has = {folded(name) for keyword in carried.get(photo, ()) for name in keyword}
            fresh = [
                each
                for each in some
                if (name := folded(each.keyword)) not in has
                and photo not in snapshot.verdicts.get(name, ())
            ]
            best = sorted(fresh[:top], key=lambda each: -each.probability)
            yield Suggested(paths[photo][0], best)
