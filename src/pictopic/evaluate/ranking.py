"""Measures of a ranked list."""

from collections.abc import Collection, Hashable, Iterable
from typing import TypeVar

Item = TypeVar("Item", bound=Hashable)


def average_precision(ranked: Iterable[Item], relevant: Collection[Item]) -> float:
    """The mean of the precision at each relevant item. One that is not in the list scores zero."""
    ranks = [rank for rank, item in enumerate(ranked, 1) if item in relevant]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / max(len(relevant), 1)
