"""Write keywords inside photos, on request. Formats that cannot take them get sidecars."""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from pictopic.errors import FileError
from pictopic.files import flush_to_disk
from pictopic.keywords import Keyword, make_keyword, merge_keywords
from pictopic.media.metadata.reading import read_metadata
from pictopic.media.sidecars.exiftool import ExifTool, find_exiftool
from pictopic.media.sidecars.photo_copy import copy_with_keywords, suffix_for_exiftool
from pictopic.media.sidecars.programs import READ_EMBEDDED
from pictopic.media.sidecars.safety import CHANGED, blaming, check_writable
from pictopic.media.sidecars.writer import SidecarChange, SidecarWriter, check_whole


class PhotoWriter(SidecarWriter):
    """A sidecar outranks the photo, so one that exists is kept in agreement. Close it after use."""

    def __init__(self, darktable_libraries: Iterable[Path] = ()) -> None:
        find_exiftool()  # so that a preview promises nothing that cannot be done
        super().__init__(darktable_libraries)
        self._tool: ExifTool | None = None

    def plan_sidecar(
        self,
        photo: Path,
        keywords: Sequence[Keyword],
        stamp: int,
        scanned: Sequence[Keyword] | None = None,
    ) -> SidecarChange | None:
        with blaming(photo):
            if not suffix_for_exiftool(photo):
                return super().plan_sidecar(photo, keywords, stamp, scanned)
            beside = super().plan_sidecar(photo, keywords, stamp) if self._source(photo) else None
            wanted, inside = merge_keywords(map(make_keyword, keywords)), read_metadata(photo)
            if set(wanted) == set(inside.keywords):
                return beside
            self._check_unchanged(photo, stamp)
            check_writable(photo, is_new=False)
            check_whole(photo, inside)
            if photo.stat().st_nlink > 1:
                raise FileError(photo, "it has hard links, and they would keep the old keywords")
        change = beside or SidecarChange(photo, None, False, (), (), (), wanted, stamp)
        return replace(
            change,
            added=tuple(k for k in wanted if k in change.added or k not in inside.keywords),
            removed=tuple(
                dict.fromkeys([*change.removed, *(k for k in inside.keywords if k not in wanted)])
            ),
            read_by=READ_EMBEDDED,
            embedded=True,
        )

    def write_sidecar(self, change: SidecarChange) -> None:
        if not change.embedded:
            super().write_sidecar(change)
            return
        photo = change.photo
        with (
            blaming(photo),
            copy_with_keywords(self._exiftool(), photo, change.keywords) as copy,
            self._replacing(photo, photo) as file,
        ):
            with copy.open("rb") as content:
                shutil.copyfileobj(content, file)
            flush_to_disk(file)
            if self._source(photo):  # also one that was made in this run, for a twin's sake
                super().write_sidecar(change)
            self._check_unchanged(photo, change.stamp)

    def close(self) -> None:
        if self._tool:
            self._tool.close()

    def _exiftool(self) -> ExifTool:
        if not (self._tool and self._tool.is_running):
            self._tool = ExifTool()
        return self._tool

    def _check_unchanged(self, photo: Path, stamp: int) -> None:
        if self._stamp(photo) != self._after_own_edits(photo, stamp):
            raise FileError(photo, CHANGED)
