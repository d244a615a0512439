"""The name that Google Takeout gives to a photo's JSON file."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

_MAX_STEM = 46  # longer names are cut before ".json"
_COUNTER = re.compile(r"\(\d+\)$")
_EDITED = re.compile(
    r"-(edited|effects|bearbeitet|modifié|ha editado|editado|modificato|bewerkt|edytowane"
    r"|redigerad|redigert|redigeret|muokattu|編集済み)$"
)


def takeout_name(photo: str, exists: Callable[[str], bool]) -> str | None:
    """The name of the photo's JSON file, among those of its folder."""
    return next(filter(exists, _candidates(photo)), None)


def takeout_beside(photo: Path) -> str | None:
    folder, name = os.path.split(photo)
    return takeout_name(name, lambda other: os.path.isfile(os.path.join(folder, other)))


def _candidates(photo: str) -> Iterator[str]:
    stem, _, suffix = photo.rpartition(".")
    forms = [(stem, "")]
    # The second IMG.jpg of an album is IMG(1).jpg, with IMG.jpg(1).json.
    if counter := _COUNTER.search(stem):
        forms.append((stem[: counter.start()], counter[0]))
    # An edited copy shares the original's.
    forms += [(_EDITED.sub("", name), number) for name, number in forms if _EDITED.search(name)]
    for name, number in forms:
        for whole in (f"{name}.{suffix}.supplemental-metadata", f"{name}.{suffix}", name):
            yield f"{whole[:_MAX_STEM]}{number}.json"
            if len(whole) > _MAX_STEM:
                yield f"{whole}{number}.json"
