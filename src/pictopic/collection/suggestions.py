"""Keywords to offer for a photo: from what was learned, from a list of words, or by the thesis."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pictopic.collection.beliefs import Beliefs
from pictopic.collection.context import Context
from pictopic.collection.snapshot import Snapshot
from pictopic.errors import PictopicError
from pictopic.media.keywords import fold
from pictopic.relevance import ranking
from pictopic.relevance.ranking import Floats
from pictopic.store import Store
from pictopic.store.database import Ids

WORTH_OFFERING = 0.3
MAX_OFFERED = 30
_RARITY = 0.35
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


Candidates = Iterator[tuple[int, list[Suggestion]]]
"""Each photo id with its candidates, the most useful first."""


def from_beliefs(beliefs: Beliefs, photo_ids: Ids, keyword: str | None, least: float) -> Candidates:
    table = beliefs.table(photo_ids, keyword, least)
    # Among doubtful keywords, a rare one says more about a photo than a common one.
    odds = table.probabilities / (1 - table.probabilities + 1e-6)
    merit = odds * (beliefs.trait("rate")[table.columns] + 1e-4) ** -_RARITY
    order = np.lexsort((-merit, table.photos))
    photos, columns, chances, _ = (field[order[~table.typed[order]]] for field in table)
    starts, ends = (np.searchsorted(photos, photo_ids, side).tolist() for side in ("left", "right"))
    for photo, start, end in zip(photo_ids.tolist(), starts, ends, strict=True):
        cells = zip(columns[start:end].tolist(), chances[start:end].tolist(), strict=True)
        yield photo, [Suggestion(beliefs.names[column], chance) for column, chance in cells]


def from_words(
    snapshot: Snapshot, photo_ids: Ids, words: Sequence[str], vectors: Floats
) -> Candidates:
    for start in range(0, len(photo_ids), _BLOCK):
        ids = photo_ids[start : start + _BLOCK]
        points = ranking.text_points(
            snapshot.vectors.read(ids) @ vectors.T, snapshot.baselines.strict[ids, None]
        )
        yield from _best_of(ids, words, ranking.probability(ranking.unlearned_log_odds(points)))


def from_thesis(context: Context, photo_ids: Ids, method: str) -> tuple[Candidates, dict[str, str]]:
    """Also the paths that could not be read, with the reasons."""
    from pictopic.collection.examples import Examples
    from pictopic.collection.thesis_methods import Photos, thesis_scores

    store, snapshot = context.store, context.snapshot

    def photos(ids: Ids) -> Photos:
        details = store.photos.details(ids.tolist())
        paths = [details[photo]["path"] for photo in ids.tolist()]
        return Photos(paths, snapshot.vectors.read(ids), store.words.of(ids.tolist()))

    examples = Examples(store, snapshot)
    vocabulary = examples.vocabulary()
    if not len(vocabulary):
        raise PictopicError(f"{method} learns from keywords, and this collection has none")
    tags, names = examples.tags(vocabulary), examples.names(vocabulary)
    tagged = np.flatnonzero(tags.count_nonzero(axis=1))
    known = photos(examples.photo_ids[tagged])
    result = thesis_scores(
        method, known, tags[tagged], photos(photo_ids), context.encoder, context.progress, names
    )
    problems = {str(error.path): error.reason for error in result.skipped}
    return _best_of(photo_ids, names, result.scores), problems


def _best_of(photo_ids: Ids, names: Sequence[str], chances: Floats) -> Candidates:
    for photo, row in zip(photo_ids.tolist(), chances, strict=True):
        best = np.argsort(-row, kind="stable")[: 3 * MAX_OFFERED].tolist()
        yield photo, [Suggestion(names[column], float(row[column])) for column in best]


def offer(
    store: Store, snapshot: Snapshot, photo_ids: Ids, candidates: Candidates, top: int | None
) -> list[Suggested]:
    """Leave out what a photo has or was refused, and cut each list to size."""
    settled = defaultdict(set)
    for name, verdicts in snapshot.verdicts.items():
        for photo in verdicts:
            settled[photo].add(name)
    for photo, keywords in store.keywords.of(photo_ids.tolist()).items():
        settled[photo].update(fold(name) for keyword in keywords for name in keyword)
    paths = store.photos.paths(photo_ids.tolist())
    offers = []
    for photo, suggestions in candidates:
        likely = (
            each for each in suggestions if top is not None or each.probability >= WORTH_OFFERING
        )
        fresh = [
            each
            for each in likely
            if photo not in settled or fold(each.keyword) not in settled[photo]
        ]
        best = fresh[: MAX_OFFERED if top is None else top]
        offers.append(Suggested(paths[photo][0], sorted(best, key=lambda each: -each.probability)))
    return offers
