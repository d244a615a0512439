"""The libraries of Apple Photos, iPhoto and Aperture, which only those programs may change."""

import os
from pathlib import PurePath

_ENDINGS = (".photoslibrary", ".photolibrary", ".migratedphotolibrary", ".aplibrary")
_ORIGINALS = ("originals", "masters")
DATABASE = os.path.join("database", "Photos.sqlite")


def is_in_apple_library(path: str | os.PathLike[str]) -> bool:
    """Whether a path, or what it links to, lies in a library. Nothing is written there."""
    return _below_library(os.path.realpath(path)) is not None


def holds_derivatives(folder: str) -> bool:
    """Whether a folder is a library's own, with previews, renders or faces instead of originals."""
    below = _below_library(folder)
    return bool(below and below[0] not in _ORIGINALS)


def database_for(folder: str) -> str | None:
    """If a folder holds a library's originals, the database that describes them."""
    if _below_library(folder) != ("originals",):
        return None
    database = os.path.join(os.path.dirname(folder), DATABASE)
    return database if os.path.isfile(database) else None


def _below_library(path: str) -> tuple[str, ...] | None:
    names = PurePath(path.lower()).parts
    return next((names[at + 1 :] for at, name in enumerate(names) if name.endswith(_ENDINGS)), None)
