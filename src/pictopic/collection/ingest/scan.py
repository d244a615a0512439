"""Bring the catalogue in line with the files: what is new, changed, moved, offline or gone."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pictopic.collection.progress import Progress
from pictopic.errors import FileError
from pictopic.media.walk import Found, Listing, walk
from pictopic.parallel import in_batches
from pictopic.store import Store
from pictopic.store.keywords import FROM_FILE
from pictopic.store.photos import Entry, State, is_under

if TYPE_CHECKING:
    from pictopic.media.metadata.reading import Metadata

_FILES_A_CALL = 32


class _File(NamedTuple):
    """A file that has to be read, and the photo that the catalogue has at its path."""

    root: str
    found: Found
    known: Entry | None

    @property
    def path(self) -> str:
        return os.path.normpath(os.path.join(self.root, self.found.path))

    @property
    def sidecar(self) -> Path | None:
        return Path(self.root, self.found.sidecar) if self.found.sidecar else None


class _Reading(NamedTuple):
    file: _File
    fingerprint: bytes | None = None
    metadata: "Metadata | None" = None
    error: str | None = None


def _read(files: Sequence[_File]) -> Iterator[_Reading]:
    for start in range(0, len(files), _FILES_A_CALL):
        from pictopic.media.isolation import each_isolated
        from pictopic.media.metadata.reading import examine

        some = files[start : start + _FILES_A_CALL]
        outcomes = each_isolated(examine, [(Path(file.path), file.sidecar) for file in some])
        for file, outcome in zip(some, outcomes, strict=True):
            if isinstance(outcome, FileError):
                yield _Reading(file, error=outcome.reason)
            else:
                yield _Reading(file, *outcome)


def path_words(path: str, root: str) -> str:
    """The part of a path that says something about the photo: from its root's name to its stem."""
    return os.path.splitext(path.removeprefix(os.path.dirname(root)))[0]


class Scan:
    """One pass over some folders. Each step is stored whole, so it can be cut off anywhere."""

    def __init__(self, store: Store, progress: Progress) -> None:
        self._store = store
        self._photos = store.photos
        self._progress = progress
        self._gone: set[int] = set()
        self.counts: Counter[str] = Counter()
        self.unreadable: list[FileError] = []

    def run(self, folders: Sequence[str]) -> None:
        outermost = [
            folder
            for folder in folders
            if not any(other != folder and is_under(folder, other) for other in folders)
        ]
        files = [file for folder in outermost for file in self._compare(folder)]
        # Known paths go first: one that now holds other pixels frees a photo for a new path.
        files.sort(key=lambda file: file.known is None)
        self._progress("Reading", 0, len(files))
        done = 0
        displacing: list[_Reading] = []
        undecided: list[_Reading] = []
        for batch in in_batches(_read(files)):
            with self._store.transaction():
                for reading in batch:
                    if reading.error and not os.path.exists(reading.file.path):
                        self._mark_vanished(reading.file.known)
                    elif reading.file.known is None:
                        undecided += self._place(reading)
                    else:
                        displacing += self._refresh(reading, reading.file.known)
            done += len(batch)
            self._progress("Reading", done, len(files))
        with self._store.transaction():
            undecided += [left for reading in displacing for left in self._place(reading)]
            for reading in undecided:
                self._take_as_edit(reading)
            self._drop_abandoned_volumes()
        self.counts["removed"] = len(self._gone)

    def reread(self, found: Mapping[str, Found]) -> None:
        """Store the new metadata of some known photos, by path, and leave all else as it is."""
        roots = self._photos.volumes(roots_only=True)
        files = [
            _File(root, now, known)
            for path, now in found.items()
            if (known := self._photos.at(path, State.PRESENT)) and known.stamp != now.stamp
            if (root := next((root for root in roots if is_under(path, root)), None))
        ]
        for batch in in_batches(_read(files)):
            with self._store.transaction():
                for reading in batch:
                    if (known := reading.file.known) and known.fingerprint == reading.fingerprint:
                        self._write(known.id, reading)

    def _compare(self, folder: str) -> Iterator[_File]:
        """Settle the photos that need no reading, and yield the files that do."""
        listing = walk(Path(folder), skip=[self._store.folder])
        self.unreadable += listing.unreadable
        known = {entry.path: entry for entry in self._photos.under(folder)}
        # A sidecar that could not be read may have come within reach, with no new stamp.
        in_part = {path for path, _ in self._photos.problems("warning")}
        outdated = self._photos.read_by_older_reader()
        returned = []
        prefix = os.path.join(folder, "")
        for found in listing.photos:
            entry = known.pop(prefix + found.path.replace("/", os.sep), None)
            if (
                entry is None
                or entry.stamp != found.stamp
                or entry.error
                or entry.id in outdated
                or (found.sidecar and entry.path in in_part)
            ):
                yield _File(folder, found, entry)
            elif entry.state == State.OFFLINE:
                returned.append(entry.id)
        with self._store.transaction():
            self._photos.add_volume(folder, is_root=True)
            self._store.unread_formats.replace(folder, listing.unread_formats)
            for volume in listing.volumes:
                self._photos.add_volume(str(Path(folder, volume)), is_root=False)
            self._photos.update(returned, state=State.PRESENT)
            self._mark_absent(known.values(), self._unreachable(folder, listing))

    def _unreachable(self, folder: str, listing: Listing) -> tuple[str, ...]:
        """Prefixes of the paths that may only be out of reach. An empty volume is not mounted."""
        filled = {
            str(Path(folder, name)) for name in {os.path.dirname(f.path) for f in listing.photos}
        }
        empty = [
            volume
            for volume in self._photos.volumes()
            if is_under(volume, folder) and not any(is_under(path, volume) for path in filled)
        ]
        return tuple(
            os.path.join(path, "") for path in empty + [e.path for e in listing.unreadable]
        )

    def _mark_absent(self, absent: Iterable[Entry], unreachable: tuple[str, ...]) -> None:
        offline: list[int] = []
        gone: list[int] = []
        for entry in absent:
            if entry.stamp is None:  # added as a vector, with no file to miss
                continue
            if not entry.path.startswith(unreachable):
                gone.append(entry.id)
            elif entry.state != State.OFFLINE:
                offline.append(entry.id)
        self._photos.update(offline, state=State.OFFLINE)
        self._photos.update(gone, state=State.GONE)
        self._gone.update(gone)

    def _mark_vanished(self, known: Entry | None) -> None:
        """The file was there a moment ago. Its drive may have gone; the next scan will tell."""
        if known:
            self._photos.update([known.id], state=State.OFFLINE)

    def _refresh(self, reading: _Reading, known: Entry) -> list[_Reading]:
        """Store the news of a known photo. Returns the reading if the pixels are other ones."""
        if reading.fingerprint and known.fingerprint not in (None, reading.fingerprint):
            self._photos.update([known.id], state=State.REPLACED)
            return [reading]
        self._write(known.id, reading)
        self.counts["updated"] += not reading.error and known.stamp != reading.file.found.stamp
        return []

    def _place(self, reading: _Reading) -> list[_Reading]:
        """Store a moved, copied or new photo. Returns the reading if it may be an edited one."""
        path = reading.file.path
        twins = self._photos.twins(reading.fingerprint) if reading.fingerprint else []
        homeless = [t for t in twins if t.state >= State.REPLACED or not os.path.exists(t.path)]
        if homeless:
            name = os.path.basename(path)
            moved = max(homeless, key=lambda t: (t.path == path, os.path.basename(t.path) == name))
            self._photos.move(moved.id, path)
            self._write(moved.id, reading)
            self._gone.discard(moved.id)
            self.counts["moved"] += 1
        elif self._photos.at(path, State.REPLACED):
            return [reading]  # unless that photo turns up elsewhere in this scan
        else:
            self._add(reading, twins)
        return []

    def _take_as_edit(self, reading: _Reading) -> None:
        if earlier := self._photos.at(reading.file.path, State.REPLACED):
            self._photos.update([earlier.id], embedded=False)
            self._write(earlier.id, reading)
            self.counts["updated"] += 1
        else:
            self._add(reading, [])

    def _add(self, reading: _Reading, twins: list[Entry]) -> None:
        photo_id = self._photos.add(reading.file.path)
        self._write(photo_id, reading)
        if twins:
            self._store.tag_tables.share(twins[0].id, photo_id)
            self._store.decisions.share(twins[0].id, photo_id)
            self._store.keywords.apply_decisions([photo_id])
        self.counts["added"] += not reading.error

    def _write(self, photo_id: int, reading: _Reading) -> None:
        file, metadata = reading.file, reading.metadata
        is_as_written = self._photos.is_as_written(photo_id, file.found.stamp)
        self._photos.update(
            [photo_id], state=State.PRESENT, stamp=file.found.stamp, error=reading.error
        )
        if metadata is None:
            return
        warning = "; ".join(problem.reason for problem in metadata.problems) or None
        self._photos.describe(photo_id, metadata, fingerprint=reading.fingerprint, warning=warning)
        if not is_as_written:
            self._store.keywords.set(FROM_FILE, {photo_id: metadata.keywords})
        self._store.words.set(
            photo_id,
            caption=metadata.description,
            context=metadata.context,
            path=path_words(file.path, file.root),
        )

    def _drop_abandoned_volumes(self) -> None:
        """A folder that was renamed would otherwise be reported as missing for ever."""
        for volume in self._photos.volumes():
            if not os.path.exists(volume) and not len(self._photos.ids_under(volume)):
                self._photos.delete_volume(volume)
