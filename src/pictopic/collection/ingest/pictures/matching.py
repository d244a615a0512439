"""Compare new photos with their candidates, and keep the pairs whose pixels agree at all."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Ids
from pictopic.collection.ingest.pictures.candidates import (
    look_alikes,
    next_by_name,
    worth_comparing,
)
from pictopic.collection.ingest.pictures.grouping import LIKENESS_NEEDED
from pictopic.collection.progress import Progress
from pictopic.collection.state.captures import (
    are_other_frames,
    named_alike,
    named_as_twins,
    same_moment,
)
from pictopic.parallel import in_parallel
from pictopic.store import Store
from pictopic.store.pictures import Capture, Match

_BATCH = 250

_Pair = tuple[Capture, Capture]


class _Task(NamedTuple):
    ids: list[int]
    pairs: list[_Pair]
    miniatures: dict[int, bytes]


def find_matches(store: Store, progress: Progress) -> None:
    if not len(ids := store.pictures.to_compare()):
        return
    progress("Comparing", 0, len(ids))
    vectors = store.vectors.open()
    sources = [
        (look_alikes(vectors, ids, worth_comparing(store, vectors, ids)), lambda *_: True),
        (next_by_name(store, ids, "taken"), same_moment),
        (next_by_name(store, ids, "folder_id"), named_alike),
    ]

    def tasks() -> Iterator[_Task]:
        for start in range(0, len(ids), _BATCH):
            batch = slice(start, start + _BATCH)
            near = [ids[batch], *(others[batch] for others, _ in sources)]
            files = store.pictures.captures(np.unique(np.column_stack(near)).tolist())
            pairs = {
                pair
                for others, fits in sources
                for pair in _pairs(files, ids[batch], others[batch], fits)
                if not are_other_frames(*pair)
            }
            miniatures = store.pictures.miniatures({file.id for pair in pairs for file in pair})
            yield _Task(ids[batch].tolist(), list(pairs), miniatures)

    done = 0
    for compared, matches in in_parallel(_compare, tasks()):
        with store.transaction():
            store.pictures.add_matches(compared, matches)
        progress("Comparing", done := done + len(compared), len(ids))


def _pairs(
    files: dict[int, Capture], ids: Ids, others: Ids, fits: Callable[[Capture, Capture], bool]
) -> Iterator[_Pair]:
    for photo, row in zip(ids.tolist(), others.tolist(), strict=True):
        for other in row:
            pair = files[min(photo, other)], files[max(photo, other)]
            if pair[0].fingerprint != pair[1].fingerprint and fits(*pair):
                yield pair


def _compare(task: _Task) -> tuple[list[int], list[Match]]:
    from pictopic.media.isolation import in_other_process
    from pictopic.media.miniature import agreements

    ids = [(one.id, other.id) for one, other in task.pairs]
    found = in_other_process(agreements, task.miniatures, ids) if ids else []
    return task.ids, [
        Match(one.id, other.id, likeness, *rest)
        for (one, other), (likeness, *rest) in zip(task.pairs, found, strict=True)
        if likeness >= min(LIKENESS_NEEDED) or named_as_twins(one, other)
    ]
