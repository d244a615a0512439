"""The makers' wrappers, around metadata that is real and sensor data that is not."""

import io
import struct

import pytest
from media.photo_files import exif, quadrants, save, xmp

from pictopic.media.containers import open_container
from pictopic.media.fingerprint import fingerprint
from pictopic.media.metadata.exif import read_exif

TAGS = exif({0x0110: "X100", 0x0112: 6})


def preview(packet):
    return save(quadrants(), io.BytesIO(), format="JPEG", exif=TAGS, xmp=packet).getvalue()


def raf(packet, sensor):
    jpeg = preview(packet)
    places = struct.pack(">II8xII", 108, len(jpeg), 108 + len(jpeg), len(sensor))
    return b"FUJIFILMCCD-RAW ".ljust(84, b"\0") + places + jpeg + sensor


def rw2(packet, sensor):
    jpeg = preview(packet)
    entries = struct.pack("<HHIIHHII", 0x2E, 7, len(jpeg), 38, 0x118, 4, 1, 38 + len(jpeg))
    return b"IIU\0\x08\0\0\0\2\0" + entries + bytes(4) + jpeg + sensor


def cr3(packet, sensor):
    def box(kind, body):
        return struct.pack(">I", len(body) + 8) + kind + body

    canon = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48") + box(b"CMT1", TAGS[6:])
    adobe = bytes.fromhex("be7acfcb97a942e89c71999491e3afac") + packet
    movie = box(b"moov", box(b"uuid", canon))
    return box(b"ftyp", b"crx \0\0\0\1") + movie + box(b"uuid", adobe) + box(b"mdat", sensor)


@pytest.mark.parametrize("wrap", [raf, rw2, cr3])
def test_metadata_and_sensor_data_are_told_apart(tmp_path, wrap):
    path, packet = tmp_path / "photo", xmp(dc_subject=["sky"])
    prints = []
    for content in (wrap(xmp(), b"two"), wrap(xmp(), b"one"), wrap(packet, b"one")):
        path.write_bytes(content)
        prints.append(fingerprint(path))
    assert prints[0] != prints[1] == prints[2]
    with open_container(path) as container:
        assert (read_exif(container.exif).model, container.orientation()) == ("X100", 6)
        assert container.xmp == [packet]
