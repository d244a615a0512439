"""List the photos under a folder, each with its sidecar and a stamp that changes with either."""

import os
import unicodedata
from collections import Counter, deque
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from pictopic.errors import FileError
from pictopic.media.apple_library import database_for, holds_derivatives
from pictopic.media.suffixes import PHOTO_SUFFIXES, UNREAD_SUFFIXES
from pictopic.media.takeout_names import takeout_beside, takeout_name

# Besides these, every name that starts with a dot is skipped.
_SKIPPED_FOLDERS = frozenset(
    {
        "#recycle",
        "#snapshot",
        "$recycle.bin",
        "@__thumb",
        "@eadir",
        "@recently-snapshot",
        "@recycle",
        "@sharebin",
        "@tmp",
        "@transcode",
        "__macosx",
        "lost+found",
        "network trash folder",
        "recycler",
        "system volume information",
    }
)
_SKIPPED_FOLDER_ENDINGS = (".lrdata", ".lrcat-data")

_File = Path | os.DirEntry[str]


class Found(NamedTuple):
    """A photo. Paths are relative to the root and separated by "/"."""

    path: str
    sidecar: str | None
    stamp: int


@dataclass
class Listing:
    """What a walk saw. `volumes` are the mount points and linked folders, which may go offline."""

    photos: list[Found] = field(default_factory=list)
    volumes: list[str] = field(default_factory=list)
    unreadable: list[FileError] = field(default_factory=list)
    unread_formats: Counter[tuple[str, str]] = field(default_factory=Counter)  # by folder, suffix
    apple_databases: dict[str, str] = field(default_factory=dict)  # by their folder of originals


def walk(root: Path, skip: Collection[Path] = ()) -> Listing:
    """List the photos under `root`, leaving out the folders in `skip`."""
    return _Walk(root, skip).run()


class _Folder(NamedTuple):
    prefix: str  # "" for the root, else its relative path and a slash
    real: str  # with links resolved, which is how a folder is known when it is met again
    parent_device: int | None


class _Walk:
    """Links wait until the real folders are done, so a photo is listed by its real path."""

    def __init__(self, root: Path, skip: Collection[Path]) -> None:
        self.root = os.path.abspath(root)
        self.real_root = os.path.realpath(root)
        self.skip = {os.path.realpath(folder) for folder in skip}
        self.listing = Listing()
        self.visited: set[str] = set()
        self.linked_folders: deque[_Folder] = deque()
        self.linked_photos: list[tuple[Found, str]] = []

    def run(self) -> Listing:
        self._descend(_Folder("", self.real_root, None))
        while self.linked_folders:
            folder = self.linked_folders.popleft()
            if self._leads_somewhere_new(folder.real):
                self.listing.volumes.append(folder.prefix[:-1])
                self._descend(folder)
        self._add_linked_photos()
        self.listing.photos.sort()
        self.listing.volumes.sort()
        return self.listing

    def _leads_somewhere_new(self, target: str) -> bool:
        # A link to a folder above the root is a loop, and would pull in all the root's neighbours.
        return not (
            target in self.visited
            or Path(self.real_root).is_relative_to(target)
            or any(Path(target).is_relative_to(folder) for folder in self.skip)
        )

    def _descend(self, top: _Folder) -> None:
        pending = [top]
        while pending:
            folder = pending.pop()
            if (
                folder.real in self.visited
                or folder.real in self.skip
                or holds_derivatives(folder.real)
            ):
                continue
            self.visited.add(folder.real)
            try:
                pending += self._scan(folder)
            except OSError as error:
                path = Path(self.root, folder.prefix)
                self.listing.unreadable.append(FileError(path, error.strerror or str(error)))

    def _scan(self, folder: _Folder) -> list[_Folder]:
        """Record the photos and links of one folder, and return its subfolders."""
        device = os.stat(folder.real).st_dev
        if folder.parent_device not in (None, device):
            self.listing.volumes.append(folder.prefix[:-1])
        photos, sidecars, subfolders, others = _sort_entries(folder.real)
        suffixes = (suffix_of(entry.name) for entry in others)
        self.listing.unread_formats.update(
            (folder.prefix, suffix) for suffix in suffixes if suffix in UNREAD_SUFFIXES
        )
        json_names = {loosen(entry.name) for entry in others if suffix_of(entry.name) == "json"}

        def is_json(name: str) -> bool:  # the file system decides whether case matters
            return loosen(name) in json_names and os.path.isfile(os.path.join(folder.real, name))

        if subfolders and (database := database_for(folder.real)):
            self.listing.apple_databases[folder.prefix] = database
        finder = SidecarFinder(sidecar.name for sidecar in sidecars)
        by_name: dict[str | None, os.DirEntry[str]] = {entry.name: entry for entry in sidecars}
        for entry in photos:
            try:
                sidecar = by_name.get(finder.find(entry.name)) if sidecars else None
                takeout = takeout_name(entry.name, is_json) if json_names else None
                found = _found(folder.prefix, entry, sidecar, takeout)
            except FileNotFoundError:
                if os.stat(folder.real).st_dev != device:
                    raise  # its drive has gone
                continue  # deleted since the folder was listed
            if entry.is_symlink():
                self.linked_photos.append((found, os.path.realpath(entry.path)))
            else:
                self.listing.photos.append(found)
        children = []
        for entry in sorted(subfolders, key=lambda entry: entry.name):
            prefix = f"{folder.prefix}{entry.name}/"
            if entry.is_symlink():
                self.linked_folders.append(_Folder(prefix, os.path.realpath(entry.path), None))
            else:
                children.append(_Folder(prefix, entry.path, device))
        return children

    def _add_linked_photos(self) -> None:
        targets = set()
        for found, target in sorted(self.linked_photos):
            folder, name = os.path.split(target)
            is_photo = name[0] != "." and suffix_of(name) in PHOTO_SUFFIXES
            if not (is_photo and folder in self.visited) and target not in targets:
                targets.add(target)
                self.listing.photos.append(found)


def suffix_of(name: str) -> str:
    stem, _, suffix = name.rpartition(".")
    return suffix.lower() if stem else ""


def sort_entries(folder: str) -> tuple[list[os.DirEntry[str]], ...]:
    """The photos, sidecars and subfolders of a folder."""
    return _sort_entries(folder)[:3]


def _sort_entries(folder: str) -> tuple[list[os.DirEntry[str]], ...]:
    photos, sidecars, subfolders, others = [], [], [], []
    with os.scandir(folder) as entries:
        for entry in entries:
            name = entry.name
            if name[0] == "." or (entry.is_symlink() and not os.path.exists(entry.path)):
                continue
            if entry.is_file():
                suffix = suffix_of(name)
                if suffix in PHOTO_SUFFIXES:
                    photos.append(entry)
                elif suffix == "xmp":
                    sidecars.append(entry)
                else:
                    others.append(entry)
            elif entry.is_dir():
                name = name.lower()
                if name not in _SKIPPED_FOLDERS and not name.endswith(_SKIPPED_FOLDER_ENDINGS):
                    subfolders.append(entry)
    return photos, sidecars, subfolders, others


def loosen(name: str) -> str:
    """The form in which file names are compared, since file systems differ on case and accents."""
    return unicodedata.normalize("NFD", name).casefold()


def stem_of(name: str) -> str:
    return name.rpartition(".")[0]


class SidecarFinder:
    """Tells which of a folder's sidecars a photo reads."""

    def __init__(self, sidecars: Iterable[str]) -> None:
        self.exact: dict[str, str] = {}
        self.loose: dict[str, str] = {}
        for sidecar in sorted(sidecars):
            self.add(sidecar)

    def add(self, sidecar: str) -> None:
        self.exact[stem_of(sidecar)] = self.loose[loosen(stem_of(sidecar))] = sidecar

    def find(self, photo: str) -> str | None:
        for stem in (photo, stem_of(photo)):
            if sidecar := self.exact.get(stem) or self.loose.get(loosen(stem)):
                return sidecar
        return None


def stamp_of(photo: Path, sidecar: Path | None) -> int:
    return _stamp(photo, sidecar, takeout_beside(photo))


def _stamp(photo: _File, sidecar: _File | None, takeout: str | None) -> int:
    status = photo.stat()
    state = b"%d %d" % (status.st_size, status.st_mtime_ns)
    if sidecar:
        status = sidecar.stat()
        state += b" %d %d %b" % (status.st_size, status.st_mtime_ns, os.fsencode(sidecar.name))
    if takeout:  # it may come in a later archive than its photo
        with suppress(FileNotFoundError):
            status = Path(photo).with_name(takeout).stat()
            state += b" %d %d" % (status.st_size, status.st_mtime_ns)
    return int.from_bytes(blake2b(state, digest_size=8).digest(), signed=True)


def _found(
    prefix: str, photo: os.DirEntry[str], sidecar: _File | None, takeout: str | None
) -> Found:
    if sidecar and os.path.exists(sidecar):
        return Found(prefix + photo.name, prefix + sidecar.name, _stamp(photo, sidecar, takeout))
    return Found(prefix + photo.name, None, _stamp(photo, None, takeout))
