"""Which file a photo's keywords are written to, and which other photos that would affect."""

import os
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pictopic.media.metadata.ownership import is_sidecar_of
from pictopic.media.sidecars.darktable import DarktableLibraries
from pictopic.media.suffixes import RAW_SUFFIXES
from pictopic.media.walk import SidecarFinder, loosen, sort_entries, stem_of, suffix_of

_SAMPLES, _HEAD_BYTES = 32, 1 << 14


def full_name(photo: str) -> str:
    return photo + ".xmp"


def short_name(photo: str) -> str:
    return stem_of(photo) + ".xmp"


def _is_raw(photo: str) -> bool:
    return suffix_of(photo) in RAW_SUFFIXES


class SidecarNames:
    """One folder, listed once. Photos and sidecars are given by file name."""

    def __init__(self, folder: Path, darktable: DarktableLibraries) -> None:
        self._folder, self._darktable = folder, darktable
        photos, sidecars, _ = sort_entries(os.fspath(folder))
        self._finder = SidecarFinder(sidecar.name for sidecar in sidecars)
        self._claimants: dict[str, list[str]] = defaultdict(list)
        for photo in photos:
            for stem in (photo.name, stem_of(photo.name)):
                self._claimants[loosen(stem)].append(photo.name)
        self._lead_of_short_names = self._count_names([photo.name for photo in photos])

    def current(self, photo: str) -> str | None:
        """The sidecar that the photo reads."""
        sidecar = self.listed(photo)
        return sidecar if sidecar and self._is_for(photo, sidecar) else None

    def listed(self, photo: str) -> str | None:
        """The sidecar whose name fits the photo, also if it has appeared since the listing."""
        for stem in (photo, stem_of(photo)):
            if loosen(stem) in self._finder.loose:
                continue
            for name in (f"{stem}.xmp", f"{stem}.XMP"):
                if os.path.isfile(os.path.join(self._folder, name)):
                    self._finder.add(name)
                    break
        return self._finder.find(photo)

    def add(self, sidecar: str) -> None:
        self._finder.add(sidecar)

    def has_own(self, photo: str) -> bool:
        current = self.current(photo)
        return bool(current and self._owns(photo, current))

    def target(self, photo: str) -> str:
        """The sidecar that the photo reads if it is its own, else a new one.

        A new one is `photo.xmp` wherever that will do, since it costs darktable nothing.
        """
        current = self.current(photo)
        if current and self._owns(photo, current):
            return current
        raw, leads, short = _is_raw(photo), self._lead_of_short_names, short_name(photo)
        is_free = self._owns(photo, short) if raw else self.namesakes(photo) == [photo]
        if self.listed(photo) or not is_free:
            return full_name(photo)
        if (leads[raw] or leads[not raw]) >= 0 or self._has_sidecars_by_darktable:
            return short
        return short if self._darktable.holds(self._folder / photo) else full_name(photo)

    def namesakes(self, photo: str) -> list[str]:
        """The photos with this one's stem, itself included."""
        return list({photo, *self._claimants[loosen(stem_of(photo))]})

    def other_readers(self, photo: str, sidecar: str) -> list[str]:
        """The other photos that read `sidecar`, or would once it exists."""
        readers = []
        for other in self._claimants[loosen(stem_of(sidecar))]:
            if other != photo and self._is_for(other, sidecar):
                finder = SidecarFinder(filter(None, [self.listed(other), sidecar]))
                readers += [other] if finder.find(other) == sidecar else []
        return sorted(readers)

    def _owns(self, photo: str, sidecar: str) -> bool:
        """A name that several photos fit is the RAW's, since raw editors know no other name."""
        stem = stem_of(sidecar)

        def precedence(name: str) -> tuple[object, ...]:
            by_full_name = name != stem, loosen(name) != loosen(stem)
            return *by_full_name, not _is_raw(name), suffix_of(name) == "dng", name

        others = (name for name in self._claimants[loosen(stem)] if name != photo)
        rivals = [name for name in others if self._is_for(name, sidecar)]
        return photo == min([photo, *rivals], key=precedence)

    def _is_for(self, photo: str, sidecar: str) -> bool:
        return is_sidecar_of(self._folder / sidecar, self._folder / photo)

    @cached_property
    def _has_sidecars_by_darktable(self) -> bool:
        """Then its library may well hold the photos that have none."""
        names = [name for name in self._finder.exact.values() if suffix_of(stem_of(name))]
        for name in names[:: len(names) // _SAMPLES + 1]:
            with suppress(OSError), open(self._folder / name, "rb") as file:
                if b"darktable:" in file.read(_HEAD_BYTES):
                    return True
        return False

    def _count_names(self, photos: list[str]) -> Counter[bool]:
        """By how many `photo.xmp` outnumbers `photo.ext.xmp`, for RAW files and for the rest."""
        leads: Counter[bool] = Counter()
        for photo in photos:
            # The lesser of two twins has no choice of name, so it shows no habit.
            has_choice = _is_raw(photo) or len(self.namesakes(photo)) == 1
            if has_choice and (sidecar := self._finder.find(photo)):
                leads[_is_raw(photo)] += -1 if loosen(stem_of(sidecar)) == loosen(photo) else 1
        return leads
