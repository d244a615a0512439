"""Bring the sidecars in line with the keywords in the index."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from pictopic.collection.progress import Progress
from pictopic.collection.reports import Problem
from pictopic.errors import FileError
from pictopic.media.sidecars.writer import SidecarChange, SidecarWriter
from pictopic.media.walk import Found
from pictopic.store import Store
from pictopic.store.photos import State


@dataclass(frozen=True)
class SidecarReport:
    changes: list[SidecarChange]
    """Made, or to be made."""
    failed: list[Problem]


def write_sidecars(
    store: Store, progress: Progress, *, apply: bool, reread: Callable[[Mapping[str, Found]], None]
) -> SidecarReport:
    """`reread` stores the metadata of photos, by path, as their files now have it."""
    ids = store.keywords.photos_unlike_their_files().tolist()
    keywords, writer = store.keywords.of(ids), SidecarWriter()
    photos = sorted(store.photos.entries(ids), key=lambda photo: photo.path)
    report = SidecarReport([], [])
    settled: dict[str, Found] = {}
    written: dict[int, str] = {}
    for done, photo in enumerate(photos, 1):
        try:
            if photo.state == State.OFFLINE:
                raise FileError(photo.path, "it is offline")
            if photo.state == State.PRESENT and photo.stamp is not None and not photo.error:
                change = writer.plan_sidecar(
                    Path(photo.path), keywords.get(photo.id, ()), photo.stamp
                )
                if change and apply:
                    writer.write_sidecar(change)
                report.changes.extend([change] if change else [])
                if apply:
                    settled |= writer.as_found(Path(photo.path))
                    written |= {photo.id: photo.path} if change else {}
        except FileError as error:
            report.failed.append(Problem(error.path, error.reason))
        progress("Sidecars", done, len(photos))
    if apply:  # or these edits would pass for another program's
        with store.transaction():
            for photo_id, path in written.items():
                store.photos.update([photo_id], stamp=settled[path].stamp)
            if written:
                store.keywords.note_written(written)
        reread(settled)  # twins, and what an interrupted run wrote
    return report
