"""The measure of a page's ranked ads."""

from collections.abc import Collection, Hashable, Iterable


def eleven_point_precision(ranked: Iterable[Hashable], relevant: Collection[Hashable]) -> float:
    """The mean, over recalls of 0, 0.1, ..., 1, of the best precision at that recall or more."""
    ranks = [rank for rank, item in enumerate(ranked, 1) if item in relevant]
    points = [(found, found / rank) for found, rank in enumerate(ranks, 1)]
    best = (
        max((p for found, p in points if 10 * found >= tenths * len(relevant)), default=0.0)
        for tenths in range(11)
    )
    return sum(best) / 11
