"""What the photos' fields say of when, where, by whom and of whom they were taken."""

import json
from collections import defaultdict
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pictopic.arrays import Ids
from pictopic.keywords import fold
from pictopic.store.database import Database

Field = Literal["people", "place", "creator"]

_MICRODEGREES = 1e6


class StoredCircumstances:
    """The arrays are indexed by photo id, up to `size`."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def times(self, size: int) -> NDArray[np.float64]:
        """In seconds by the camera's clock, or NaN."""
        return self._numbers("CAST(strftime('%s', substr(taken, 1, 19)) AS INTEGER)", "taken", size)

    def positions(self, size: int) -> NDArray[np.float64]:
        """Latitude and longitude, or NaN."""
        both = [
            self._numbers(f"CAST({column} * {_MICRODEGREES} AS INTEGER)", column, size)
            for column in ("latitude", "longitude")
        ]
        return np.column_stack(both) / _MICRODEGREES

    def folders(self, size: int) -> Ids:
        """Folder ids, or -1 for a photo that is not listed."""
        return np.nan_to_num(self._numbers("folder_id", "name", size), nan=-1).astype(np.int64)

    def _numbers(self, expression: str, column: str, size: int) -> NDArray[np.float64]:
        where = f"{column} IS NOT NULL AND listed AND id < {size} AND {expression} IS NOT NULL"
        values, ids = np.divmod(
            self._db.ids(f"SELECT {expression} * {size} + id FROM photos WHERE {where}"), size
        )
        numbers = np.full(size, np.nan)
        numbers[ids] = values
        return numbers

    def photos_by_name(self, field: Field) -> dict[str, list[int]]:
        """For each name in a field, as it is compared, the photos that have it there."""
        sql = f"SELECT {field}, json_group_array(id) FROM photos WHERE {field} NOT IN ('', '[]')"
        photos: dict[str, list[int]] = defaultdict(list)
        for value, ids in self._db.run(f"{sql} GROUP BY 1"):
            for name in json.loads(value) if field == "people" else {value, *value.split(", ")}:
                photos[fold(name)] += json.loads(ids)
        return photos
