"""Write keywords to XMP sidecars. Photos are only read."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from pictopic.errors import FileError
from pictopic.files import flush_to_disk, remove_unfinished, replacing
from pictopic.keywords import Keyword, make_keyword, merge_keywords
from pictopic.media.metadata import xmp
from pictopic.media.metadata.reading import Metadata, read_metadata
from pictopic.media.sidecars.darktable import DarktableLibraries
from pictopic.media.sidecars.editing import with_keywords
from pictopic.media.sidecars.names import SidecarNames, full_name
from pictopic.media.sidecars.new_sidecar import new_sidecar
from pictopic.media.sidecars.programs import programs_reading
from pictopic.media.sidecars.safety import (
    CHANGED,
    blaming,
    check_read_back,
    check_writable,
    copy_permissions,
)
from pictopic.media.walk import Found, stamp_of


@dataclass(frozen=True)
class SidecarChange:
    """`twin_sidecars` are made first, for the photos that would otherwise read `sidecar` too."""

    photo: Path
    sidecar: Path | None
    """None only where the keywords go inside the photo, and no sidecar has to follow."""
    is_new: bool
    added: tuple[Keyword, ...]
    removed: tuple[Keyword, ...]
    twin_sidecars: tuple[Path, ...]
    keywords: tuple[Keyword, ...]
    stamp: int
    read_by: tuple[str, ...] = ()
    """The programs that will find the keywords there."""
    embedded: bool = False


@dataclass(frozen=True)
class _Draft:
    """What one sidecar is to hold, and the state of the files that this was worked out from."""

    photo: Path
    sidecar: Path
    metadata: Metadata
    keywords: tuple[Keyword, ...]
    source: Path | None
    source_content: bytes | None
    stamp: int

    @cached_property
    def content(self) -> bytes:
        with blaming(self.source or self.photo):
            start = self.source_content or new_sidecar(self.photo, self.metadata)
            return with_keywords(start, self.keywords)


class SidecarWriter:
    """Use one for a whole run. It lists each folder once, and tells its own edits from others'.

    Changes may be planned all at once or one by one, and written in any order.
    """

    def __init__(self, darktable_libraries: Iterable[Path] = ()) -> None:
        self._darktable = DarktableLibraries(darktable_libraries)
        self._folders: dict[Path, SidecarNames] = {}
        self._tidied: set[Path] = set()
        self._own_edits: dict[tuple[Path, int], int] = {}

    def plan_sidecar(
        self,
        photo: Path,
        keywords: Sequence[Keyword],
        stamp: int,
        scanned: Sequence[Keyword] | None = None,
    ) -> SidecarChange | None:
        """What giving the photo exactly these keywords would change; None if it has them.

        `stamp` is the photo's at the last scan. The keywords that were `scanned` then, if that went
        well, spare reading it. Raises FileError if the change cannot be made.
        """
        with blaming(photo):
            return self._plan(photo, keywords, stamp, scanned)[0]

    def write_sidecar(self, change: SidecarChange) -> None:
        """Makes the change to the files as they are now. Raises FileError as planning does."""
        with blaming(change.photo):
            drafts = self._plan(change.photo, change.keywords, change.stamp)[1]
            for draft, content in [(each, each.content) for each in drafts]:
                with blaming(draft.sidecar):
                    self._write(draft, content)

    def content(self, photo: Path, keywords: Sequence[Keyword]) -> bytes:
        """The photo's sidecar as it would be with these keywords. Nothing is written."""
        with blaming(photo):
            source = self._source(photo)
            draft = self._draft(photo, photo, read_metadata(photo, source), source, 0)
        return replace(draft, keywords=merge_keywords(map(make_keyword, keywords))).content

    def close(self) -> None:
        """Only a writer that starts a program has anything to close."""

    def has_own_sidecar(self, photo: Path) -> bool:
        with blaming(photo):
            return self._names(photo).has_own(photo.name)

    def as_found(self, photo: Path) -> dict[str, Found]:
        """What a walk would now find of a photo and of those that share its stem, by path."""
        found = {}
        with blaming(photo):
            for each in map(photo.with_name, self._names(photo).namesakes(photo.name)):
                listed = self._listed(each)
                sidecar = str(listed) if listed else None
                found[str(each)] = Found(str(each), sidecar, stamp_of(each, listed))
        return found

    def _plan(
        self,
        photo: Path,
        keywords: Sequence[Keyword],
        stamp: int,
        scanned: Sequence[Keyword] | None = None,
    ) -> tuple[SidecarChange | None, list[_Draft]]:
        wanted = merge_keywords(map(make_keyword, keywords))
        listed = self._listed(photo)
        now, source = stamp_of(photo, listed), listed and self._source(photo)
        if scanned is not None and now == stamp:
            metadata = Metadata(keywords=tuple(scanned))
        else:
            metadata = _readable(read_metadata(photo, source), source)
        if set(wanted) == set(metadata.keywords):
            return None, []
        if now != self._after_own_edits(photo, stamp):
            raise FileError(photo, CHANGED)
        names = self._names(photo)
        sidecar = photo.with_name(names.target(photo.name))
        check_writable(sidecar, is_new=sidecar != source)
        own = replace(self._draft(photo, sidecar, metadata, source, now), keywords=wanted)
        twins = [
            self._twin_draft(photo.with_name(twin))
            for twin in names.other_readers(photo.name, sidecar.name)
        ]
        for draft in (own, *twins):
            if draft.source:  # it may refuse an edit, while a new one is made only to be written
                _ = draft.content
            if draft.sidecar.name == full_name(draft.photo.name):
                content = draft.source_content if draft.source == draft.sidecar else None
                self._darktable.check(draft.photo, draft.sidecar, content)
        change = SidecarChange(
            photo,
            sidecar,
            is_new=sidecar != source,
            added=tuple(keyword for keyword in wanted if keyword not in metadata.keywords),
            removed=tuple(keyword for keyword in metadata.keywords if keyword not in wanted),
            twin_sidecars=tuple(twin.sidecar for twin in twins),
            keywords=wanted,
            stamp=stamp,
            read_by=programs_reading(photo, sidecar),
        )
        return change, [*twins, own]

    def _twin_draft(self, photo: Path) -> _Draft:
        """A sidecar of its own that leaves the photo's metadata as it is."""
        stamp, source = self._stamp(photo), self._source(photo)
        metadata, sidecar = read_metadata(photo, source), photo.with_name(full_name(photo.name))
        return self._draft(photo, sidecar, metadata, source, stamp)

    def _draft(
        self, photo: Path, sidecar: Path, metadata: Metadata, source: Path | None, stamp: int
    ) -> _Draft:
        _readable(metadata, source)
        if metadata.problems and (not source or xmp.read_sidecar(source).keywords is None):
            check_whole(photo, metadata)
        existing = source.read_bytes() if source else None
        return _Draft(photo, sidecar, metadata, metadata.keywords, source, existing, stamp)

    def _write(self, draft: _Draft, content: bytes) -> None:
        photo = draft.photo
        with self._replacing(draft.sidecar, photo) as file:
            file.write(content)
            flush_to_disk(file)  # now, so that little time passes after the last look below
            read = read_metadata(photo, Path(file.name)).keywords
            check_read_back(draft.sidecar, read, draft.keywords)
            source = self._source(photo)
            if (
                self._stamp(photo) != draft.stamp
                or (source and source.read_bytes()) != draft.source_content
                or (draft.sidecar != source and os.path.lexists(draft.sidecar))
            ):
                raise FileError(photo, CHANGED)

    @contextmanager
    def _replacing(self, target: Path, photo: Path) -> Iterator[BinaryIO]:
        """Replace the photo or its sidecar, and note the stamps that this alone changes."""
        if (folder := target.resolve().parent) not in self._tidied:
            self._tidied.add(folder)
            remove_unfinished(folder)
        with replacing(target, 0o600) as file:
            copy_permissions(target, photo, Path(file.name))
            yield file
            before = self.as_found(photo)
        if target != photo:
            self._names(photo).add(target.name)
        for path, now in self.as_found(photo).items():
            if str(target) in (path, now.sidecar) and now.stamp != before[path].stamp:
                self._own_edits[Path(path), before[path].stamp] = now.stamp
                self._own_edits.pop((Path(path), now.stamp), None)  # coarse clocks repeat stamps

    def _after_own_edits(self, photo: Path, stamp: int) -> int:
        while (photo, stamp) in self._own_edits:
            stamp = self._own_edits[photo, stamp]
        return stamp

    def _names(self, photo: Path) -> SidecarNames:
        if photo.parent not in self._folders:
            self._folders[photo.parent] = SidecarNames(photo.parent, self._darktable)
        return self._folders[photo.parent]

    def _stamp(self, photo: Path) -> int:
        return stamp_of(photo, self._listed(photo))

    def _listed(self, photo: Path) -> Path | None:
        name = self._names(photo).listed(photo.name)
        return photo.with_name(name) if name else None

    def _source(self, photo: Path) -> Path | None:
        name = self._names(photo).current(photo.name)
        return photo.with_name(name) if name else None


def check_whole(photo: Path, metadata: Metadata) -> None:
    for problem in metadata.problems:
        if problem.path == os.fspath(photo):
            raise FileError(photo, f"{problem.reason}, so writing could hide some of its keywords")


def _readable(metadata: Metadata, sidecar: Path | None) -> Metadata:
    for problem in metadata.problems:
        if sidecar and problem.path == os.fspath(sidecar):
            raise problem
    return metadata
