"""Bring the catalogue in line with the files: what is new, changed, moved, offline or gone."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from pictopic.collection.ingest.new_vectors import NewVectors
from pictopic.collection.ingest.placing import Placing
from pictopic.collection.ingest.readings import File, Reading, read_files, store_readings
from pictopic.collection.ingest.sources import SourceUpdate, follow_moves
from pictopic.collection.progress import Progress
from pictopic.errors import FileError
from pictopic.media.walk import Found, Listing, walk
from pictopic.parallel import in_batches
from pictopic.store import Store
from pictopic.store.photos import Entry, State, is_under


class Scan:
    """One pass over some folders. Each step is stored whole, so it can be cut off anywhere."""

    def __init__(
        self, store: Store, progress: Progress, sources: SourceUpdate | None = None
    ) -> None:
        self._store, self._sources = store, sources
        self._photos = store.photos
        self._progress = progress
        self._gone: set[int] = set()
        self.counts: Counter[str] = Counter()
        self.unreadable: list[FileError] = []

    def run(self, folders: Sequence[str], vectors: NewVectors) -> None:
        """`vectors` gets, as they are stored, the photos that no later file can change."""
        excluded = self._photos.excluded_folders()
        outermost = [
            folder
            for folder in folders
            if not any(_reaches(other, folder, excluded) for other in folders if other != folder)
        ]
        files = [file for folder in outermost for file in self._compare(folder, excluded)]
        files.sort(key=lambda file: file.known is None)
        placing = Placing(self._store, outermost, self._gone)
        self._progress("Reading", 0, len(files))
        if sum(file.known is None for file in files) > len(self._gone):  # not all have moved
            vectors.get_ready()
        done = 0
        for batch in in_batches(read_files(files)):
            with self._store.transaction():
                new = placing.take([each for each in batch if not self._has_vanished(each)])
            vectors.start_on(self._photos.entries(new))
            done += len(batch)
            self._progress("Reading", done, len(files))
        with self._store.transaction():
            placing.finish()
            follow_moves(self._store, placing.moves)
            self._drop_abandoned_volumes(placing.vacated)
        self.counts = placing.counts + Counter(removed=len(self._gone))

    def reread(self, found: Mapping[str, Found]) -> None:
        """Store the new metadata of some known photos, by path, and leave all else as it is."""
        roots = self._photos.volumes(roots_only=True)
        files = [
            File(root, now, known)
            for path, now in found.items()
            if (known := self._photos.at(path, State.PRESENT)) and known.stamp != now.stamp
            if (root := next((root for root in roots if is_under(path, root)), None))
        ]
        for batch in in_batches(read_files(files)):
            with self._store.transaction():
                for reading in batch:
                    known = reading.file.known
                    if known and known.fingerprint == reading.facts.fingerprint:
                        store_readings(self._store, {known.id: reading})

    def _compare(self, folder: str, excluded: Sequence[str]) -> Iterator[File]:
        """Settle the photos that need no reading, and yield the files that do."""
        left_out = [each for each in excluded if is_under(each, folder)]
        listing = walk(Path(folder), skip=[self._store.folder, *map(Path, left_out)])
        self.unreadable += listing.unreadable
        # A folder in a forgotten one may have been indexed again, and has its own walk.
        apart = {entry.id for each in left_out for entry in self._photos.under(each)}
        known = {each.path: each for each in self._photos.under(folder) if each.id not in apart}
        # A sidecar that could not be read may have come within reach, with no new stamp.
        in_part = {path for path, _ in self._photos.problems("warning")}
        outdated = self._photos.read_by_older_reader()
        returned = []
        prefix = os.path.join(folder, "")
        withheld = self._withheld(folder, listing)
        for found in listing.photos:
            if (path := prefix + found.path.replace("/", os.sep)) in withheld:
                continue
            entry = known.pop(path, None)
            if (
                entry is None
                or entry.stamp != found.stamp
                or entry.error
                or entry.id in outdated
                or (found.sidecar and entry.path in in_part)
            ):
                yield File(folder, found, entry)
            elif entry.state == State.OFFLINE:
                returned.append(entry.id)
        with self._store.transaction():
            self._photos.add_volume(folder, is_root=True)
            self._store.unread_formats.replace(folder, listing.unread_formats)
            for volume in listing.volumes:
                self._photos.add_volume(str(Path(folder, volume)), is_root=False)
            self._photos.update(returned, state=State.PRESENT)
            self._mark_absent(known.values(), self._unreachable(folder, listing))

    def _withheld(self, folder: str, listing: Listing) -> set[str]:
        """The files that Apple Photos has in its bin, or hides."""
        return {
            path
            for originals, database in listing.apple_databases.items()
            if self._sources
            for path in self._sources.take_library(database, str(Path(folder, originals)))
        }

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

    def _has_vanished(self, reading: Reading) -> bool:
        """The file was there a moment ago. Its drive may have gone; the next scan will tell."""
        if not reading.error or os.path.exists(reading.file.path):
            return False
        if reading.file.known:
            self._photos.update([reading.file.known.id], state=State.OFFLINE)
        return True

    def _drop_abandoned_volumes(self, vacated: Iterable[str]) -> None:
        """A folder that was renamed would otherwise be reported as missing for ever."""
        roots = self._photos.volumes(roots_only=True)
        for volume in self._photos.volumes():
            if (
                not os.path.exists(volume)
                and (volume not in roots or any(is_under(folder, volume) for folder in vacated))
                and not self._photos.under(volume)
            ):
                self._photos.delete_volume(volume)


def _reaches(outer: str, folder: str, excluded: Iterable[str]) -> bool:
    """Whether a walk of `outer` takes in `folder`."""
    between = (is_under(folder, each) and is_under(each, outer) for each in excluded)
    return is_under(folder, outer) and not any(between)
