"""Previews that bind, and keywords inside photos."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest
from media.photo_files import add_iptc, dng, exif, quadrants, save, xmp

from pictopic.errors import PictopicError, StalePreview
from pictopic.media.metadata.reading import read_metadata
from pictopic.media.sidecars import photo_copy
from pictopic.media.sidecars.exiftool import ExifTool

needs_exiftool = pytest.mark.skipif(not shutil.which("exiftool"), reason="ExifTool is absent")


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def tags(path):
    return json.loads(subprocess.check_output(["exiftool", "-json", "-G", path]))[0]


@pytest.fixture
def photo(collection, folder):
    path = save(quadrants(), folder / "a.jpg", xmp=xmp(dc_subject=["old"], dc_rights="Ann"))
    collection.index(folder)
    collection.add_keyword("Cats|tiger", path)
    return path


def test_a_plan_writes_what_it_showed_or_nothing(collection, photo, folder):
    shown = collection.write_sidecars()
    assert shown.changes[0].read_by == ("digiKam", "Immich")
    collection.add_keyword("sky", photo)
    assert collection.write_sidecars(plan=shown.plan) == shown
    with pytest.raises(StalePreview, match="nothing was written"):
        collection.write_sidecars(apply=True, plan=shown.plan)
    assert list(files(folder)) == ["a.jpg"]
    shown, content = collection.write_sidecars(), collection.sidecar_content(photo)
    assert collection.write_sidecars(apply=True, plan=shown.plan) == shown
    assert files(folder)["a.xmp"] == content


def test_a_preview_reads_no_photo_that_is_already_written(collection, photo):
    collection.write_sidecars(apply=True)
    photo.unlink()
    report = collection.write_sidecars()
    assert (report.changes, report.failed) == ([], [])


def test_without_exiftool_the_message_says_how_to_get_it(collection, photo, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(PictopicError, match="apt install"):
        collection.write_sidecars(embed=True)


@needs_exiftool
def test_keywords_go_inside_every_format_and_text_stays_text(collection, folder):
    names = ["-all= $x\n%d.jpg", "b.tif", "c.png", "d.heic"]
    inside = [save(quadrants(), folder / name) for name in names]
    inside.append(dng(folder / "e.dng", quadrants()))
    dng(folder / "f.nef", quadrants(96, 80)), save(quadrants(), folder / "g.webp")
    inside[0].chmod(0o640)
    collection.index(folder)
    wanted = {("Nước", "AC/DC"), ("-execute &amp; <$x>",), ("007",)}
    for keyword in wanted:
        collection.add_keyword("|".join(keyword), folder)
    before, shown = files(folder), collection.write_sidecars(embed=True)
    assert files(folder) == before
    assert collection.write_sidecars(embed=True, apply=True, plan=shown.plan) == shown
    assert all(set(read_metadata(path).keywords) == wanted for path in inside)
    changed = {name for name, content in files(folder).items() if content != before.get(name)}
    assert changed == {*names, "e.dng", "f.xmp", "g.xmp"}
    assert inside[0].stat().st_mode & 0o777 == 0o640
    report = collection.index()
    assert (report.updated, report.embedded) == (0, 0)
    assert collection.write_sidecars(embed=True).changes == []


@needs_exiftool
@pytest.mark.parametrize(
    ("credit", "expected"), [("Åsa".encode(), ["Tromsø", "夏"]), (b"\xa9 Ren\xe9e", "Tromsø")]
)
def test_iptc_windows_and_the_sidecar_agree(collection, folder, credit, expected):
    path = save(quadrants(), folder / "a.jpg", exif=exif({0x9C9E: "old".encode("utf-16-le")}))
    add_iptc(path, (25, b"old"), (116, credit))
    (folder / "a.xmp").write_bytes(xmp(dc_subject=["Tromsø"]))
    rights = read_metadata(path).rights
    collection.index(folder)
    assert collection.write_sidecars(embed=True).changes[0].removed == (("old",),)
    collection.add_keyword("夏", path)
    assert collection.write_sidecars(embed=True, apply=True).failed == []
    seen = tags(path)
    assert (seen["IPTC:Keywords"], seen["EXIF:XPKeywords"]) == (expected, "Tromsø;夏")
    assert seen["XMP:Subject"] == tags(folder / "a.xmp")["XMP:Subject"] == ["Tromsø", "夏"]
    assert read_metadata(path).rights == rights


@needs_exiftool
def test_a_raws_new_sidecar_does_not_hide_what_goes_inside_its_jpeg(collection, folder):
    dng(folder / "a.arw", quadrants(96, 80)), save(quadrants(), folder / "a.jpg")
    collection.index(folder)
    collection.add_keyword("sky", folder)
    assert collection.write_sidecars(embed=True, apply=True).failed == []
    assert read_metadata(folder / "a.jpg", folder / "a.jpg.xmp").keywords == (("sky",),)


@needs_exiftool
def test_real_photos_take_keywords(collection, folder, shared_data):
    for name in "digikam.jpg", "ladybug.jpg", "canon_eos_6d.dng", "iphone_7.heic":
        shutil.copyfile(shared_data / "formats" / "photoprism" / name, folder / name)
    collection.index(folder)
    collection.add_keyword("Zoo|Tromsø", folder)
    assert collection.write_sidecars(embed=True, apply=True).failed == []
    assert all(("Zoo", "Tromsø") in read_metadata(path).keywords for path in folder.iterdir())


@needs_exiftool
def test_an_undo_reaches_the_photo_through_its_link(collection, folder, tmp_path):
    (link := folder / "a.jpg").symlink_to(save(quadrants(), tmp_path / "a.jpg"))
    collection.index(folder)
    collection.add_keyword("sky", folder)
    collection.write_sidecars(embed=True, apply=True)
    assert (link.is_symlink(), read_metadata(link).keywords) == (True, (("sky",),))
    collection.undo()
    collection.write_sidecars(embed=True, apply=True)
    assert read_metadata(link).keywords == ()


@needs_exiftool
@pytest.mark.parametrize(
    ("fault", "reason"),
    [("link", "hard links"), ("disk", "No space"), ("tag", "Rights"), ("pixel", "picture data")],
)
def test_a_fault_leaves_the_photo(collection, photo, tmp_path, monkeypatch, fault, reason):
    def faulty(tool, name, copy, changes):
        write(tool, name, copy, changes, *["-XMP:Rights="] * (fault == "tag"))
        if fault == "pixel":
            content = bytearray((tool.folder / copy).read_bytes())
            content[-9] ^= 1
            (tool.folder / copy).write_bytes(content)

    def full(_):
        raise OSError(28, "No space left on device")

    write, before = ExifTool.write, files(photo.parent)
    monkeypatch.setattr(photo_copy.ExifTool, "write", faulty)
    if fault == "link":
        os.link(photo, tmp_path / "backup.jpg")
    if fault == "disk":
        monkeypatch.setattr("pictopic.media.sidecars.photo_writer.flush_to_disk", full)
    [(_, said)] = collection.write_sidecars(embed=True, apply=True).failed
    assert reason in said
    assert files(photo.parent) == before


@needs_exiftool
def test_exiftool_and_its_copies_do_not_outlive_a_kill(tmp_path):
    script = (
        "from pictopic.media.sidecars.exiftool import *; t = ExifTool(); print(flush=True); input()"
    )
    scratch, pipe = os.environ | {"TMPDIR": str(tmp_path)}, subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=pipe, stdout=pipe, env=scratch
    ) as run:
        run.stdout.readline()
        assert list(tmp_path.iterdir())
        run.kill()
    deadline = time.monotonic() + 20
    while list(tmp_path.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not list(tmp_path.iterdir())
