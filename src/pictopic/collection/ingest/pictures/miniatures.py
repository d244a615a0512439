"""Miniatures for the photos that embedding gave none: copies, and those of an older index."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from pictopic.collection.ingest.embedding import in_tasks
from pictopic.collection.progress import Progress
from pictopic.errors import FileError
from pictopic.parallel import core_count, in_batches, in_parallel
from pictopic.store import Store
from pictopic.store.photos import Entry, State

if TYPE_CHECKING:
    from pictopic.media.miniature import Miniature


def make_miniatures(store: Store, progress: Progress) -> None:
    store.pictures.share_miniatures()
    photos, done = store.photos.entries(store.pictures.awaiting_miniatures().tolist()), 0
    for batch in in_batches(
        chain.from_iterable(in_parallel(_load, in_tasks(photos, core_count())))
    ):
        with store.transaction():
            for photo_id, miniature in batch:
                if miniature:
                    store.pictures.set_miniature(photo_id, miniature)
                else:  # its drive may have gone; the next scan will tell
                    store.photos.update([photo_id], state=State.OFFLINE)
            store.raise_revision()
        progress("Reading pixels", done := done + len(batch), len(photos))
    store.pictures.share_miniatures()


def _load(photos: Sequence[Entry]) -> Iterator[tuple[int, "Miniature | None"]]:
    from pictopic.media.isolation import each_isolated
    from pictopic.media.miniature import Miniature, load_miniature

    loaded = each_isolated(load_miniature, [(Path(photo.path),) for photo in photos])
    undecodable = Miniature(b"", monochrome=False)  # or every scan would try again
    return (
        (photo.id, each)
        if not isinstance(each, FileError)
        else (photo.id, undecodable if os.path.exists(photo.path) else None)
        for photo, each in zip(photos, loaded, strict=True)
    )
