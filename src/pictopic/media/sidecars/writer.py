"""Write keywords to XMP sidecars. Photos are only read."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pictopic.errors import FileError
from pictopic.files import flush_to_disk, remove_unfinished, replacing
from pictopic.keywords import Keyword, make_keyword, merge_keywords
from pictopic.media.containers.source import Unreadable
from pictopic.media.metadata.reading import read_metadata
from pictopic.media.sidecars.editing import new_packet, with_keywords
from pictopic.media.sidecars.names import SidecarNames, full_name
from pictopic.media.walk import Found, stamp_of

_CHANGED = "it or its sidecar has changed since the last scan; index it again first"


@dataclass(frozen=True)
class SidecarChange:
    """`twin_sidecars` are made first, for the photos that would otherwise read `sidecar` too."""

    photo: Path
    sidecar: Path
    is_new: bool
    added: tuple[Keyword, ...]
    removed: tuple[Keyword, ...]
    twin_sidecars: tuple[Path, ...]
    keywords: tuple[Keyword, ...]
    stamp: int


@dataclass(frozen=True)
class _Draft:
    """What one sidecar is to hold, and the state of the files that this was worked out from."""

    photo: Path
    sidecar: Path
    content: bytes
    keywords: tuple[Keyword, ...]
    source: Path | None
    source_content: bytes | None
    stamp: int


class SidecarWriter:
    """Use one for a whole run. It lists each folder once, and tells its own edits from others'.

    Changes may be planned all at once or one by one, and written in any order.
    """

    def __init__(self) -> None:
        self._folders: dict[Path, SidecarNames] = {}
        self._tidied: set[Path] = set()
        self._own_edits: dict[tuple[Path, int], int] = {}

    def plan_sidecar(
        self, photo: Path, keywords: Sequence[Keyword], stamp: int
    ) -> SidecarChange | None:
        """What giving the photo exactly these keywords would change; None if it has them.

        `stamp` is the photo's at the last scan. Raises FileError if the change cannot be made.
        """
        with _reported(photo):
            return self._plan(photo, keywords, stamp)[0]

    def write_sidecar(self, change: SidecarChange) -> None:
        """Makes the change to the files as they are now. Raises FileError as planning does."""
        with _reported(change.photo):
            for draft in self._plan(change.photo, change.keywords, change.stamp)[1]:
                with _reported(draft.sidecar):
                    self._write(draft)

    def as_found(self, photo: Path) -> dict[str, Found]:
        """What a walk would now find of a photo and of those that share its stem, by path."""
        found = {}
        with _reported(photo):
            for each in map(photo.with_name, self._names(photo).namesakes(photo.name)):
                source = self._source(each)
                sidecar = str(source) if source else None
                found[str(each)] = Found(str(each), sidecar, stamp_of(each, source))
        return found

    def _plan(
        self, photo: Path, keywords: Sequence[Keyword], stamp: int
    ) -> tuple[SidecarChange | None, list[_Draft]]:
        wanted = merge_keywords(map(make_keyword, keywords))
        names = self._names(photo)
        sidecar = photo.with_name(names.target(photo.name))
        present = self._as_it_reads(photo, sidecar)
        if set(wanted) == set(present.keywords):
            return None, []
        if present.stamp != self._after_own_edits(photo, stamp):
            raise FileError(photo, _CHANGED)
        _check_writable(sidecar, is_new=sidecar != present.source)
        with _reported(present.source or photo):
            content = with_keywords(present.content, wanted, shown=present.keywords)
        twins = [
            self._as_it_reads(photo.with_name(twin), photo.with_name(full_name(twin)))
            for twin in names.other_readers(photo.name, sidecar.name)
        ]
        change = SidecarChange(
            photo,
            sidecar,
            is_new=sidecar != present.source,
            added=tuple(keyword for keyword in wanted if keyword not in present.keywords),
            removed=tuple(keyword for keyword in present.keywords if keyword not in wanted),
            twin_sidecars=tuple(twin.sidecar for twin in twins),
            keywords=wanted,
            stamp=stamp,
        )
        return change, [*twins, replace(present, content=content, keywords=wanted)]

    def _as_it_reads(self, photo: Path, sidecar: Path) -> _Draft:
        """A draft of `sidecar` that would leave the photo's metadata as it is."""
        source = self._source(photo)
        stamp = stamp_of(photo, source)
        metadata = read_metadata(photo, source)
        for problem in metadata.problems:
            if source and problem.path == os.fspath(source):
                raise problem
        existing = source.read_bytes() if source else None
        content = existing or new_packet(metadata)
        return _Draft(photo, sidecar, content, metadata.keywords, source, existing, stamp)

    def _write(self, draft: _Draft) -> None:
        if (folder := draft.sidecar.resolve().parent) not in self._tidied:
            self._tidied.add(folder)
            remove_unfinished(folder)
        with replacing(draft.sidecar, 0o600) as file:
            _copy_permissions(draft.sidecar, draft.photo, temporary := Path(file.name))
            file.write(draft.content)
            flush_to_disk(file)  # now, so that little time passes after the last look below
            if lost := set(read_metadata(draft.photo, temporary).keywords) ^ set(draft.keywords):
                name = "|".join(min(lost))
                raise FileError(draft.sidecar, f"the keyword {name!r} would not read back as it is")
            source = self._source(draft.photo)
            if (
                stamp_of(draft.photo, source) != draft.stamp
                or (source and source.read_bytes()) != draft.source_content
                or (draft.sidecar != source and os.path.lexists(draft.sidecar))
            ):
                raise FileError(draft.photo, _CHANGED)
        self._names(draft.photo).add(draft.sidecar.name)
        if (stamp := stamp_of(draft.photo, draft.sidecar)) != draft.stamp:
            self._own_edits[draft.photo, draft.stamp] = stamp
            self._own_edits.pop((draft.photo, stamp), None)  # coarse clocks can repeat a stamp

    def _after_own_edits(self, photo: Path, stamp: int) -> int:
        while (photo, stamp) in self._own_edits:
            stamp = self._own_edits[photo, stamp]
        return stamp

    def _names(self, photo: Path) -> SidecarNames:
        if photo.parent not in self._folders:
            self._folders[photo.parent] = SidecarNames(photo.parent)
        return self._folders[photo.parent]

    def _source(self, photo: Path) -> Path | None:
        name = self._names(photo).current(photo.name)
        return photo.with_name(name) if name else None


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise FileError(path, _CHANGED) from error
    except OSError as error:
        raise FileError(path, error.strerror or str(error)) from error
    except Unreadable as error:
        raise FileError(path, str(error)) from error


def _check_writable(sidecar: Path, is_new: bool) -> None:
    if is_new and os.path.lexists(sidecar):
        raise FileError(sidecar, "a folder or a broken link has the sidecar's name")
    if not os.access(sidecar.resolve().parent, os.W_OK):
        raise FileError(sidecar, "its folder is read-only")
    if not is_new and not os.access(sidecar, os.W_OK):
        raise FileError(sidecar, "it is read-only")


def _copy_permissions(sidecar: Path, photo: Path, temporary: Path) -> None:
    """A new sidecar is as private as its photo. Cards and shares may refuse any of this."""
    exists = sidecar.exists()
    status = (sidecar if exists else photo).stat()
    if hasattr(os, "chown"):
        for user, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(temporary, user, group)
    with suppress(OSError):
        if exists:
            shutil.copystat(sidecar, temporary)
        else:
            os.chmod(temporary, status.st_mode & 0o666 | 0o200)
