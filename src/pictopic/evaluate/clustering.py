"""Measures of a clustering. Both labellings give each item's cluster, in the same order."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple


class BCubed(NamedTuple):
    precision: float
    recall: float

    def f(self, beta: float = 0.5) -> float:
        """With a beta of 0.5, precision counts twice as much as recall."""
        product = (1 + beta**2) * self.precision * self.recall
        return product / (beta**2 * self.precision + self.recall)


class _Sizes(NamedTuple):
    overlaps: Counter[tuple[Hashable, Hashable]]
    classes: Counter[Hashable]
    clusters: Counter[Hashable]


def _sizes(truth: Iterable[Hashable], found: Iterable[Hashable]) -> _Sizes:
    pairs = list(zip(truth, found, strict=True))
    if not pairs:
        raise ValueError("there are no items to score")
    return _Sizes(Counter(pairs), Counter(t for t, _ in pairs), Counter(f for _, f in pairs))


def b_cubed(truth: Iterable[Hashable], found: Iterable[Hashable]) -> BCubed:
    """The mean over items of how pure their cluster is, and how much of their class it holds."""
    overlaps, classes, clusters = _sizes(truth, found)
    precision = sum(n * n / clusters[cluster] for (_, cluster), n in overlaps.items())
    recall = sum(n * n / classes[true] for (true, _), n in overlaps.items())
    return BCubed(precision / classes.total(), recall / classes.total())


def adjusted_rand_index(truth: Iterable[Hashable], found: Iterable[Hashable]) -> float:
    """Agreement on which pairs belong together: 0 by chance, 1 at best."""
    from sklearn.metrics import adjusted_rand_score

    return float(adjusted_rand_score(list(truth), list(found)))
