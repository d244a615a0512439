"""What the photos' fields say of when, where, by whom and of whom they were taken."""

import json
from collections import defaultdict
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pictopic.arrays import Ids
from pictopic.keywords import fold
from pictopic.store.changes import Changes, Column
from pictopic.store.database import Database

Field = Literal["people", "place", "creator"]

_AXES = "latitude", "longitude"
_MICRODEGREES = 1e6


class StoredCircumstances:
    """The arrays are indexed by photo id, up to `size`. Sorted `ids` get a row each instead."""

    def __init__(self, database: Database, changes: Changes) -> None:
        self._db, self._changes = database, changes

    def times(self, size: int, ids: Ids | None = None) -> NDArray[np.float64]:
        """In seconds by the camera's clock, or NaN."""
        seconds = "CAST(strftime('%s', substr(taken, 1, 19)) AS INTEGER)"
        return self._changes.by_id(Column(seconds, "listed"), size, ids, absent=np.nan)

    def positions(self, size: int, ids: Ids | None = None) -> NDArray[np.float64]:
        """Latitude and longitude, or NaN."""
        columns = (Column(f"CAST({name} * {_MICRODEGREES} AS INTEGER)", "listed") for name in _AXES)
        both = [self._changes.by_id(column, size, ids, absent=np.nan) for column in columns]
        return np.column_stack(both) / _MICRODEGREES

    def folders(self, size: int, ids: Ids | None = None) -> Ids:
        """Folder ids, or -1 for a photo that is not listed."""
        return self._changes.by_id(Column("folder_id", "listed"), size, ids, absent=-1)

    def photos_by_name(self, field: Field) -> dict[str, list[int]]:
        """For each name in a field, as it is compared, the photos that have it there."""
        sql = f"SELECT {field}, json_group_array(id) FROM photos WHERE {field} NOT IN ('', '[]')"
        photos: dict[str, list[int]] = defaultdict(list)
        for value, ids in self._db.run(f"{sql} GROUP BY 1"):
            for name in json.loads(value) if field == "people" else {value, *value.split(", ")}:
                photos[fold(name)] += json.loads(ids)
        return photos
