"""Keep a catalogue's photos from passing for others: cameras use the same names again and again."""

import json
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile
from operator import eq

from pictopic.arrays import Ids
from pictopic.collection.ingest.readers import Rows
from pictopic.collection.ingest.row_matching import Candidate, Matches, path_parts

Pairs = list[tuple[str, int]]
"""Names of rows, each with a photo that it fits."""


def drop_namesakes(
    matches: Matches, rows: Rows, photos: Mapping[int, Candidate], days: Ids
) -> None:
    """A folder here stands for the catalogue's folders whose paths end most like its own.

    Where only the files' names agree, it is the one with most of them among those that may be it.
    """
    pairs: dict[str, dict[str, Pairs]] = defaultdict(lambda: defaultdict(list))
    for name, ids in matches.photos.items():
        for photo in ids:
            folder = photos[photo].path.rpartition(os.sep)[0]
            pairs[folder][name.rpartition("/")[0]].append((name, photo))
    for folder, rivals in pairs.items():
        shared = {each: _shared_ending(each, folder) for each in rivals}
        if longest := max(shared.values()):
            kept = [each for each in rivals if shared[each] == longest]
        else:
            possible = [
                each
                for each, some in rivals.items()
                if not (_differ_in_dates(some, rows, days) or _are_two_folders(each, folder))
            ]
            kept = sorted(possible, key=lambda each: len(rivals[each]))[-1:]
        for each in rivals.keys() - kept:
            for name, photo in rivals[each]:
                matches.photos[name].remove(photo)


def _shared_ending(path: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, path_parts(path), path_parts(other))))


def _differ_in_dates(pairs: Sequence[tuple[str, int]], rows: Rows, days: Ids) -> bool:
    both = [(json.loads(rows[name].details or "{}").get("day"), days[p]) for name, p in pairs]
    agreements = [theirs == ours for theirs, ours in both if theirs and ours]
    return bool(2 * sum(agreements) < len(agreements))


def _are_two_folders(path: str, other: str) -> bool:
    return os.path.isdir(path) and os.path.isdir(other) and not os.path.samefile(path, other)
