"""Compare new photos with their candidates, and keep the pairs whose pixels agree at all."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from pictopic.arrays import Ids
from pictopic.collection.ingest.pictures.candidates import look_alikes, next_by_name
from pictopic.collection.ingest.pictures.grouping import LIKENESS_NEEDED
from pictopic.collection.progress import Progress
from pictopic.collection.state.captures import (
    are_other_frames,
    named_alike,
    named_as_twins,
    same_moment,
)
from pictopic.store import Store
from pictopic.store.pictures import Capture, Match

_BATCH = 500

_Pair = tuple[Capture, Capture]


def find_matches(store: Store, progress: Progress) -> None:
    if not len(ids := store.pictures.to_compare()):
        return
    progress("Comparing", 0, len(ids))
    sources = [
        (look_alikes(store.vectors.open(), ids, store.pictures.comparable()), lambda *_: True),
        (next_by_name(store, ids, "taken"), same_moment),
        (next_by_name(store, ids, "folder_id"), named_alike),
    ]
    for start in range(0, len(ids), _BATCH):
        batch = slice(start, start + _BATCH)
        near = [ids[batch], *(others[batch] for others, _ in sources)]
        files = store.pictures.captures(np.unique(np.column_stack(near)).tolist())
        pairs = {
            pair
            for others, fits in sources
            for pair in _pairs(files, ids[batch], others[batch], fits)
        }
        matches = list(_matches(store, [pair for pair in pairs if not are_other_frames(*pair)]))
        with store.transaction():
            store.pictures.add_matches(ids[batch].tolist(), matches)
        progress("Comparing", min(batch.stop, len(ids)), len(ids))


def _pairs(
    files: dict[int, Capture], ids: Ids, others: Ids, fits: Callable[[Capture, Capture], bool]
) -> Iterator[_Pair]:
    for photo, row in zip(ids.tolist(), others.tolist(), strict=True):
        for other in row:
            pair = files[min(photo, other)], files[max(photo, other)]
            if pair[0].fingerprint != pair[1].fingerprint and fits(*pair):
                yield pair


def _matches(store: Store, pairs: list[_Pair]) -> Iterator[Match]:
    if not pairs:
        return
    from pictopic.media.alignment import Agreement, Grey, agreement
    from pictopic.media.miniature import grey_levels

    miniatures = store.pictures.miniatures({file.id for pair in pairs for file in pair})
    greys = {}
    for photo, pixels in miniatures.items():
        with suppress(OSError):  # damaged, so the photo counts as unseen
            greys[photo] = Grey(grey_levels(pixels))
    for one, other in pairs:
        seen = one.id in greys and other.id in greys
        found = agreement(greys[one.id], greys[other.id]) if seen else Agreement()
        if found.likeness >= min(LIKENESS_NEEDED) or named_as_twins(one, other):
            yield Match(one.id, other.id, *found)
