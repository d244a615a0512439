"""Keep a sidecar from undoing work that only darktable's library holds.

When darktable reads `photo.ext.xmp`, which it does on importing a folder again, it replaces the
photo's edits, masks, tags, stars and credits with the sidecar's. It replaces nothing from
`photo.xmp`.
"""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from pictopic.errors import FileError
from pictopic.media.catalogues.darktable import history_lengths
from pictopic.media.catalogues.database import state_of
from pictopic.media.metadata import xmp

_NAMESPACE = xmp.NAMESPACES["darktable"]


class DarktableLibraries:
    """This account's libraries, those that the environment names, and `others`. Only read."""

    def __init__(self, others: Iterable[Path] = ()) -> None:
        self._others = list(others)
        self._read: dict[Path, tuple[object, dict[str, list[tuple[str, int]]]]] = {}

    def holds(self, photo: Path) -> bool:
        return any(self._histories(photo))

    def check(self, photo: Path, sidecar: Path, content: bytes | None) -> None:
        """Refuse a `photo.ext.xmp`, new or with this content, that lacks what a library has."""
        for library, steps in self._histories(photo):
            if content is None or steps > _steps_in(content):
                raise FileError(
                    photo,
                    f"darktable would replace the edits in its library ({library}) with"
                    f" {sidecar.name}, which lacks them; select the photo in darktable, press"
                    ' "write sidecar files", and index it again',
                )

    @cached_property
    def _libraries(self) -> list[Path]:
        named = os.environ.get("PICTOPIC_DARKTABLE_LIBRARY", "").split(os.pathsep)
        usual = [library for folder in _settings_folders() for library in _libraries_of(folder)]
        return [*self._others, *map(Path, filter(None, named)), *usual]

    def _histories(self, photo: Path) -> Iterator[tuple[Path, int]]:
        """Each library that has the photo, with the number of steps in its history."""
        for library in self._libraries:
            try:
                state = state_of(str(library))
                if library not in self._read or self._read[library][0] != state:
                    self._read[library] = state, history_lengths(str(library))
            except (FileError, OSError) as error:
                reason = f"cannot tell whether darktable has edits of it ({error})"
                raise FileError(photo, reason) from error
            for folder, steps in self._read[library][1].get(photo.name, ()):
                if os.path.isdir(folder) and os.path.samefile(folder, photo.parent):
                    yield library, steps


def _steps_in(content: bytes) -> int:
    return len(xmp.parse(content).findall(f".//{{{_NAMESPACE}}}history/*/{xmp.RDF}li"))


def _settings_folders() -> set[Path]:
    home = Path(os.path.expanduser("~"))
    parents = (
        os.environ.get("XDG_CONFIG_HOME"),
        os.environ.get("LOCALAPPDATA"),
        home / ".config",
        home / ".var/app/org.darktable.Darktable/config",
        home / "snap/darktable/current/.config",
    )
    return {Path(parent, "darktable") for parent in parents if parent}


def _libraries_of(folder: Path) -> list[Path]:
    libraries = set(folder.glob("library*.db"))
    if os.path.isfile(settings := folder / "darktablerc"):
        lines = os.fsdecode(settings.read_bytes()).splitlines()
        libraries |= {folder / line[9:] for line in lines if line.startswith("database=")}
    return sorted(filter(os.path.isfile, libraries))
