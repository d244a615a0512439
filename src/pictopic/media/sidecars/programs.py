"""Which programs find keywords where they are written. docs/sidecars.md gives the sources."""

from pathlib import Path

from pictopic.media.sidecars.names import full_name, short_name
from pictopic.media.suffixes import RAW_SUFFIXES
from pictopic.media.walk import suffix_of

READ_EMBEDDED = ("Lightroom", "darktable", "digiKam", "Immich")


def programs_reading(photo: Path, sidecar: Path) -> tuple[str, ...]:
    is_short, is_full = (sidecar.name == name(photo.name) for name in (short_name, full_name))
    reads = {
        "Lightroom": sidecar.stem == photo.stem and suffix_of(photo.name) in RAW_SUFFIXES - {"dng"},
        "darktable": is_full,
        "digiKam": is_short or (is_full and not photo.with_suffix(".xmp").exists()),
        "Immich": is_short or is_full,
    }
    return tuple(program for program, does in reads.items() if does)
