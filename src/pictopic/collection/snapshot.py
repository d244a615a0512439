"""A collection at one moment, as arrays."""

from functools import cached_property

import numpy as np

from pictopic.errors import StoreError
from pictopic.relevance.ranking import Baselines, Floats, Mask
from pictopic.store import Store
from pictopic.store.database import Ids


class Snapshot:
    """The arrays that every search needs, indexed by photo id. Valid until the next write."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.revision = store.database.revision
        self.size = store.photos.id_limit()
        self.vectors = store.vectors.open()
        self.listed = ~self.mask(store.photos.ids("NOT listed"))
        self.embedded = self._padded(self.vectors.filled).copy()
        unembedded = self.mask(store.photos.ids("NOT embedded"))
        if (self.listed & ~self.embedded & ~unembedded)[1:].any():
            self.listed &= self.embedded | unembedded  # the other ids were forgotten
            if (
                self.listed.sum() < store.photos.count()
                and store.database.revision == self.revision
            ):
                raise StoreError(f"{store.vectors.path} is damaged; run: pictopic check")
        self.listed[0] = False  # ids start at 1
        self.embedded &= self.listed & ~unembedded
        best, average = self._padded(self.vectors.yardsticks)
        self.baselines = Baselines.of(best, average, self.embedded)

    @cached_property
    def verdicts(self) -> dict[str, dict[int, bool]]:
        """For each name and each photo on which the user ruled, whether it applies."""
        return {
            name: {photo: applies for photo, applies in photos.items() if photo < self.size}
            for name, photos in self._store.decisions.verdicts().items()
        }

    def mask(self, ids: Ids) -> Mask:
        mask = np.zeros(self.size, np.bool_)
        mask[ids[ids < self.size]] = True
        return mask

    def similarities(self, queries: Floats) -> Floats:
        return self._padded(self.vectors.dot(queries))

    def _padded(self, rows: np.ndarray) -> np.ndarray:
        """While photos are being added, the catalogue and the vector file differ in length."""
        missing = self.size - rows.shape[-1]
        if missing <= 0:
            return rows[..., : self.size]
        return np.pad(rows, [(0, 0)] * (rows.ndim - 1) + [(0, missing)])
