"""A RAW file and the JPEG that the camera wrote with it are keyworded as one."""

from collections import defaultdict
from collections.abc import Iterable

from pictopic.collection.state.captures import is_raw, stem
from pictopic.store import Store


def with_twins(store: Store, ids: Iterable[int]) -> list[int]:
    """Twins are a RAW file and the other files of its picture that have its name."""
    covered = dict.fromkeys(ids)
    if not (pictures := store.pictures.files(covered)):
        return list(covered)
    files = store.pictures.captures(photo for picture in pictures for photo in picture)
    namesakes = defaultdict(list)
    for picture in pictures:
        for photo in picture:
            namesakes[picture[0], stem(files[photo])].append(photo)
    for twins in namesakes.values():
        if covered.keys() & twins and any(is_raw(files[photo]) for photo in twins):
            covered.update(dict.fromkeys(twins))
    return list(covered)
