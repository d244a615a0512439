"""The photos' vectors, for work outside pictopic."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pictopic.arrays import Floats, Ids, unit_rows
from pictopic.collection.state.snapshot import Snapshot
from pictopic.errors import FileError
from pictopic.files import PathLike, as_file_error, replacing


@dataclass(frozen=True)
class PhotoVectors:
    """A row for each photo, in the same order in all three."""

    ids: Ids
    paths: list[str]
    vectors: Floats
    """Of unit length, as they are stored: rounded to a byte a dimension."""
    model: str

    def write(self, path: PathLike) -> None:
        """As an `.npz` file of these four arrays."""
        if Path(path).suffix.lower() != ".npz":
            raise FileError(path, "the name must end in .npz")
        paths = np.array(self.paths, np.str_)
        with as_file_error(path), replacing(Path(path)) as file:
            np.savez(file, ids=self.ids, paths=paths, vectors=self.vectors, model=self.model)


def photo_vectors(snapshot: Snapshot, ids: Sequence[int]) -> PhotoVectors:
    store = snapshot.store
    paths = store.photos.paths(id_ for id_ in ids if 0 < id_ < snapshot.size)
    kept = np.array([id_ for id_ in ids if id_ in paths and snapshot.embedded[id_]], np.int64)
    return PhotoVectors(
        kept,
        [paths[photo][0] for photo in kept.tolist()],
        unit_rows(snapshot.vectors.read(kept)),
        snapshot.model_record.name if snapshot.model_record else "",
    )
