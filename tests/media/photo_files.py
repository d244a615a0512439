"""Builders for the files that the tests read."""

import io
import struct

import numpy as np
import pillow_heif
from PIL import Image

from pictopic.media.metadata.xmp import NAMESPACES

pillow_heif.register_heif_opener()

SUFFIXES = ["jpg", "png", "webp", "tif", "gif", "bmp", "avif", "heic"]
CORNERS = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)]
# What a camera does to an upright scene when it writes each EXIF orientation.
AS_STORED = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


def quadrants(width=96, height=64, orientation=1):
    corners = np.array(CORNERS, np.uint8).reshape(2, 2, 3)
    upright = corners.repeat(height // 2, 0).repeat(width // 2, 1)
    return Image.fromarray(AS_STORED[orientation](upright))


def shows_quadrants(image):
    width, height = image.size
    seen = [image.getpixel((width * x // 4, height * y // 4)) for y in (1, 3) for x in (1, 3)]
    return width > height and np.allclose(seen, CORNERS, atol=40)


def noise(width, height, seed=0):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (height, width, 3), "u1"))


def save(image, path, **options):
    image.save(path, **options)
    return path


def exif(tags):
    block = Image.Exif()
    for tag, value in tags.items():
        block[tag] = value
    return block.tobytes()


def xmp(**properties):
    """A packet from arguments like dc_subject=["sky"] and xmp_Rating=3."""
    body = ""
    for name, value in properties.items():
        tag = name.replace("_", ":")
        if isinstance(value, list):
            value = f"<rdf:Bag>{''.join(f'<rdf:li>{item}</rdf:li>' for item in value)}</rdf:Bag>"
        body += f"<{tag}>{value}</{tag}>"
    namespaces = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
    return (
        f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF {namespaces}>'
        f"<rdf:Description>{body}</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def add_iptc(path, *records, digest=None):
    """`digest` makes the stored digest from the block."""
    block = b"".join(struct.pack(">BBBH", 0x1C, 2, tag, len(v)) + v for tag, v in records)
    body = b"Photoshop 3.0\0" + resource(0x0404, block)
    body += resource(0x0425, digest(block)) if digest else b""
    data = path.read_bytes()
    path.write_bytes(data[:2] + b"\xff\xed" + struct.pack(">H", len(body) + 2) + body + data[2:])
    return path


def dng(path, scene, orientation=1, preview=None):
    """A Bayer mosaic of `scene`, with a JPEG preview if one is given."""
    rgb = np.asarray(scene).astype("<u2") * 257
    mosaic = rgb[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = rgb[::2, ::2, 0], rgb[1::2, 1::2, 2]
    data = bytearray(b"II*\0\0\0\0\0")

    def append(block):
        start = len(data)
        data.extend(block + b"\0" * (len(block) % 2))
        return start

    def directory(size, pixels, tags):
        tags |= {256: size[0], 257: size[1], 273: append(pixels), 278: size[1], 279: len(pixels)}
        table = struct.pack("<H", len(tags))
        for tag, value in sorted(tags.items()):
            if isinstance(value, int):
                value = (3, 1, struct.pack("<H", value)) if tag in shorts else (4, 1, long(value))
            kind, count, payload = value
            payload = long(append(payload)) if len(payload) > 4 else payload
            table += struct.pack("<HHI4s", tag, kind, count, payload)
        return append(table + long(0))

    long, shorts = struct.Struct("<I").pack, (258, 259, 262, 274, 277)
    tags = {254: 0, 258: 16, 259: 1, 262: 32803, 274: orientation, 277: 1}
    tags |= {271: (2, 5, b"Test\0"), 272: (2, 4, b"One\0"), 50706: (1, 4, b"\1\4\0\0")}
    tags |= {33421: (3, 2, b"\2\0\2\0"), 33422: (1, 4, b"\0\1\1\2")}
    if preview:
        jpeg = save(preview, io.BytesIO(), format="JPEG").getvalue()
        tags[330] = directory(preview.size, jpeg, {254: 1, 258: 8, 259: 7, 262: 6, 277: 3})
    data[4:8] = long(directory(scene.size, mosaic.tobytes(), tags))
    path.write_bytes(data)
    return path


def resource(number, block):
    """One of Photoshop's image resources."""
    return b"8BIM" + struct.pack(">HHI", number, 0, len(block)) + block + bytes(len(block) % 2)


def psd(path, image, resources=b"", depth=8, version=1, layers=b""):
    planes = np.atleast_3d(image).transpose(2, 0, 1)
    pixels = (planes.astype("u2") * 257).astype(">u2") if depth == 16 else planes
    mode = {"L": 1, "RGB": 3, "RGBA": 3, "CMYK": 4}[image.mode]
    header = struct.pack(">4sH6xHIIHHI", b"8BPS", version, *planes.shape, depth, mode, 0)
    sections = len(resources).to_bytes(4) + resources + len(layers).to_bytes(4 * version) + layers
    path.write_bytes(header + sections + bytes(2) + pixels.tobytes())
    return path
