"""A new sidecar hides nothing from the programs that take it for the whole truth."""

import os
import shutil
import sqlite3
import struct
import subprocess
from contextlib import closing

import pytest
from media.photo_files import add_iptc, dng, exif, quadrants, save, xmp
from media.test_sidecars import SKY, TIGER, contents, exiftool, found, jpeg, metadata, write

from pictopic.errors import FileError
from pictopic.media.sidecars import SidecarWriter

pytestmark = pytest.mark.skipif(not shutil.which("exiftool"), reason="ExifTool is absent")


def credited(path):
    tags = {0x013B: "Ann Berg", 0x8298: "(c) Ann"}
    tags[0x8769] = {0x9003: "2020:12:31 22:30:00", 0x9011: "-03:00"}
    tags[0x8825] = {1: "S", 2: (33.0, 30.0, 0.0), 3: "W", 4: (70.0, 15.0, 0.0)}
    own = xmp(xmp_Label="Red", xmp_Rating=3, photoshop_Urgency=2, dc_subject=["old"])
    save(quadrants(), path, exif=exif(tags), xmp=own)
    return add_iptc(path, (90, b"Troms\xf8"), (92, b"Quay"), (110, b"Agency"))


class Darktable:
    """A darktable of its own, which writes no sidecars."""

    def __init__(self, home):
        self.home, self.library = home, home / "library.db"

    def export(self, photo):
        (export := self.home / "export.jpg").unlink(missing_ok=True)
        core = ["--configdir", self.home, "--cachedir", self.home, "--library", self.library]
        command = ["darktable-cli", photo, export, "--core", *core, "--disable-opencl"]
        scratch = os.environ | {"HOME": str(self.home)}
        subprocess.run(command, env=scratch, capture_output=True, check=True)
        return export

    def column(self, sql, *parameters):
        with closing(sqlite3.connect(self.library)) as library, library:
            library.execute("ATTACH ? AS data", [str(self.home / "data.db")])
            return {row[0] for row in library.execute(sql, parameters)}

    def brighten(self, photo):
        self.export(photo)
        self.column(
            "INSERT INTO history (imgid, num, module, operation, op_params, enabled,"
            " multi_priority, multi_name) SELECT 1, count(*), 6, 'exposure', ?, 1, 0, ''"
            " FROM history",
            struct.pack("<iffffi", 0, 0, 1.5, 50, -4, 0),
        )
        self.column("UPDATE images SET history_end = history_end + 1")


@pytest.fixture
def darktable(tmp_path):
    if not shutil.which("darktable-cli"):
        pytest.skip("darktable is absent")
    (home := tmp_path / "settings" / "darktable").mkdir(parents=True)
    return Darktable(home)


def test_it_has_the_embedded_xmp_and_the_credits_place_and_dates(folder):
    seen = exiftool(write(credited(folder / "a.jpg"), [TIGER]).sidecar)
    expected = {"Creator": "Ann Berg", "Rights": "(c) Ann", "Credit": "Agency", "Label": "Red"}
    expected |= {"City": "Tromsø", "Location": "Quay", "Urgency": 2, "Rating": 3}
    expected |= {"DateTimeOriginal": "2020:12:31 22:30:00-03:00", "TagsList": "Animals/Cats/tiger"}
    expected |= {"GPSLatitude": "33 deg 30' 0.00\" S", "GPSLongitude": "70 deg 15' 0.00\" W"}
    assert {name: seen.get(name) for name in expected} == expected


def test_the_settings_that_made_an_export_are_not_applied_again(folder):
    photo = jpeg(folder / "a.jpg", darktable_history=["x"], crs_AlreadyApplied=True, crs_Tint=9)
    assert not {"History", "Tint"} & exiftool(write(photo, [SKY]).sidecar).keys()


def test_real_photos_read_the_same_with_it(folder, shared_data):
    for number, sample in enumerate(sorted((shared_data / "formats").rglob("*.jpg"))):
        photo = shutil.copyfile(sample, folder / f"{number}.jpg")
        if not (before := vars(metadata(photo)))["problems"]:
            write(photo, [TIGER])
            position = {name: pytest.approx(before[name]) for name in ("latitude", "longitude")}
            after = vars(metadata(photo))
            assert after.pop("creator").startswith(before.pop("creator"))  # XMP may name more
            assert after == before | position | {"keywords": (TIGER,)}


@pytest.mark.parametrize("neighbour", [None, "b.jpg.xmp"])
def test_darktable_finds_keywords_credits_and_label(folder, darktable, neighbour):
    if neighbour:
        jpeg(folder / "b.jpg").with_name(neighbour).write_bytes(xmp())
    photo = credited(folder / "a.jpg")
    assert write(photo, [TIGER]).sidecar.name == ("a.jpg.xmp" if neighbour else "a.xmp")
    assert metadata(darktable.export(photo)).rights == "(c) Ann"
    assert darktable.column("SELECT value FROM meta_data") >= {"Ann Berg", "(c) Ann"}
    assert darktable.column("SELECT color FROM color_labels") == {0}
    assert "Animals|Cats|tiger" in darktable.column("SELECT name FROM data.tags")


@pytest.mark.parametrize(
    "neighbour", [None, xmp(darktable_history=[])], ids=["alone", "among its own"]
)
def test_an_edit_survives_in_a_library_that_we_cannot_see(folder, darktable, neighbour):
    if neighbour:
        jpeg(folder / "b.jpg").with_name("b.jpg.xmp").write_bytes(neighbour)
    darktable.brighten(photo := credited(folder / "a.jpg"))
    write(photo, [TIGER])
    darktable.export(photo)
    assert "exposure" in darktable.column("SELECT operation FROM history")


def test_the_name_that_would_cost_an_edit_is_refused(folder, darktable, monkeypatch):
    darktable.brighten(photo := credited(folder / "a.jpg"))
    raw = dng(folder / "a.dng", quadrants())
    monkeypatch.setenv("XDG_CONFIG_HOME", str(darktable.home.parent))
    for changed in photo, raw:
        with pytest.raises(FileError, match="darktable would replace the edits"):
            write(changed, [SKY])
    assert sorted(contents(folder)) == ["a.dng", "a.jpg"]
    (folder / "a.jpg.xmp").write_bytes(xmp())
    with pytest.raises(FileError, match="darktable would replace the edits"):
        write(photo, [SKY])
    steps = len(darktable.column("SELECT num FROM history"))
    (folder / "a.jpg.xmp").write_bytes(xmp(darktable_history=["step"] * steps))
    assert "darktable" in write(photo, [SKY]).read_by


def test_a_sidecar_that_is_another_files_is_neither_copied_nor_changed(folder):
    photo = jpeg(folder / "a.jpg", dc_subject=["own"], xmp_Rating=5)
    raw = dng(folder / "a.dng", quadrants())
    (folder / "a.xmp").write_bytes(xmp(photoshop_SidecarForExtension="DNG", xmp_Rating=1))
    writer = SidecarWriter()
    changes = [writer.plan_sidecar(p, [(p.name,)], found(p).stamp) for p in (raw, photo)]
    assert [(c.twin_sidecars, c.read_by) for c in changes] == [
        ((), ("digiKam", "Immich")),
        ((), ("darktable", "Immich")),
    ]
    for change in changes:
        writer.write_sidecar(change)
    read = [(metadata(p).keywords, metadata(p).rating) for p in (raw, photo)]
    assert read == [((("a.dng",),), 1), ((("a.jpg",),), 5)]


def test_flawed_xmp_is_carried_over_or_else_nothing_is_written(folder):
    packet = xmp(dc_subject=["otter"], photoshop_Credit="Agency")
    mendable = save(quadrants(), folder / "a.jpg", xmp=packet + b'<?xpacket end="')
    assert exiftool(write(mendable, [("otter",), SKY]).sidecar)["Credit"] == "Agency"
    with pytest.raises(FileError, match="could hide"):
        write(save(quadrants(), folder / "b.jpg", xmp=packet[:-60]), [SKY])


def test_parents_names_follow_their_keyword(folder):
    photo = jpeg(folder / "a.jpg")
    lists = {"dc_subject": ["Norway", "Bergen"], "lr_hierarchicalSubject": ["Norway|Bergen"]}
    (folder / "a.xmp").write_bytes(xmp(**lists))
    assert exiftool(write(photo, [TIGER]).sidecar)["Subject"] == list(TIGER)
    assert exiftool(write(photo, [SKY]).sidecar)["Subject"] == "sky"


def test_apples_sidecar_keeps_its_hemisphere_and_its_library_is_left_alone(folder):
    photo = jpeg(folder / "a.jpg")
    position = {"exif_GPSLatitude": 33.5, "exif_GPSLatitudeRef": "S", "exif_GPSLongitude": 1}
    (folder / "a.xmp").write_bytes(xmp(**position))
    write(photo, [SKY])
    assert metadata(photo).latitude == -33.5
    (originals := folder / "Photos.photoslibrary" / "originals").mkdir(parents=True)
    with pytest.raises(FileError, match="only Photos may change"):
        write(jpeg(originals / "a.jpg"), [SKY])
    assert list(contents(originals)) == ["a.jpg"]
