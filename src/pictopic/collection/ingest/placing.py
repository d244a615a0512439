"""Give each file that a scan has read its photo: the same, moved, copied, edited or new."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from pictopic.collection.ingest.identity import (
    Origins,
    is_edit,
    is_same_file,
    moved_edits,
    shot_of,
    trace,
)
from pictopic.collection.ingest.readings import Reading, store_readings
from pictopic.store import Store
from pictopic.store.identities import FileFacts
from pictopic.store.photos import State, is_under


class Placing:
    """What is plain is stored at once. The rest waits, unchanged, until every file is read."""

    def __init__(self, store: Store, scanned: Sequence[str], gone: set[int]) -> None:
        """`gone` holds the photos that this scan found to have lost their files; it is kept so."""
        self._store, self._photos, self._identities = store, store.photos, store.identities
        self._scanned, self._gone = scanned, gone
        self._missing_shots = set(map(shot_of, self._identities.facts(gone))) - {None}
        self._doubtful: list[Reading] = []
        self._doubtful_pictures: set[bytes | None] = set()
        self._is_away = cache(_is_away)
        self._volumes: list[str] = []
        self._renamed: dict[str, list[int]] = defaultdict(list)
        self.counts: Counter[str] = Counter()
        self.moves: set[tuple[str, str]] = set()
        """The folders from and to which photos went under their own names, also as copies."""
        self.vacated: set[str] = set()
        """The folders that files have provably left."""

    def take(self, readings: Iterable[Reading]) -> list[int]:
        """Known paths must come first: one with other pixels frees a photo for a new path.

        Returns the photos that are plainly new.
        """
        self._volumes, added = self._photos.volumes(), []
        new: dict[bytes | None, Reading] = {}  # they are stored together, which is quicker
        for reading in readings:
            known, picture = reading.file.known, reading.facts.fingerprint
            if picture not in new and self._is_plainly_new(reading):
                new[picture] = reading
                continue
            added += self._add_new(new.values())
            new.clear()
            if known and self._is_unchanged(reading):
                self._refresh(known.id, reading)
            elif (
                known
                or picture in self._doubtful_pictures
                or (picture and self._identities.count_showing(picture, at_most=2) > 1)
                or self._may_be_moved_edit(reading.facts)
            ):
                self._doubtful.append(reading)
                self._doubtful_pictures |= {picture, known and known.fingerprint} - {None}
            else:
                self._settle([reading])
        self._note_renumbering()
        return added + self._add_new(new.values())

    def finish(self) -> None:
        self._settle(self._doubtful)
        self._note_renumbering()

    def _is_plainly_new(self, reading: Reading) -> bool:
        """No photo ever had its picture or its path, and no missing one its shot."""
        facts, picture = reading.facts, reading.facts.fingerprint
        return not (
            reading.file.known
            or picture is None
            or picture in self._doubtful_pictures
            or shot_of(facts) in self._missing_shots
            or self._identities.count_showing(picture, at_most=1)
            or self._identities.formerly_showing(picture)
            or self._identities.last_gone_from(facts.path)
        )

    def _add_new(self, readings: Iterable[Reading]) -> list[int]:
        photos = {self._photos.add(reading.facts.path): reading for reading in readings}
        store_readings(self._store, photos)
        self.counts["added"] += len(photos)
        return list(photos)

    def _may_be_moved_edit(self, file: FileFacts) -> bool:
        picture = shot_of(file) in self._missing_shots and file.fingerprint
        return bool(picture and not self._identities.count_showing(picture, at_most=1))

    def _is_unchanged(self, reading: Reading) -> bool:
        """The same picture at the same path may yet be an identical copy that took its place."""
        known, facts = reading.file.known, reading.facts
        if known is None or known.fingerprint != facts.fingerprint:
            return False
        return (
            facts.fingerprint is None
            or known.stamp == reading.file.found.stamp
            or self._identities.count_showing(facts.fingerprint, at_most=2) < 2
        )

    def _settle(self, readings: Sequence[Reading]) -> None:
        known = self._identities.facts(each.file.known.id for each in readings if each.file.known)
        occupants = {photo.path: photo for photo in known}
        by_picture: dict[bytes, list[FileFacts]] = defaultdict(list)
        for reading in readings:
            if reading.facts.fingerprint:
                by_picture[reading.facts.fingerprint].append(reading.facts)
        same, copied = origins = Origins({}, {})
        for fingerprint, files in by_picture.items():
            found = self._trace(fingerprint, files, occupants)
            same |= found.same
            copied |= found.copied
        claimed = {same[each.facts.path].id: each for each in readings if each.facts.path in same}
        for reading in claimed.values():
            self._move(same[reading.facts.path], reading)
        # A file that was caught on its way has only held the place for what it now is.
        unfinished = set(self._identities.never_whole(photo.id for photo in known)) - claimed.keys()
        edits: dict[bytes | None, int] = {}
        others = []
        for reading in (each for each in readings if each.facts.path not in same):
            path, picture = reading.facts.path, reading.facts.fingerprint
            occupant = occupants.get(path)
            if occupant is None and picture and path not in copied:
                occupant = self._identities.last_gone_from(path)
            if occupant and picture and occupant.id in unfinished:
                occupant = None
            if occupant and (photo_id := self._edit(occupant, reading, origins, claimed)):
                claimed[photo_id] = reading
                edits.setdefault(picture, photo_id)
            else:
                others.append(reading)
        for reading in self._follow_moved_edits(
            others, edits
        ):  # after the edits, as they may be copies of those
            photo_id = self._add(reading, copied.get(reading.facts.path), edits)
            if reading.file.known and reading.file.known.id in unfinished:
                self._store.decisions.share(reading.file.known.id, photo_id)
                self._store.keywords.apply_decisions([photo_id])
        self._displace({photo.id for photo in known} - claimed.keys(), unfinished)

    def _follow_moved_edits(
        self, readings: list[Reading], edits: dict[bytes | None, int]
    ) -> list[Reading]:
        """Store the new pictures that are missing photos. Returns the other files."""
        files = [each.facts for each in readings if self._may_be_moved_edit(each.facts)]
        photos = moved_edits(files, self._identities.facts(self._gone)) if files else {}
        others = []
        for reading in readings:
            photo = photos.get(reading.facts.path)
            if photo is None or photo.id not in self._gone or reading.file.known:
                others.append(reading)
                continue
            self._photos.update([photo.id], embedded=False)
            self._move(photo, reading)
            edits.setdefault(reading.facts.fingerprint, photo.id)
            if photo.fingerprint:
                self._identities.add_former_fingerprint(photo.id, photo.fingerprint)
        return others

    def _trace(
        self, picture: bytes, files: list[FileFacts], occupants: dict[str, FileFacts]
    ) -> Origins:
        twins: dict[str, list[FileFacts]] = defaultdict(list)
        for photo in self._identities.showing(picture):
            twins[self._whereabouts(photo, occupants)].append(photo)
        if not twins:
            return Origins({}, {})
        if twins["away"]:
            self._photos.update([photo.id for photo in twins["away"]], state=State.OFFLINE)
        return trace(
            files,
            missing=twins["missing"],
            away=twins["away"],
            in_place=twins["in place"],
            long_gone=twins["long gone"],
        )

    def _whereabouts(self, photo: FileFacts, occupants: dict[str, FileFacts]) -> str:
        if photo.state == State.GONE:
            return "missing" if photo.id in self._gone else "long gone"
        if photo.path in occupants:
            return "missing"
        if os.path.exists(photo.path):
            return "in place"
        if any(is_under(photo.path, folder) for folder in self._scanned):
            return "away" if photo.state == State.OFFLINE else "missing"
        volumes = (volume for volume in self._volumes if is_under(photo.path, volume))
        return "away" if any(map(self._is_away, volumes)) else "missing"

    def _refresh(self, photo_id: int, reading: Reading) -> None:
        store_readings(self._store, {photo_id: reading})
        known = reading.file.known
        is_news = known is None or known.stamp != reading.file.found.stamp
        self.counts["updated"] += is_news and not reading.error

    def _move(self, photo: FileFacts, reading: Reading) -> None:
        if reading.file.known and reading.file.known.id == photo.id:
            self._refresh(photo.id, reading)
            return
        path = reading.facts.path
        self._photos.move(photo.id, path)
        store_readings(self._store, {photo.id: reading})
        self._gone.discard(photo.id)
        self.counts["moved"] += 1
        if os.path.basename(path) != os.path.basename(photo.path):
            self._renamed[os.path.dirname(path)].append(photo.id)
        self._note_move(photo, reading)

    def _edit(
        self, occupant: FileFacts, reading: Reading, origins: Origins, claimed: dict[int, Reading]
    ) -> int | None:
        """Store a file as the edit of the photo that had its path, if it is that."""
        facts, moved = reading.facts, claimed.get(occupant.id)
        if facts.fingerprint is None:  # unreadable, for now
            if moved:
                return None
            self._refresh(occupant.id, reading)
            return occupant.id
        if facts.path in origins.copied:  # a known picture is another photo's, unless restored
            if moved or occupant.id not in self._identities.formerly_showing(facts.fingerprint):
                return None
        elif (moved and moved.file.known) or not is_edit(occupant, facts, moved and moved.facts):
            return None
        if moved:  # the original keeps the id, and with it the vector
            photo_id = self._add_copy(occupant.id, reading, keeps_name=True)
            self._identities.share_renumbering(occupant.id, photo_id)
            self.counts.update(moved=-1, added=1, updated=1)
        else:
            photo_id = occupant.id
            if occupant.fingerprint:  # or else its vector came from the caller, before any scan
                self._photos.update([photo_id], embedded=False)
            self._refresh(photo_id, reading)
        if occupant.fingerprint:
            self._identities.add_former_fingerprint(photo_id, occupant.fingerprint)
        return photo_id

    def _add(
        self, reading: Reading, original: FileFacts | None, edits: dict[bytes | None, int]
    ) -> int:
        self.counts["added"] += not reading.error
        picture = reading.facts.fingerprint
        if original:
            self._note_move(original, reading)
            photo_id = self._add_copy(original.id, reading)
            if os.path.basename(original.path) == os.path.basename(reading.facts.path):
                self._identities.share_renumbering(original.id, photo_id)
            return photo_id
        if picture and (source := edits.get(picture) or self._last_to_show(picture)):
            return self._add_copy(source, reading)
        photo_id = self._photos.add(reading.facts.path)
        store_readings(self._store, {photo_id: reading})
        return photo_id

    def _add_copy(self, original: int, reading: Reading, *, keeps_name: bool = False) -> int:
        photo_id = self._photos.add(reading.facts.path)
        # In this order: what was written to a sidecar is understood only beside its keywords.
        self._store.decisions.share(original, photo_id)
        store_readings(self._store, {photo_id: reading})
        self._store.tag_tables.share(original, photo_id, keeps_name=keeps_name)
        return photo_id

    def _last_to_show(self, picture: bytes) -> int | None:
        """The original of an edited photo may turn up later, as from a backup."""
        return max(self._identities.formerly_showing(picture), default=None)

    def _displace(self, photo_ids: set[int], unfinished: set[int]) -> None:
        """Other photos have taken their paths."""
        if gone := photo_ids - unfinished:
            self._photos.update(gone, state=State.GONE)
            self._gone |= gone
        if dropped := list(photo_ids & unfinished):
            self._store.tag_tables.release(dropped)
            self._store.words.delete(dropped)
            self._photos.delete(dropped)

    def _note_move(self, photo: FileFacts, reading: Reading) -> None:
        (old, old_name), (new, name) = map(os.path.split, (photo.path, reading.facts.path))
        if old != new and old_name == name:
            self.moves.add((old, new))
        if is_same_file(photo, reading.facts):
            self.vacated.add(old)

    def _note_renumbering(self) -> None:
        """Names that several photos took at once say nothing of what a table meant by them."""
        for ids in self._renamed.values():
            if len(ids) > 1:
                self._photos.update(ids, renumbered=self._identities.layout)
                del ids[:-1]


def _is_away(volume: str) -> bool:
    """A mount point without its drive is missing or empty."""
    try:
        return not os.listdir(volume)
    except OSError:
        return True
