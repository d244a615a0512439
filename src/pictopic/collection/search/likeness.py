"""What the pixels say of a text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Mask, unit_rows
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.subjects import is_name
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.relevance import ranking
from pictopic.store.terms import Term

_NONSENSE = (
    "xqzvt bnmbnm gfdsa ploiku wertzu jhgkl zorbnax fnurgle"
    " qqqqq dfgdfg krzwmp uiopuiop thwibble vbnvbn ooaaee mlkjh"
)


class Likeness(NamedTuple):
    points: Floats
    """Positive where a photo shows it."""
    order: Floats
    """To rank by."""
    meaning: Floats
    """The text's unit vector, for comparing it with other texts."""
    specificity: float
    """About 1 for an everyday subject, and more for a rare one."""
    nonsense: float
    """The points that it lost for being close to strings that mean nothing."""


class Pixels:
    """Compares texts with the `needed` photos. What it says of the others means nothing."""

    def __init__(
        self, snapshot: Snapshot, words: WordVectors, beliefs: Beliefs | None, needed: Mask
    ) -> None:
        self._snapshot, self._words, self._beliefs = snapshot, words, beliefs
        self._needed = needed

    def meaning(self, text: str) -> Floats:
        return unit_rows(self._words.of_text(text) - self._words.neutral_word)

    def likeness(self, text: str, term: Term | None = None, *, related: bool = True) -> Likeness:
        """`term` is the keyword that the text names. `related` keywords bear on the order."""
        snapshot = self._snapshot
        if not snapshot.embedded.any():
            points = np.full(snapshot.size, ranking.UNSEEN_POINTS, np.float32)
            return Likeness(points, points.copy(), np.zeros(1, np.float32), 1, 0)
        baselines, departure = (
            snapshot.baselines,
            self._words.of_text(text) - self._words.neutral_word,
        )
        specificity = float(np.linalg.norm(departure)) / self._words.mean_distance_from_centre
        meaning, named = unit_rows(departure), is_name(text)
        queries = [departure * ranking.damping(specificity) if named else departure]
        if named and related and self._beliefs and (keywords := self._beliefs.related):
            own = self._beliefs.learned.columns.get(term.id) if term else None
            queries.append(keywords.addition(queries[0], baselines.step, own))
        # The part that all texts share is stored unrounded, which leaves less to round.
        similarity, *addition = snapshot.similarities(np.array(queries), self._needed)
        similarity += snapshot.to_neutral_word
        nonsense = self.nonsense(meaning) if named and not term else 0.0
        points = baselines.points(similarity, baselines.strict)
        points -= nonsense
        # A good description of a photo also names its best subject, so it has a flat baseline.
        order_from = baselines.lenient if named else baselines.typical
        order = baselines.points(similarity, order_from, out=similarity)
        if term and related and self._beliefs:
            order *= ranking.text_weight(self._beliefs.familiarity(term))
        for added in addition:
            order += np.multiply(added, 1 / baselines.step, out=added)
        unseen = np.flatnonzero(~snapshot.embedded)
        points[unseen] = order[unseen] = ranking.UNSEEN_POINTS
        return Likeness(points, order, meaning, specificity, nonsense)

    def nonsense(self, meaning: Floats) -> float:
        return ranking.nonsense_points(float(meaning @ self.centre(_NONSENSE.split())))

    def centre(self, texts: Sequence[str]) -> Floats:
        """The meaning that the texts of a fixed list share."""
        return unit_rows(self._words.of_fixed_list(texts).mean(axis=0) - self._words.neutral_word)
