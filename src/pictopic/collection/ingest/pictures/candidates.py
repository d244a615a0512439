"""For each photo, the few others that are worth comparing with it pixel by pixel."""

from typing import Literal

import numpy as np

from pictopic.arrays import Floats, Ids, blocks, largest, unit_rows
from pictopic.parallel import on_all_cores
from pictopic.store import Store
from pictopic.store.vectors import Vectors

LOOK_ALIKES = 8
_ALWAYS_COMPARED = 2
_STANDING_OUT = 0.97  # of the distance to the last look-alike
_NEARLY_IDENTICAL = 0.05  # as the frames of a burst, among which none stands out
_NAMES_EACH_WAY = 4
_EXACT_PRODUCTS = 500_000_000
_SHORTLIST = 200  # leaves room for copies, and for photos that are gone
_FEW = 20
_DIMENSIONS = 96
_SAMPLE = 10_000


def worth_comparing(store: Store, vectors: Vectors, ids: Ids) -> Ids:
    """One file a fingerprint. For a few photos, a scan finds them sooner than listing all."""
    if len(ids) * _SHORTLIST * _FEW > len(vectors) or len(ids) * len(vectors) > _EXACT_PRODUCTS:
        return store.pictures.comparable()
    parts = (ids[rows] for rows in blocks(len(ids), len(vectors) // 4))
    near = [largest(vectors.dot(vectors.read(some)), _SHORTLIST)[0].ravel() for some in parts]
    return store.pictures.comparable_like(np.concatenate([ids, *near]))


def look_alikes(vectors: Vectors, ids: Ids, among: Ids) -> Ids:
    """A row for each photo: those nearest by their vectors, and itself in any spare place.

    One that hardly stands out from the rest is left to find this photo, if it is among `ids` too.
    """
    columns, similarities = _nearest(vectors, ids, among, min(LOOK_ALIKES + 1, len(among)))
    distances, found = 1 - similarities, among[columns]
    always = distances[:, : _ALWAYS_COMPARED + 1].max(axis=1)
    limits = np.maximum(always, _STANDING_OUT * distances[:, -1]).clip(min=_NEARLY_IDENTICAL)
    return np.where((distances > limits[:, None]) & np.isin(found, ids), ids[:, None], found)


def _nearest(vectors: Vectors, ids: Ids, among: Ids, count: int) -> tuple[Ids, Floats]:
    """Each photo's places in `among`, the nearest first, and their similarities."""
    if len(ids) * len(among) <= _EXACT_PRODUCTS:
        found = on_all_cores(
            lambda some: _take_largest(vectors.dot(vectors.read(some), among), count),
            [ids[rows] for rows in blocks(len(ids), len(among))],
        )
        columns, similarities = map(np.concatenate, zip(*found, strict=True))
        return columns, similarities
    from pictopic.latent.neighbours import nearest

    sample = vectors.read(among[:: max(len(among) // _SAMPLE, 1)])
    centre = sample.mean(axis=0)
    axes = np.linalg.eigh(np.cov(sample.T))[1][:, -_DIMENSIONS:].astype(np.float32)

    def reduced(photos: Ids) -> Floats:
        points = np.empty((len(photos), axes.shape[1]), np.float32)
        for rows in blocks(len(photos), len(centre)):
            points[rows] = unit_rows((vectors.read(photos[rows]) - centre) @ axes)
        return points

    return nearest(reduced(among), count, reduced(ids))


def _take_largest(values: Floats, count: int) -> tuple[Ids, Floats]:
    """A pass for each is quicker than partitioning, where they are so few."""
    rows, columns, taken = np.arange(len(values)), [], []
    for _ in range(count):
        columns.append(best := values.argmax(axis=1))
        taken.append(values[rows, best])
        values[rows, best] = -np.inf
    return np.column_stack(columns), np.column_stack(taken)


def next_by_name(store: Store, ids: Ids, shared: Literal["taken", "folder_id"]) -> Ids:
    """A row for each photo: those beside it that share its time or folder, or else itself."""
    photos, sets = store.pictures.in_order_of_names(shared)
    found = np.repeat(ids[:, None], 2 * _NAMES_EACH_WAY + 1, axis=1)
    _, rows, own = np.intersect1d(ids, photos, assume_unique=True, return_indices=True)
    for column in range(found.shape[1]):
        beside = (own + column - _NAMES_EACH_WAY).clip(0, len(photos) - 1)
        found[rows, column] = photos[np.where(sets[beside] == sets[own], beside, own)]
    return found
