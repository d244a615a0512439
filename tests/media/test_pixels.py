import io
import struct
import subprocess
import sys
import threading
import zlib

import numpy as np
import pytest
from media.photo_files import SUFFIXES, dng, exif, noise, quadrants, save, shows_quadrants
from PIL import Image, ImageCms, ImageDraw

from pictopic.errors import FileError
from pictopic.media.decode.budget import MemoryBudget
from pictopic.media.decode.pixels import load_pixels
from pictopic.media.fingerprint import fingerprint
from pictopic.media.metadata.reading import read_metadata


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_pictures_are_reduced_but_never_below_the_size_or_enlarged(tmp_path, suffix):
    path = save(quadrants(300, 200), tmp_path / f"a.{suffix}")
    for source in (path, io.BytesIO(path.read_bytes())):
        image = load_pixels(source, 48)
        assert (image.mode, image.size) == ("RGB", (75, 50))
        assert shows_quadrants(image)
    assert load_pixels(path, 1000).size == (300, 200)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "avif", "heic"])
def test_orientation_is_applied_once(tmp_path, suffix, orientation):
    stored = quadrants(orientation=orientation)
    path = save(stored, tmp_path / f"a.{suffix}", exif=exif({0x0112: orientation}))
    image, metadata = load_pixels(path, 64), read_metadata(path)
    assert shows_quadrants(image)
    assert image.size == (metadata.width, metadata.height)
    assert not image.getexif()


@pytest.mark.parametrize("suffix", ["heic", "avif"])
def test_exif_orientation_counts_where_there_is_no_rotation_box(tmp_path, suffix):
    # Encoders turn the orientation into a box, so another tag stands in until the file is written.
    path = save(quadrants(orientation=6), tmp_path / f"a.{suffix}", exif=exif({0x0128: 6}))
    path.write_bytes(path.read_bytes().replace(b"\x01\x28\0\3", b"\x01\x12\0\3"))
    assert b"irot" not in path.read_bytes()
    assert shows_quadrants(load_pixels(path, 64))


@pytest.mark.parametrize("orientation", [1, 6, 8])
@pytest.mark.parametrize("preview", ["none", "tiny", "as stored", "upright"])
def test_raw_is_turned_once_from_its_preview_or_its_sensor(tmp_path, orientation, preview):
    stored = quadrants(384, 256, orientation)
    sensor, embedded = {
        "none": (stored, None),
        "tiny": (stored, noise(24, 16)),
        "as stored": (noise(*stored.size), quadrants(192, 128, orientation)),
        "upright": (noise(*stored.size), quadrants(192, 128)),
    }[preview]
    path = dng(tmp_path / "été.dng", sensor, orientation, embedded)
    assert shows_quadrants(load_pixels(path, 64))
    metadata = read_metadata(path)
    assert (metadata.width, metadata.height, metadata.camera) == (384, 256, "Test One")


@pytest.mark.parametrize(
    ("suffix", "dtype", "white"),
    [("png", "u2", 65535), ("tif", "u2", 65535), ("png", "u2", 4095), ("tif", "f4", 1)],
)
def test_deep_grey_is_scaled_and_not_clipped(tmp_path, suffix, dtype, white):
    ramp = np.tile(np.linspace(0, 1, 64), (8, 1))
    path = save(Image.fromarray((ramp * white).astype(dtype)), tmp_path / f"a.{suffix}")
    assert np.allclose(np.asarray(load_pixels(path, 64))[..., 0], ramp * 255, atol=1)


@pytest.mark.parametrize(
    ("suffix", "mode"), [("jpg", "CMYK"), ("tif", "CMYK"), ("tif", "P"), ("tif", "LAB")]
)
def test_other_colour_models(tmp_path, suffix, mode):
    path = save(quadrants().convert(mode), tmp_path / f"a.{suffix}")
    assert shows_quadrants(load_pixels(path, 32))


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "heic"])
def test_a_colour_profile_is_applied_and_a_damaged_one_ignored(tmp_path, suffix):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    for profile, seen in ((swapped, (0, 0, 255)), (srgb[:200], (255, 0, 0))):
        path = save(
            Image.new("RGB", (64, 64), "red"), tmp_path / f"a.{suffix}", icc_profile=profile
        )
        assert np.allclose(load_pixels(path, 16).getpixel((8, 8)), seen, atol=16)


@pytest.mark.parametrize("ink", [0, 255])
@pytest.mark.parametrize("suffix", ["png", "gif", "webp", "tif"])
def test_lines_on_transparency_stay_visible(tmp_path, suffix, ink):
    drawing = Image.new("RGBA", (64, 64), (ink, ink, ink, 0))
    ImageDraw.Draw(drawing).rectangle((0, 24, 63, 39), (ink, ink, ink, 255))
    image = load_pixels(save(drawing, tmp_path / f"a.{suffix}"), 32)
    assert abs(image.getpixel((16, 16))[0] - ink) < 8
    assert abs(image.getpixel((16, 2))[0] - ink) > 150


@pytest.mark.parametrize("suffix", ["gif", "webp", "png", "tif"])
def test_the_first_frame_or_page_is_the_picture(tmp_path, suffix):
    path = save(quadrants(), tmp_path / f"a.{suffix}", save_all=True, append_images=[noise(96, 64)])
    assert shows_quadrants(load_pixels(path, 32))


@pytest.mark.parametrize("suffix", [*SUFFIXES, "dng"])
def test_a_truncated_file_is_reported(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    data = (dng(path, noise(96, 64)) if suffix == "dng" else save(noise(96, 64), path)).read_bytes()
    path.write_bytes(data[: len(data) * 2 // 3])
    with pytest.raises(FileError, match="the file is truncated"):
        load_pixels(path, 32)


@pytest.mark.parametrize("read", [read_metadata, fingerprint, lambda path: load_pixels(path, 32)])
@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "is empty"), (b"<html>", "not an image"), (None, "No such file")]
)
def test_other_failures_name_their_cause(tmp_path, read, content, cause):
    if content is not None:
        (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(FileError, match=cause):
        read(tmp_path / "a.jpg")


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin")  # pytest drops the library's own filter
def test_random_damage_gives_a_picture_or_a_file_error_in_silence(tmp_path, suffix, capfd):
    options = {"compression": "tiff_lzw"} if suffix == "tif" else {}
    path = save(noise(32, 24), tmp_path / f"a.{suffix}", exif=exif({0x0112: 6}), **options)
    clean, random = np.frombuffer(path.read_bytes(), "u1"), np.random.default_rng(0)
    refused = 0
    for _ in range(40):
        data = clean.copy()
        data[random.integers(-150, 300, 4)] = random.integers(0, 256, 4)
        path.write_bytes(data.tobytes())
        for read in (read_metadata, fingerprint, lambda path: load_pixels(path, 16)):
            try:
                read(path)
            except FileError:
                refused += 1
    assert refused < 120
    assert capfd.readouterr().err == ""


def black_png(path, width, height, rows):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + zlib.crc32(kind + body).to_bytes(4)

    packer, row = zlib.compressobj(1), bytes(1 + 3 * width)
    data = b"".join(packer.compress(row) for _ in range(rows)) + packer.flush()
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", data) + chunk(b"IEND", b""))
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_200_megapixels_take_little_memory(tmp_path):
    path = black_png(tmp_path / "a.png", 16000, 12500, rows=12500)
    code = (
        "import sys, pathlib; from pictopic.media.decode.pixels import load_pixels;"
        "print(load_pixels.__wrapped__(pathlib.Path(sys.argv[1]), 224).height);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    height, peak_kb = map(int, subprocess.check_output([sys.executable, "-c", code, path]).split())
    assert 224 <= height < 448
    assert peak_kb < 400_000


def test_past_the_limit_nothing_is_decoded(tmp_path):
    with pytest.raises(FileError, match="limit is 1,000 megapixels"):
        load_pixels(black_png(tmp_path / "a.png", 50_000, 50_000, rows=1), 224)


def test_a_decode_waits_until_its_memory_is_free():
    budget, entered = MemoryBudget(10), threading.Event()

    def second():
        with budget.reserve(6):
            entered.set()

    with budget.reserve(6), budget.reserve(4):
        threading.Thread(target=second).start()
        assert not entered.wait(0.05)
    assert entered.wait(30)
