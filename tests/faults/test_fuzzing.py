"""Random queries, and photos and sidecars with random damage.

PICTOPIC_TEST_FAULTS=10 tries ten times as many.
"""

import json
import os
import random
import struct
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from media.photo_files import SUFFIXES, add_iptc, dng, exif, noise, save, xmp
from PIL.TiffImagePlugin import IFDRational
from rawpy import LibRawError

from pictopic.errors import FileError, QueryError
from pictopic.media.containers.source import Unreadable
from pictopic.media.fingerprint import fingerprint
from pictopic.media.metadata.reading import read_metadata

ROUNDS = int(300 * float(os.environ.get("PICTOPIC_TEST_FAULTS", 1)))

FIELDS = ["keyword", "folder", "after", "before", "rating"]
SIGNS = [f"{name}:" for name in [*FIELDS, "KEYWORD", "ratİng"]]
SIGNS += '-"“»|/\\~*^()%_.:+<=  \n\0\udcff\ud800'
WORDS = ["red", "garden", "Colours", "spring", "the", "2024", "0000", "-13", "5", "٣", "NEAR", "東"]
queries = st.lists(st.sampled_from(SIGNS + WORDS) | st.text(max_size=3), max_size=10).map("".join)


def test_any_query_gets_an_answer_or_an_explanation(decided):
    @settings(max_examples=ROUNDS)
    @given(queries, st.booleans())
    def ask(query, cut_off):
        with suppress(QueryError):
            hits = photos.search(query, cut_off=cut_off)
            assert len({hit.path for hit in hits}) == len(hits)
            json.dumps([vars(hit) for hit in hits], allow_nan=False)

    with decided.open() as photos:
        ask()


PACKET = xmp(
    dc_subject=["sky", "Café"],
    lr_hierarchicalSubject=["Places|Oslo"],
    dc_title=["Harbour"],
    xmp_Rating=3,
    xmp_CreateDate="2020-02-30T10:00",
    exif_GPSLatitude="59,54.5N",
    exif_GPSLongitude="10,45,3E",
)
POSITION = {1: "N", 2: (IFDRational(59), IFDRational(54)), 3: "E", 4: (IFDRational(10),)}
EXIF = exif(
    {
        0x010F: "Maker",
        0x0112: 6,
        0x9C9E: "one;two".encode("utf-16-le"),
        0x8769: {0x9003: "2020:01:02 03:04:05"},
        0x8825: POSITION,
    }
)
EXTREMES = [
    struct.pack(order + "I", n) for order in "<>" for n in (0, 1, 8, 0xFFFF, 2**31, 2**32 - 1)
]


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 8])):
        at, other = (rng.randrange(len(data) + 1) for _ in range(2))
        new = rng.choice([rng.randbytes(1), rng.choice(EXTREMES), data[other : other + 12]])
        data[at : at + rng.choice([len(new)] * 8 + [0, 50])] = new
    return bytes(data)


def seed_photo(path):
    if path.suffix == ".dng":
        return dng(path, noise(32, 24), orientation=6)
    save(noise(8, 8), path, exif=EXIF, xmp=PACKET)
    return add_iptc(path, (25, b"boat"), (55, b"20200102")) if path.suffix == ".jpg" else path


@pytest.mark.parametrize("suffix", [*SUFFIXES, "dng"])
def test_a_damaged_photo_is_read_or_refused_on_purpose(tmp_path, suffix):
    """An IndexError or the like would be caught too, but shows a case that a parser overlooks."""
    path, rng = seed_photo(tmp_path / f"a.{suffix}"), random.Random(0)
    whole, read, causes = path.read_bytes(), 0, set()
    for _ in range(ROUNDS):
        path.write_bytes(mutated(whole, rng))
        try:
            fingerprint(path)
            metadata = replace(read_metadata.__wrapped__(path), problems=())
        except FileError as error:
            causes.add(type(error.__cause__))
        else:
            read += 1
            json.dumps(vars(metadata), allow_nan=False, ensure_ascii=False).encode()
    assert all(issubclass(cause, Unreadable | LibRawError) for cause in causes), causes
    assert read > ROUNDS / 10


def test_damaged_metadata_never_costs_the_photo(collection, folder):
    rng = random.Random(0)
    for number in range(ROUNDS):
        path = folder / f"{number}.jpg"
        block = EXIF[:6] + mutated(EXIF[6:], rng)
        save(noise(8, 8, number), path, exif=block, xmp=mutated(PACKET, rng))
        add_iptc(path, *((tag, mutated(b"20200102 boat", rng)) for tag in (5, 25, 55, 60, 120)))
        if number % 2:
            path.with_suffix(".xmp").write_bytes(mutated(PACKET, rng))
    status = collection.index(folder, method="unlearned").status
    assert (status.photos, status.failed) == (ROUNDS, [])
    collection.add_keyword("checked", folder)
    report = collection.write_sidecars(apply=True)
    for path, reason in report.failed:
        assert path.endswith(".xmp") or reason.endswith("could hide some of its keywords")
    assert len(report.changes) + len(report.failed) == ROUNDS
