"""Which photo a row of a keyword table means, given a name or a path from any machine."""

import os
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from pictopic.keywords import fold


class Candidate(NamedTuple):
    id: int
    path: str
    root: str


class Matches(NamedTuple):
    photos: defaultdict[str, list[int]]
    ambiguous: set[str]


def _parts(path: str) -> tuple[str, ...]:
    """From the file's name upwards."""
    return tuple(part for part in fold(path).replace("\\", "/").split("/") if part.strip("."))[::-1]


class _Directory:
    """Photos by every ending of their paths, with and without the file's extension."""

    def __init__(self, photos: Iterable[Candidate], wanted_names: set[str]) -> None:
        self._by_ending: dict[tuple[str, ...], list[tuple[Candidate, int]]] = defaultdict(list)
        for photo in photos:
            name, *folders = _parts(photo.path)
            depth = len(folders) + 1 - len(_parts(photo.root))
            for spelling in {name, os.path.splitext(name)[0]} & wanted_names:
                for length in range(len(folders) + 1):
                    self._by_ending[spelling, *folders[:length]].append((photo, depth))

    def closest(self, name: str) -> tuple[int, list[Candidate]]:
        """The photos that share the longest ending with a row's path, and its length."""
        parts = _parts(name)
        length = next((n for n in range(len(parts), 0, -1) if parts[:n] in self._by_ending), 0)
        sharing = self._by_ending.get(parts[:length], [])
        # Above the root, paths differ between machines. Below it, another folder is another photo.
        whole = [photo for photo, depth in sharing if depth <= length]
        found = whole or ([photo for photo, _ in sharing] if length == len(parts) else [])
        same_case = [photo for photo in found if photo.path.endswith(name.rpartition("/")[2])]
        return length, same_case or found


def match_rows(names: Iterable[str], photos: Iterable[Candidate]) -> Matches:
    """A name with no extension means a RAW and its JPEG alike; any other doubt means no match."""
    names = list(names)
    directory = _Directory(photos, {part for name in names for part in _parts(name)[:1]})
    matches = Matches(defaultdict(list), set())
    claims: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for name in names:
        length, found = directory.closest(name)
        if len({os.path.splitext(photo.path)[0] for photo in found}) > 1:
            matches.ambiguous.add(name)
        else:
            for photo in found:
                claims[photo.id].append((length, name))
    for photo_id, rivals in claims.items():
        longest = max(length for length, _ in rivals)
        sure = [name for length, name in rivals if length == len(_parts(name))]
        nearest = [name for length, name in rivals if length == longest and name not in sure]
        if len({_parts(name)[1:] for name in nearest}) > 1:
            matches.ambiguous.update(nearest)
            nearest = []
        for name in sure + nearest:
            matches.photos[name].append(photo_id)
    return matches
