"""Which photo a row of a keyword table means, given a name or a path from any machine."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from pictopic.keywords import fold


class Candidate(NamedTuple):
    id: int
    path: str
    root: str
    fingerprint: bytes | None = None


class Matches(NamedTuple):
    photos: defaultdict[str, list[int]]
    ambiguous: set[str]


Ending = tuple[str, ...]
"""The parts of a path, from the file's name upwards."""


def path_parts(path: str) -> Ending:
    parts = fold(path).replace("\\", "/").split("/")
    return tuple([part for part in reversed(parts) if part.strip(".")])


class _Directory:
    """Photos by every ending of their paths, with and without the file's extension."""

    def __init__(self, photos: Iterable[Candidate], wanted_names: set[str]) -> None:
        self._ending_in: dict[Ending, list[Candidate]] = defaultdict(list)
        # Above the root, paths differ between machines. Below it, another folder is another photo.
        self._whole_in: dict[Ending, list[Candidate]] = defaultdict(list)
        self._answers: dict[tuple[Ending, bool, str], tuple[list[Candidate], bool]] = {}
        root_parts = cache(path_parts)
        for photo in photos:
            name, *folders = path_parts(photo.path)
            depth = len(folders) - len(root_parts(photo.root))
            for spelling in {name, os.path.splitext(name)[0]} & wanted_names:
                for length in range(len(folders) + 1):
                    ending = spelling, *folders[:length]
                    self._ending_in[ending].append(photo)
                    if length >= depth:
                        self._whole_in[ending].append(photo)

    def closest(self, name: str, parts: Ending) -> tuple[int, list[Candidate], bool]:
        """The longest ending that a row shares with photos, those, and if it is ambiguous."""
        length = 0
        while length < len(parts) and parts[: length + 1] in self._ending_in:
            length += 1
        if not length:
            return 0, [], False
        # Many rows may come to the same long list of namesakes, which is gone through once.
        key = ending, is_all, spelling = parts[:length], length == len(parts), name.split("/")[-1]
        if key not in self._answers:
            found = self._whole_in.get(ending) or (self._ending_in[ending] if is_all else [])
            found = [photo for photo in found if photo.path.endswith(spelling)] or found
            self._answers[key] = found, len(found) > 1 and _are_several(found)
        return length, *self._answers[key]


def _are_several(photos: Sequence[Candidate]) -> bool:
    """A RAW and its JPEG are one photo, and so is its backup at the same place in another root."""
    places = {(photo.path.removeprefix(photo.root), photo.fingerprint) for photo in photos}
    stems = {os.path.splitext(place)[0] for place, _ in places}
    return len(stems) > 1 or len(places) > len({place for place, _ in places})


def match_rows(names: Iterable[str], photos: Iterable[Candidate]) -> Matches:
    """A name with no extension means a RAW and its JPEG alike; any other doubt means no match."""
    parts_of = {name: path_parts(name) for name in names}
    directory = _Directory(photos, {parts[0] for parts in parts_of.values() if parts})
    matches = Matches(defaultdict(list), set())
    claims: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for name, parts in parts_of.items():
        length, found, is_ambiguous = directory.closest(name, parts)
        if is_ambiguous:
            matches.ambiguous.add(name)
        else:
            for photo in found:
                claims[photo.id].append((length, name))
    for photo_id, rivals in claims.items():
        longest = max(length for length, _ in rivals)
        sure = [name for length, name in rivals if length == len(parts_of[name])]
        nearest = [name for length, name in rivals if longest == length < len(parts_of[name])]
        if len({parts_of[name][1:] for name in nearest}) > 1:
            matches.ambiguous.update(nearest)
            nearest = []
        for name in sure + nearest:
            matches.photos[name].append(photo_id)
    return matches
