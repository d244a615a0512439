"""The libraries of Apple Photos, iPhoto and Aperture, which only those programs may change."""

import os
from pathlib import PurePath

_ENDINGS = (".photoslibrary", ".photolibrary", ".migratedphotolibrary", ".aplibrary")
_ORIGINALS = ("originals", "masters")


def is_in_apple_library(path: str | os.PathLike[str]) -> bool:
    """Whether a path, or what it links to, lies in a library. Nothing is written there."""
    return _below_library(os.path.realpath(path)) is not None


def holds_derivatives(folder: str) -> bool:
    """Whether a folder is a library's own, with previews, renders or faces instead of originals."""
    below = _below_library(folder)
    return bool(below and below[0] not in _ORIGINALS)


def _below_library(path: str) -> tuple[str, ...] | None:
    names = PurePath(path.lower()).parts
    return next((names[at + 1 :] for at, name in enumerate(names) if name.endswith(_ENDINGS)), None)
