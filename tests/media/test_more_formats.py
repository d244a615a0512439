"""JPEG XL, JPEG 2000, PSD, MPO, and JPEG without its end marker."""

import io
import struct

import numpy as np
import pylibjxl
import pytest
from media.photo_files import exif, noise, psd, quadrants, resource, save, shows_quadrants, xmp
from PIL import Image

from pictopic.errors import FileError
from pictopic.media.decode.pixels import load_pixels
from pictopic.media.fingerprint import fingerprint
from pictopic.media.metadata.reading import read_metadata


def jpeg_bytes(image, **options):
    return save(image, io.BytesIO(), format="JPEG", **options).getvalue()


def jxl(path, image, packet):
    path.write_bytes(pylibjxl.encode(np.asarray(image), effort=1, xmp=packet or None))


def jp2(path, image, packet):
    data = save(image, io.BytesIO(), format="JPEG2000").getvalue()
    box = b"uuid" + bytes.fromhex("be7acfcb97a942e89c71999491e3afac") + packet
    at = data.index(b"jp2c") - 4
    path.write_bytes(data[:at] + (struct.pack(">I", len(box) + 4) + box) * bool(packet) + data[at:])


WRITERS = {
    "a.jxl": jxl,
    "a.jp2": jp2,
    "a.psd": lambda path, image, packet: psd(path, image, resource(1060, packet)),
    "deep.psd": lambda path, image, packet: psd(path, image, resource(1060, packet), depth=16),
    "a.psb": lambda path, image, packet: psd(
        path, image, resource(1060, packet), version=2, layers=b"never read"
    ),
    "a.mpo": lambda path, image, packet: image.save(
        path, save_all=True, append_images=[noise(8, 8)], xmp=packet
    ),
}


@pytest.mark.parametrize("name", WRITERS)
def test_picture_metadata_and_fingerprint(tmp_path, name):
    path, write = tmp_path / name, WRITERS[name]
    write(path, noise(384, 256), b"")
    other = fingerprint(path)
    write(path, quadrants(384, 256), b"")
    untagged = fingerprint(path)
    write(path, quadrants(384, 256), xmp(dc_subject=["otter"]))
    found, image = read_metadata(path), load_pixels(path, 64)
    assert (found.keywords, found.width, found.height) == ((("otter",),), 384, 256)
    assert image.size == (96, 64)
    assert shows_quadrants(image)
    assert other != untagged == fingerprint(path)


@pytest.mark.parametrize("name", WRITERS)
def test_a_cut_file_is_reported(tmp_path, name):
    WRITERS[name](path := tmp_path / name, noise(96, 64), b"")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(FileError):
        load_pixels(path, 32)


def test_jpeg_xl_is_turned_once(tmp_path):
    turned = jpeg_bytes(quadrants(orientation=6), exif=exif({0x0112: 6, 0x0110: "R5"}))
    (path := tmp_path / "a.jxl").write_bytes(pylibjxl.jpeg_to_jxl(turned))
    found = read_metadata(path)
    assert (found.width, found.height, found.camera) == (96, 64, "R5")
    assert shows_quadrants(load_pixels(path, 32))


@pytest.mark.parametrize(("side", "resolutions"), [(257, 6), (258, 6), (256, 1)])
def test_jpeg_2000_of_any_size_and_depth(tmp_path, side, resolutions):
    grey = Image.fromarray(np.full((side, side), 100 * 257, "u2"))
    image = load_pixels(save(grey, tmp_path / "a.j2k", num_resolutions=resolutions), 32)
    assert 32 <= image.width < 64
    assert image.getpixel((5, 5)) == (100, 100, 100)


def test_a_documents_extra_channels_hide_nothing(tmp_path):
    (with_mask := quadrants()).putalpha(0)
    assert shows_quadrants(load_pixels(psd(tmp_path / "a.psd", with_mask), 32))
    no_ink = Image.eval(quadrants().convert("CMYK"), lambda ink: 255 - ink)
    assert shows_quadrants(load_pixels(psd(tmp_path / "a.psd", no_ink), 32))


def test_a_document_of_layers_alone_is_seen_by_its_thumbnail(tmp_path):
    resources = resource(1057, b"\0\0\0\1\0") + resource(1036, bytes(28) + jpeg_bytes(quadrants()))
    assert shows_quadrants(load_pixels(psd(tmp_path / "a.psd", noise(96, 64), resources), 32))


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("trailer", [b"", b"\0\0SEFT", jpeg_bytes(noise(8, 8)) + b"SEFT"], ids=len)
def test_a_jpeg_needs_all_its_picture_but_no_end_marker(tmp_path, progressive, trailer):
    (path := tmp_path / "a.jpg").write_bytes(
        whole := jpeg_bytes(noise(96, 64), progressive=progressive)
    )
    expected = load_pixels(path, 64)
    path.write_bytes(whole[:-2] + trailer)
    assert load_pixels(path, 64) == expected
    for missing in (40, 300, 1000):
        path.write_bytes(whole[:-missing])
        with pytest.raises(FileError, match="truncated"):
            load_pixels(path, 8)
