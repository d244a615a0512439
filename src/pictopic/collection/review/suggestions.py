"""Keywords to offer for a photo: from what was learned, from a word, or by the thesis."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from pictopic.arrays import Floats, Ids, best_first
from pictopic.collection.progress import Progress
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.errors import PictopicError
from pictopic.keywords import Keyword, fold_path, has_already, make_keyword
from pictopic.relevance import ranking
from pictopic.relevance.traits import OCCASION, SUBJECT
from pictopic.store import Store
from pictopic.store.terms import Term

WORTH_OFFERING = 0.3
MAX_OFFERED = 30
_RARITY = 0.35
_ENOUGH_KEYWORDS = 20
_BLOCK = 1000


@dataclass(frozen=True)
class Suggestion:
    keyword: str
    """Its name, or its path if the name fits several keywords."""
    probability: float
    levels: Keyword
    """The keyword's names from root to leaf."""
    evidence: str = ""
    """What speaks for it, if it was learned."""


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
    order = order[~table.typed[order]]
    photos, columns, chances = table.photos[order], table.columns[order], table.probabilities[order]
    for first in range(0, len(photo_ids), _BLOCK):
        ids = photo_ids[first : first + _BLOCK]
        starts, ends = (np.searchsorted(photos, ids, side) for side in ("left", "right"))
        block = slice(starts[0], ends[-1])
        reasons = beliefs.evidence_of_cells(photos[block], columns[block])
        cells = list(zip(columns[block].tolist(), chances[block].tolist(), reasons, strict=True))
        for photo, start, end in zip(
            ids.tolist(), starts - starts[0], ends - starts[0], strict=True
        ):
            own = cells[start:end]
            yield photo, (_suggestion(beliefs.terms[at], chance, why) for at, chance, why in own)


def is_small_vocabulary(beliefs: Beliefs, photos: int) -> bool:
    """Whether the owner's keywords leave so much unsaid that everyday subjects should fill in."""
    kinds, counts = beliefs.traits.kinds, beliefs.traits.photos
    learned = np.count_nonzero((kinds <= OCCASION) & (counts > 2))
    return bool(learned < _ENOUGH_KEYWORDS and counts[kinds == SUBJECT].sum() < photos / 2)


def from_word(
    snapshot: Snapshot, photo_ids: Ids, word: str, words: WordVectors, least: float
) -> Candidates:
    """By its name alone, as a search judges it."""
    terms, chances = [_term_for(snapshot.store, word)], _by_word(snapshot, photo_ids, word, words)
    return _best_of(photo_ids, terms, chances[:, None], least)


def _by_word(snapshot: Snapshot, photo_ids: Ids, word: str, words: WordVectors) -> Floats:
    similarities = snapshot.similarities(words.of_text(word)[None], snapshot.mask(photo_ids))
    points = snapshot.baselines.points(similarities[0], snapshot.baselines.strict)
    return ranking.probability(ranking.unlearned_log_odds(points[photo_ids]))


def chances_by_word(snapshot: Snapshot, word: str, words: WordVectors) -> tuple[Ids, Floats]:
    """The photos to which `offer` would give it, and how likely it is for each."""
    keywords, is_open = snapshot.store.keywords, snapshot.embedded.copy()
    path = _term_for(snapshot.store, word).path
    for term in keywords.terms_named("|".join(path), unused=True):
        is_same = fold_path(term.path) == fold_path(path)
        if is_same or len(path) == 1:
            is_open &= ~snapshot.mask(keywords.photos_with(term.id))
        if is_same:
            is_open[list(snapshot.verdicts(term.id))] = False
    ids = np.flatnonzero(is_open)
    return ids, _by_word(snapshot, ids, word, words)


def _term_for(store: Store, word: str) -> Term:
    """The owner's keyword if the word fits one; else the word as a keyword of its own."""
    return store.keywords.term(word) or Term(
        0,
        make_keyword(word.split("|")) or (word,),
        "|" in word or bool(store.keywords.terms_named(word)),
    )


def _suggestion(term: Term, chance: float, evidence: str = "") -> Suggestion:
    return Suggestion(term.label, chance, term.path, evidence)


def from_thesis(
    snapshot: Snapshot, photo_ids: Ids, method: str, least: float, progress: Progress
) -> tuple[Candidates, dict[str, str]]:
    """Also the paths that could not be read, with the reasons."""
    from pictopic.collection.review.thesis_methods import Photos, thesis_scores
    from pictopic.collection.state.examples import Examples, vocabulary

    store = snapshot.store

    def photos(ids: Ids) -> Photos:
        details = store.photos.details(ids.tolist())
        paths = [details[photo]["path"] for photo in ids.tolist()]
        return Photos(paths, snapshot.vectors.read(ids), store.words.of(ids.tolist()))

    examples, terms = Examples(snapshot), vocabulary(snapshot)
    if not len(terms):
        raise PictopicError(f"{method} learns from keywords, and this collection has none")
    tags, names = examples.tags(terms), examples.names(terms)
    tagged = np.flatnonzero(tags.count_nonzero(axis=1))
    known = photos(examples.photo_ids[tagged])
    result = thesis_scores(
        method, known, tags[tagged], photos(photo_ids), snapshot.model.encoder, progress, names
    )
    problems = {str(error.path): error.reason for error in result.skipped}
    return _best_of(photo_ids, examples.terms(terms), result.scores, least), problems


def _best_of(photo_ids: Ids, terms: Sequence[Term], chances: Floats, least: float) -> Candidates:
    for photo, row in zip(photo_ids.tolist(), chances, strict=True):
        best = best_first(row, row >= least, None)
        yield photo, map(_suggestion, map(terms.__getitem__, best.tolist()), row[best].tolist())


def offer(snapshot: Snapshot, candidates: Candidates, top: int) -> Iterator[Suggested]:
    """Leave out what a photo has or was refused, and cut each list to size."""
    store = snapshot.store
    while block := dict(islice(candidates, _BLOCK)):
        paths, carried = store.photos.paths(block), store.keywords.of(block)
        rejected = store.decisions.rejected(block)
        for photo, some in block.items():
            fresh = (
                each
                for each in some
                if not has_already(carried.get(photo, ()), each.levels)
                and fold_path(each.levels) not in rejected.get(photo, ())
            )
            best = sorted(islice(fresh, top), key=lambda each: -each.probability)
            yield Suggested(paths[photo][0], best)
