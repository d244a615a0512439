"""Which photo of the catalogue a file is, where its path and its pixels leave a doubt."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from pictopic.store.identities import FileFacts
from pictopic.store.photos import State

_LONGEST_ENDING = 8

Clue = Callable[[FileFacts], Hashable]


class Origins(NamedTuple):
    """By a file's path, the photo that it is, or else the photo that it is a copy of."""

    same: dict[str, FileFacts]
    copied: dict[str, FileFacts]


def is_same_file(one: FileFacts, other: FileFacts) -> bool:
    """Provably: a rename keeps a file's inode, and a copy has its own."""
    return bool(one.inode) and one.inode == other.inode


def _ending(length: int) -> Clue:
    return lambda file: tuple(file.path.split(os.sep)[-length:])


def _at_same_time(clue: Clue) -> Clue:
    return lambda file: file.modified and (file.modified, clue(file))


def _path(file: FileFacts) -> str:
    return file.path


def _inode(file: FileFacts) -> int | None:
    return file.inode


_ENDINGS = [_ending(length) for length in range(_LONGEST_ENDING, 1, -1)]
_WEAKER: list[Clue] = [_ending(1), lambda file: os.path.dirname(file.path), lambda _: True]
# Inodes are given again, so they rank below a folder and name that agree.
_UNCHANGED = [_at_same_time(clue) for clue in (_path, *_ENDINGS, _inode, *_WEAKER)]
_ANY = [_path, *_ENDINGS, _inode, *_WEAKER]


def trace(
    files: Sequence[FileFacts],
    *,
    missing: Sequence[FileFacts],
    away: Sequence[FileFacts],
    in_place: Sequence[FileFacts],
    long_gone: Sequence[FileFacts],
) -> Origins:
    """Pair the files that show one picture with the photos that showed it, by the best clue first.

    Of those photos, the `missing` have just lost their file, and those `away` are on a drive that
    is out of reach: unless a file is provably theirs, it is a backup.
    """
    origins, waiting, taken = Origins({}, {}), list(files), set[int]()

    def pair(photos: Iterable[FileFacts], clues: Iterable[Clue], *, as_copy: bool = False) -> None:
        photos = list(photos)
        for clue in clues:
            if not (photos and waiting):
                return
            fitting: dict[Hashable, list[FileFacts]] = defaultdict(list)
            for photo in reversed(photos):
                if (key := clue(photo)) and (as_copy or photo.id not in taken):
                    fitting[key].append(photo)
            for file in waiting:
                if not (found := fitting.get(clue(file))):
                    continue
                if as_copy and (found[-1].id in taken or found[-1].id not in returnable):
                    origins.copied[file.path] = found[-1]
                else:
                    origins.same[file.path] = photo = found[-1] if as_copy else found.pop()
                    taken.add(photo.id)
            waiting[:] = [
                file
                for file in waiting
                if file.path not in origins.same and file.path not in origins.copied
            ]

    returnable = {photo.id for photo in long_gone}
    inodes = {file.inode for file in files}
    # An index of format 1 recorded no inodes. Its drive stays known, so its photos can return.
    lost = [*missing, *(each for each in away if not each.inode)]
    renamed = [photo for photo in away if photo.inode and photo.inode in inodes]
    originals = [*in_place, *missing, *away, *long_gone]
    pair(renamed, [_at_same_time(_inode), _inode])
    pair([*lost, *long_gone], _UNCHANGED[: -len(_WEAKER)])
    pair(lost, _UNCHANGED[-len(_WEAKER) :])
    pair(lost, [_path])
    pair(originals, _UNCHANGED, as_copy=True)
    pair(lost, _ANY)
    pair(long_gone, [_path])
    # A deleted photo is likelier to stay deleted than a photo in place is to have no copy.
    pair([*in_place, *missing, *away], _ANY, as_copy=True)
    pair(long_gone, _ANY, as_copy=True)
    return origins


def is_edit(photo: FileFacts, file: FileFacts, original: FileFacts | None) -> bool:
    """Whether the new picture at a photo's path is that photo, edited, or another with its name.

    `original` is the file at a new path that now holds the photo's own picture, if there is one.
    """
    dated = bool(photo.taken and file.taken)
    same_shot = dated and photo.taken == file.taken
    if photo.state == State.GONE:  # saved anew, with a scan between the deletion and the saving
        return same_shot and bool(photo.camera) and photo.camera == file.camera
    if original is None:  # without a camera, the date may be that of the last saving
        return same_shot or not (dated and photo.camera and file.camera)
    added = Counter(_words(original.path)) - Counter(_words(photo.path))
    keeps_name = set(_words(_stem(photo.path))) <= set(_words(_stem(original.path)))
    if keeps_name and any(word.startswith("orig") for word in added):
        return True
    if dated and not same_shot:
        return False
    if photo.inode and not is_same_file(photo, original):  # it was copied, not renamed
        return keeps_name or is_same_file(photo, file)
    return keeps_name and same_shot


def shot_of(file: FileFacts) -> Hashable:
    """What a camera wrote, which outlasts both a move and an edit."""
    return (file.taken, file.camera) if file.taken and file.camera else None


def moved_edits(files: Iterable[FileFacts], missing: Iterable[FileFacts]) -> dict[str, FileFacts]:
    """By a new picture's path, the photo that it was before it was both moved and edited.

    Only their names tell apart the frames of one second.
    """
    shots: dict[Hashable, tuple[list[FileFacts], list[FileFacts]]] = defaultdict(lambda: ([], []))
    for side, some in enumerate((files, missing)):
        for file in filter(shot_of, some):
            shots[shot_of(file)][side].append(file)
    found: dict[str, FileFacts] = {}
    for new, old in shots.values():
        for file in new:
            named = [photo for photo in old if _stem(photo.path) == _stem(file.path)]
            fitting = old if len(new) == len(old) == 1 else named
            found |= {file.path: fitting[0]} if len(fitting) == 1 else {}
    return found


def _stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", text.casefold())
