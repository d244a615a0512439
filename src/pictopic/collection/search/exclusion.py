"""What a query's -words leave out."""

import numpy as np

from pictopic.arrays import Floats, Mask
from pictopic.collection.search.likeness import Pixels
from pictopic.collection.search.typed_words import find_concepts
from pictopic.collection.search.word_evidence import combined, evidence_for, rejected
from pictopic.collection.search.word_match import WordMatch, main_term, visible_part
from pictopic.collection.state.beliefs import Beliefs, kind_of
from pictopic.collection.state.snapshot import Snapshot
from pictopic.relevance import ranking

_PENALTY_WEIGHT = 2.0
_NONSENSE_WEIGHT = 4.0  # or a name that means nothing to the model would drop photos at random


def exclusion(
    snapshot: Snapshot, pixels: Pixels, beliefs: Beliefs | None, text: str, wanted: WordMatch | None
) -> tuple[Mask, Floats]:
    """The photos for which a text was typed or inferred, or that may well show it.

    The others lose points as far as they might.
    """
    concepts = find_concepts(snapshot.store, [text])
    evidence = [evidence_for(concept, snapshot, beliefs) for concept in concepts]
    _, unwanted = combined(evidence, snapshot.size)
    term = main_term(concepts, beliefs)
    is_occasion = term is not None and kind_of(term, snapshot, beliefs) == "occasion"
    if is_occasion or not (concepts and visible_part([text], concepts, beliefs)):
        return unwanted, np.zeros(1, np.float32)
    seen = pixels.likeness(text, term, related=False)
    points = seen.order - _NONSENSE_WEIGHT * seen.nonsense
    if wanted:
        closeness = float(seen.meaning @ wanted.likeness.meaning)
        points = ranking.beyond_wanted(points, wanted.likeness.points, closeness)
    shown = points > ranking.UNWANTED_POINTS
    shown[rejected(concepts[0], snapshot)] = False
    return unwanted | shown, _PENALTY_WEIGHT * points.clip(ranking.UNSEEN_POINTS)
