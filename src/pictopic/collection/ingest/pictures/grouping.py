"""From matches and capture data to pictures, each with its files in order of merit."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import product

from pictopic.collection.state.captures import (
    are_other_frames,
    is_raw,
    named_alike,
    named_as_twins,
    same_moment,
    same_size,
    suffix,
)
from pictopic.store import Store
from pictopic.store.pictures import Capture, Match

LIKENESS_NEEDED = 0.8, 0.7, 0.5
"""If neither name nor capture time agrees, if one does, and if both do."""
_LEAST_DETAIL = 20
_LEAST_DETAIL_AT_ONE_SIZE = 100  # a zoom looks like a crop, but keeps the camera's size
_MOVEMENT = 3.3
_BATCH = 20_000
_FILES_CHECKED = 24
_LOSSLESS = "tif", "tiff", "psd", "psb", "png"


def settle(store: Store) -> None:
    while unsettled := store.pictures.unsettled(_BATCH):
        with store.transaction():
            ids = store.pictures.connected(unsettled)
            found = pictures_among(store.pictures.captures(ids), store.pictures.matches(ids))
            if sorted(found) != store.pictures.files(ids):
                store.raise_revision()
            store.pictures.settle(ids, found)


def pictures_among(files: dict[int, Capture], matches: Iterable[Match]) -> list[list[int]]:
    """The surest matches are joined first, and none that would put two frames into one picture.

    A file that is gone still lends its matches to its copies.
    """
    pictures: dict[bytes, list[Capture]] = defaultdict(list)
    for file in files.values():
        if file.listed:
            pictures[file.fingerprint].append(file)
    joins, moved = [], set()
    for match in matches:
        one, other = files[match.one], files[match.other]
        if _shows_movement(one, other, match):
            moved.add(frozenset((one.fingerprint, other.fingerprint)))
        elif _is_one_picture(one, other, match):
            merit = named_alike(one, other), same_moment(one, other), match.likeness
            joins.append((merit, one.fingerprint, other.fingerprint))

    for _, *ends in sorted(joins, reverse=True):
        smaller, larger = sorted((pictures[end] for end in ends), key=len)
        if smaller is not larger and not any(
            are_other_frames(one, other) or {one.fingerprint, other.fingerprint} in moved
            for one, other in product(smaller[:_FILES_CHECKED], larger[:_FILES_CHECKED])
        ):
            larger += smaller
            pictures.update((file.fingerprint, larger) for file in smaller)
    distinct = {each[0].id: each for each in pictures.values() if len(each) > 1}
    return list(map(_best_first, distinct.values()))


def _shows_movement(one: Capture, other: Capture, match: Match) -> bool:
    """At another size, or under the same name, a local change is a watermark or retouching."""
    return match.change > _MOVEMENT and same_size(one, other) and not named_alike(one, other)


def _is_one_picture(one: Capture, other: Capture, match: Match) -> bool:
    if named_as_twins(one, other) and same_moment(one, other):
        return True
    support = named_alike(one, other) + same_moment(one, other)
    detail = _LEAST_DETAIL_AT_ONE_SIZE if same_size(one, other) else _LEAST_DETAIL
    return match.likeness >= LIKENESS_NEEDED[support] and bool(support or match.detail >= detail)


def _best_first(files: list[Capture]) -> list[int]:
    company = Counter(file.folder for file in files)

    def shortcomings(file: Capture) -> tuple[int, ...]:
        return (
            not is_raw(file),
            -file.width * file.height,
            file.monochrome,
            file.taken is None,
            suffix(file) not in _LOSSLESS,
            len(file.name),
            -company[file.folder],
            file.id,
        )

    return [file.id for file in sorted(files, key=shortcomings)]
