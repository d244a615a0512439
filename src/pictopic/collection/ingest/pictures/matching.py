"""Compare new photos with their candidates, and keep the pairs whose pixels agree at all."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Ids, mask_of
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
_WORTH_PROCESSES = 1000  # photos. Threads wait for one another, but each process must load Numba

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

    sources = [(_each_pair_once(ids, others), fits) for others, fits in sources]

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

    done, compare = 0, partial(_compare, in_processes=len(ids) > _WORTH_PROCESSES)
    for compared, matches in in_parallel(compare, tasks()):
        with store.transaction():
            store.pictures.add_matches(compared, matches)
        progress("Comparing", done := done + len(compared), len(ids))


def _each_pair_once(ids: Ids, others: Ids) -> Ids:
    """Where two photos list each other, the later one lists itself instead."""
    own = np.broadcast_to(ids[:, None], others.shape)
    pairs = np.minimum(own, others) << 32 | np.maximum(own, others)
    first = mask_of(np.unique(pairs, return_index=True)[1], pairs.size)
    return np.where(first.reshape(others.shape), others, own)


def _pairs(
    files: dict[int, Capture], ids: Ids, others: Ids, fits: Callable[[Capture, Capture], bool]
) -> Iterator[_Pair]:
    for photo, row in zip(ids.tolist(), others.tolist(), strict=True):
        for other in set(row) - {photo}:
            pair = files[min(photo, other)], files[max(photo, other)]
            if pair[0].fingerprint != pair[1].fingerprint and fits(*pair):
                yield pair


def _compare(task: _Task, in_processes: bool) -> tuple[list[int], list[Match]]:
    from pictopic.media.isolation import in_other_process
    from pictopic.media.miniature import agreements

    ids = [(one.id, other.id) for one, other in task.pairs]
    if not ids:
        return task.ids, []
    compare = partial(in_other_process, agreements) if in_processes else agreements
    found = compare(task.miniatures, ids)
    return task.ids, [
        Match(one.id, other.id, likeness, *rest)
        for (one, other), (likeness, *rest) in zip(task.pairs, found, strict=True)
        if likeness >= min(LIKENESS_NEEDED) or named_as_twins(one, other)
    ]
