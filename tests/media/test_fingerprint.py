import io
import shutil
import subprocess

import pytest
from media.photo_files import SUFFIXES, dng, exif, noise, save, xmp
from PIL import Image

from pictopic.media.containers.source import Source
from pictopic.media.fingerprint import fingerprint

WITH_METADATA = ["jpg", "png", "webp", "tif", "avif", "heic"]


@pytest.mark.parametrize("suffix", WITH_METADATA)
def test_metadata_does_not_count_but_orientation_does(tmp_path, suffix):
    def saved(name, **options):
        return fingerprint(save(noise(64, 64), tmp_path / f"{name}.{suffix}", **options))

    plain = saved("a")
    assert len(plain) == 16
    assert saved("b", exif=exif({0x0112: 1, 0x010E: "Hi"}), xmp=xmp(dc_subject=["sky"])) == plain
    assert saved("c", exif=exif({0x0112: 3})) != plain


@pytest.mark.skipif(not shutil.which("exiftool"), reason="ExifTool is not installed")
def test_a_rewrite_by_exiftool_does_not_count(tmp_path):
    paths = [save(noise(200, 150), tmp_path / f"a.{suffix}") for suffix in [*WITH_METADATA, "gif"]]
    paths.append(dng(tmp_path / "a.dng", noise(96, 64), preview=noise(48, 32)))
    before = list(map(fingerprint, paths))
    subprocess.run(["exiftool", "-q", "-m", "-subject=sky", "-artist=Ann", *paths], check=True)
    assert all(b"sky" in path.read_bytes() for path in paths)
    assert list(map(fingerprint, paths)) == before


@pytest.mark.parametrize("trailer_side", [4, 200])
def test_what_follows_a_jpeg_does_not_count(tmp_path, trailer_side):
    path = save(noise(500, 400), tmp_path / "a.jpg")
    before = fingerprint(path)
    path.write_bytes(path.read_bytes() + noise(trailer_side, trailer_side).tobytes())
    assert fingerprint(path) == before
    save(noise(500, 400), path, format="MPO", save_all=True, append_images=[noise(400, 400)])
    assert fingerprint(path) == before


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_white_pages_with_a_mark_in_different_places_differ(tmp_path, suffix):
    prints = set()
    for corner in ((32, 32), (48, 32), (32, 64)):
        page = Image.new("RGB", (128, 128), "white")
        page.paste(Image.new("RGB", (8, 8)), corner)
        prints.add(fingerprint(save(page, tmp_path / f"a.{suffix}")))
    assert len(prints) == 3


@pytest.mark.parametrize("suffix", ["tif", "bmp", "png", "jpg"])
def test_large_files_are_sampled_and_a_small_edit_still_shows(tmp_path, suffix, monkeypatch):
    picture, options = noise(1500, 4000), {"compress_level": 0}
    path = save(picture, tmp_path / f"a.{suffix}", **options)
    lengths, peek = [], Source.peek
    monkeypatch.setattr(Source, "peek", lambda *args: lengths.append(args[2]) or peek(*args))
    before = fingerprint(path)
    assert sum(lengths) < path.stat().st_size / 3
    picture.paste(Image.new("RGB", (6, 6)), (701, 1703))
    assert fingerprint(save(picture, path, **options)) != before


def test_a_partial_copy_differs_from_the_whole(tmp_path):
    data = save(noise(200, 200), io.BytesIO(), format="JPEG").getvalue()
    (tmp_path / "a.jpg").write_bytes(data)
    (tmp_path / "b.jpg").write_bytes(data[:-100])
    assert fingerprint(tmp_path / "a.jpg") != fingerprint(tmp_path / "b.jpg")
