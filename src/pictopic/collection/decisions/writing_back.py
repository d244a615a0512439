"""Bring the sidecars, or on request the photos, in line with the keywords in the index."""

import hashlib
import heapq
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pictopic.collection.decisions.deciding import photos_at
from pictopic.collection.progress import Progress
from pictopic.collection.reports import Problem
from pictopic.errors import FileError, StalePreview
from pictopic.files import PathLike
from pictopic.media.sidecars import PhotoWriter, SidecarChange, SidecarWriter
from pictopic.media.walk import Found
from pictopic.store import Store
from pictopic.store.photos import Entry, State, Subset

Reread = Callable[[Mapping[str, Found]], None]
"""Stores the metadata of photos, by path, as their files now have it."""


@dataclass(frozen=True)
class SidecarReport:
    changes: list[SidecarChange]
    """Made, or to be made."""
    failed: list[Problem]
    plan: str
    """Stands for the changes that were planned, and for no others."""


def write_sidecars(
    store: Store, progress: Progress, *, apply: bool, embed: bool, plan: str | None, reread: Reread
) -> SidecarReport:
    with closing((PhotoWriter if embed else SidecarWriter)(_darktable_libraries(store))) as writer:
        photos = store.photos.entries(store.keywords.photos_unlike_their_files().tolist())
        if embed:
            photos = list({*photos, *_with_sidecars(store, writer)})
        planned, failed = _plan(store, progress, writer, photos)
        changes = [change for change in planned.values() if change]
        report = SidecarReport(changes, failed, _digest(changes))
        if plan not in (None, report.plan):
            raise StalePreview(
                "keywords or files have changed since that preview, so nothing was written;"
                " look at the changes again"
            )
        if not apply:
            return report
        return replace(report, changes=_apply(store, progress, writer, planned, failed, reread))


def first_changes(store: Store, count: int) -> list[SidecarChange]:
    """How a preview begins. No more than `count` photos are read."""
    photos = store.photos.entries(store.keywords.photos_unlike_their_files().tolist())
    first = heapq.nsmallest(count, photos, key=lambda photo: photo.path)
    planned, _ = _plan(store, lambda *_: None, SidecarWriter(_darktable_libraries(store)), first)
    return [change for change in planned.values() if change]


def sidecar_contents(store: Store) -> Callable[[PathLike], bytes]:
    """A function that gives a photo's sidecar. It lists each folder once."""
    writer = SidecarWriter(_darktable_libraries(store))

    def content(path: PathLike) -> bytes:
        if len(ids := photos_at(store, path).tolist()) != 1:
            raise FileError(path, "it is not one photo")
        [photo] = store.photos.entries(ids)
        if photo.state == State.OFFLINE:
            raise FileError(photo.path, "it is offline")
        return writer.content(Path(photo.path), store.keywords.of([photo.id]).get(photo.id, ()))

    return content


def _darktable_libraries(store: Store) -> list[Path]:
    """One that is out of reach is left out: it may have come from another machine."""
    paths = (Path(table.path) for table in store.tag_tables.of_kind("darktable"))
    return [path for path in paths if path.exists()]


def _with_sidecars(store: Store, writer: SidecarWriter) -> Iterator[Entry]:
    """Their keywords may be in the sidecar alone."""
    for photo in store.photos.entries(store.photos.ids(Subset.LISTED).tolist()):
        with suppress(FileError):
            if photo.state == State.PRESENT and writer.has_own_sidecar(Path(photo.path)):
                yield photo


def _plan(
    store: Store, progress: Progress, writer: SidecarWriter, photos: list[Entry]
) -> tuple[dict[Entry, SidecarChange | None], list[Problem]]:
    photos = sorted((p for p in photos if p.stamp is not None), key=lambda photo: photo.path)
    ids = [photo.id for photo in photos]
    keywords, in_files = store.keywords.of(ids), store.keywords.in_files(ids)
    doubtful = {
        *store.photos.ids(Subset.WITH_WARNING).tolist(),
        *store.photos.read_by_older_reader(),
    }
    planned, failed = {}, []
    for done, photo in enumerate(photos, 1):
        try:
            if photo.state == State.OFFLINE:
                raise FileError(photo.path, "it is offline")
            if photo.state == State.PRESENT and photo.stamp is not None and not photo.error:
                wanted = keywords.get(photo.id, ())
                scanned = None if photo.id in doubtful else in_files.get(photo.id, [])
                planned[photo] = writer.plan_sidecar(Path(photo.path), wanted, photo.stamp, scanned)
        except FileError as error:
            failed.append(Problem(error.path, error.reason))
        progress("Comparing", done, len(photos))
    return planned, failed


def _digest(changes: list[SidecarChange]) -> str:
    digest = hashlib.blake2b(digest_size=12)
    for change in changes:
        digest.update(ascii(replace(change, stamp=0)).encode())
    return digest.hexdigest()


def _apply(
    store: Store,
    progress: Progress,
    writer: SidecarWriter,
    planned: Mapping[Entry, SidecarChange | None],
    failed: list[Problem],
    reread: Reread,
) -> list[SidecarChange]:
    """Returns the changes that were made, and adds the others to `failed`."""
    settled: dict[str, Found] = {}
    written: dict[Entry, SidecarChange] = {}
    for done, (photo, change) in enumerate(planned.items(), 1):
        try:
            if change:
                writer.write_sidecar(change)
            settled |= writer.as_found(Path(photo.path))
            written |= {photo: change} if change else {}
        except FileError as error:
            failed.append(Problem(error.path, error.reason))
        progress("Writing", done, len(planned))
    with store.transaction():  # or these edits would pass for another program's
        now = store.keywords.of([photo.id for photo in written])
        # A photo that was decided on meanwhile is read again instead.
        current = [p for p, change in written.items() if now.get(p.id, ()) == change.keywords]
        for photo in current:
            store.photos.update([photo.id], stamp=settled[photo.path].stamp)
        if current:
            store.keywords.note_written([photo.id for photo in current])
    reread(settled)  # twins, and what an interrupted run wrote
    return list(written.values())
