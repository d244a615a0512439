"""Which file a photo's keywords are written to, and which other photos that would affect."""

import os
from collections import Counter, defaultdict
from pathlib import Path

from pictopic.media.suffixes import RAW_SUFFIXES
from pictopic.media.walk import SidecarFinder, loosen, sort_entries, stem_of, suffix_of


def full_name(photo: str) -> str:
    return photo + ".xmp"


def _is_raw(photo: str) -> bool:
    return suffix_of(photo) in RAW_SUFFIXES


class SidecarNames:
    """One folder, listed once. Photos and sidecars are given by file name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        photos, sidecars, _ = sort_entries(os.fspath(folder))
        self._finder = SidecarFinder(sidecar.name for sidecar in sidecars)
        self._claimants: dict[str, list[str]] = defaultdict(list)
        for photo in photos:
            for stem in (photo.name, stem_of(photo.name)):
                self._claimants[loosen(stem)].append(photo.name)
        self._lead_of_short_names = self._count_names([photo.name for photo in photos])

    def current(self, photo: str) -> str | None:
        """The sidecar that the photo reads, also if it has appeared since the listing."""
        for stem in (photo, stem_of(photo)):
            for name in (f"{stem}.xmp", f"{stem}.XMP"):
                if loosen(stem) not in self._finder.loose and (self._folder / name).is_file():
                    self._finder.add(name)
        return self._finder.find(photo)

    def add(self, sidecar: str) -> None:
        self._finder.add(sidecar)

    def target(self, photo: str) -> str:
        """The sidecar that the photo reads if it is its own, else a new one."""
        if current := self.current(photo):
            return current if self._owns(photo, current) else full_name(photo)
        raw, leads = _is_raw(photo), self._lead_of_short_names
        lead = leads[raw] or leads[not raw] or int(raw)
        short = stem_of(photo) + ".xmp"
        return short if lead > 0 and self._owns(photo, short) else full_name(photo)

    def namesakes(self, photo: str) -> list[str]:
        """The photos with this one's stem, itself included."""
        return list({photo, *self._claimants[loosen(stem_of(photo))]})

    def other_readers(self, photo: str, sidecar: str) -> list[str]:
        """The other photos that read `sidecar`, or would once it exists."""
        readers = []
        for other in self._claimants[loosen(stem_of(sidecar))]:
            if other != photo:
                finder = SidecarFinder(filter(None, [self.current(other), sidecar]))
                readers += [other] if finder.find(other) == sidecar else []
        return sorted(readers)

    def _owns(self, photo: str, sidecar: str) -> bool:
        """A name that several photos fit is the RAW's, since raw editors know no other name."""
        stem = stem_of(sidecar)

        def precedence(name: str) -> tuple[object, ...]:
            by_full_name = name != stem, loosen(name) != loosen(stem)
            return *by_full_name, not _is_raw(name), suffix_of(name) == "dng", name

        return photo == min([photo, *self._claimants[loosen(stem)]], key=precedence)

    def _count_names(self, photos: list[str]) -> Counter[bool]:
        """By how many `photo.xmp` outnumbers `photo.ext.xmp`, for RAW files and for the rest."""
        leads: Counter[bool] = Counter()
        for photo in photos:
            # The lesser of two twins has no choice of name, so it shows no habit.
            if (sidecar := self._finder.find(photo)) and self._owns(photo, stem_of(photo) + ".xmp"):
                leads[_is_raw(photo)] += -1 if loosen(stem_of(sidecar)) == loosen(photo) else 1
        return leads
