"""Scenes that keep their labels and their photos while keywords are edited."""

from typing import NamedTuple

import numpy as np

from pictopic.arrays import Ids
from pictopic.collection import Collection
from pictopic.collection.state.methods import QUICK_PHOTOS

_ARRIVED_SHARE = 0.01


class KeptScene(NamedTuple):
    label: str
    covers: list[int]
    ids: Ids


class KeptScenes:
    """They are sorted again after the first learning, and when photos come or go.

    A large collection waits until more than a few have come.
    """

    def __init__(self) -> None:
        self._kept: list[KeptScene] = []
        self._counts, self._was_learned = range(0), False  # of photos, for which they hold

    def current(self, photos: Collection, *, fresh: bool = False) -> list[KeptScene]:
        status, is_learned = photos.status(), photos.last_learning is not None
        count, end = status.photos - status.awaiting_embedding, self._counts.stop
        if fresh or count not in self._counts or is_learned != self._was_learned:
            self._kept = [KeptScene(s.label, s.covers, np.array(s.ids)) for s in photos.scenes()]
            end = count + 1 + int(_ARRIVED_SHARE * count) * (count > QUICK_PHOTOS)
        self._counts, self._was_learned = range(count, end), is_learned
        return self._kept

    def as_listed(self, photos: Collection) -> list[KeptScene]:
        return self._kept or self.current(photos)
