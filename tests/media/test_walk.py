import os

import pytest

from pictopic.media.walk import walk


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(b"x")


def paths(root, **options):
    return [photo.path for photo in walk(root, **options).photos]


def test_junk_and_the_index_are_skipped(tmp_path):
    make(tmp_path, "b/c.NEF", "a.jpg", "folder.jpg/d.png", "notes.txt", "jpg", "._a.jpg")
    junk = ["@eaDir", "#recycle", "$RECYCLE.BIN", ".Trash-1000", "Cat Previews.lrdata", "index"]
    make(tmp_path, *(f"b/{folder}/x.jpg" for folder in junk))
    os.mkfifo(tmp_path / "pipe.jpg")
    (tmp_path / "shortcut").symlink_to("b/index")
    assert paths(tmp_path, skip=[tmp_path / "b/index"]) == ["a.jpg", "b/c.NEF", "folder.jpg/d.png"]


def test_links_end_and_each_photo_appears_once_by_its_real_path(tmp_path):
    make(tmp_path, "root/z/real.jpg", "drive/far.jpg", "loose/one.jpg", "neighbour.jpg")
    links = {
        "a": "z",
        "a.jpg": "z/real.jpg",
        "z/back": "..",
        "up": "..",
        "self.jpg": "self.jpg",
        "gone.jpg": "nothing",
        "drive": "../drive",
        "drive2": "../drive",
        "far.jpg": "../drive/far.jpg",
        "one.jpg": "../loose/one.jpg",
        "two.jpg": "../loose/one.jpg",
    }
    for name, target in links.items():
        (tmp_path / "root" / name).symlink_to(target)
    listing = walk(tmp_path / "root")
    assert [photo.path for photo in listing.photos] == ["drive/far.jpg", "one.jpg", "z/real.jpg"]
    assert (listing.volumes, listing.unreadable) == (["drive"], [])


def test_sidecars_are_paired(tmp_path):
    make(tmp_path, "a.jpg", "a.nef", "a.xmp", "b.jpg", "b.xmp", "B.JPG.XMP", "c.jpg", "c.nef.xmp")
    make(tmp_path, "d/\xe9.jpg", "d/e\u0301.xmp")
    assert {photo.path: photo.sidecar for photo in walk(tmp_path).photos} == {
        "a.jpg": "a.xmp",
        "a.nef": "a.xmp",
        "b.jpg": "B.JPG.XMP",
        "c.jpg": None,
        "d/\xe9.jpg": "d/e\u0301.xmp",
    }


def test_the_stamp_follows_the_photo_and_its_sidecar(tmp_path):
    make(tmp_path, "a.jpg")
    stamps = []
    for change in (
        lambda: None,
        lambda: os.utime(tmp_path / "a.jpg", ns=(1, 1)),
        lambda: make(tmp_path, "a.xmp"),
        lambda: os.utime(tmp_path / "a.xmp", ns=(1, 1)),
        lambda: (tmp_path / "a.xmp").rename(tmp_path / "a.jpg.xmp"),
    ):
        change()
        stamps.append(walk(tmp_path).photos[0].stamp)
    assert len(set(stamps)) == 5
    assert walk(tmp_path).photos[0].stamp == stamps[-1]


def test_a_name_that_is_not_utf8(tmp_path):
    name = os.fsdecode(b"caf\xe9")
    try:
        make(tmp_path, f"{name}.jpg", f"{name}.xmp")
    except OSError:
        pytest.skip("this file system refuses such names")
    assert walk(tmp_path).photos[0][:2] == (f"{name}.jpg", f"{name}.xmp")


def test_folders_that_cannot_be_listed_are_reported(tmp_path, monkeypatch):
    assert [error.path for error in walk(tmp_path / "gone").unreadable] == [str(tmp_path / "gone")]
    make(tmp_path, "a.jpg", "locked/b.jpg")
    scandir = os.scandir

    def refuse(path):
        if path.endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    listing = walk(tmp_path)
    assert [photo.path for photo in listing.photos] == ["a.jpg"]
    assert list(map(str, listing.unreadable)) == [f"{tmp_path / 'locked'}: Permission denied"]
