"""A world of one-colour photos, and an encoder that knows colours by name.

It makes search results predictable without the real model.
"""

import zlib

import numpy as np
from PIL import Image

COLOURS = {
    "red": (220, 20, 20),
    "green": (20, 220, 20),
    "blue": (20, 20, 220),
    "yellow": (220, 220, 20),
}
DIMENSION = 64


def write_photo(path, colour="red", *, keywords=(), caption="", rating=None, taken=None):
    """Each file name gets its own speckles, so that no two photos are the same picture."""
    path.parent.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(zlib.crc32(bytes(path.relative_to(path.parents[1]))))
    pixels = np.clip(rng.normal(COLOURS[colour], 8, (48, 64, 3)), 0, 255).astype(np.uint8)
    Image.fromarray(pixels).save(path, xmp=xmp(keywords, caption, rating, taken).encode())
    return path


def xmp(keywords=(), caption="", rating=None, taken=None):
    def bag(name, items):
        listed = "".join(f"<rdf:li>{item}</rdf:li>" for item in items)
        return f"<{name}><rdf:Bag>{listed}</rdf:Bag></{name}>"

    fields = bag("dc:subject", [keyword.split("|")[-1] for keyword in keywords])
    fields += bag("lr:hierarchicalSubject", [keyword for keyword in keywords if "|" in keyword])
    fields += bag("dc:description", [caption]) if caption else ""
    fields += f"<xmp:Rating>{rating}</xmp:Rating>" if rating is not None else ""
    fields += f"<xmp:CreateDate>{taken}</xmp:CreateDate>" if taken else ""
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
      <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
      <rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"
        xmlns:lr="http://ns.adobe.com/lightroom/1.0/" xmlns:xmp="http://ns.adobe.com/xap/1.0/">
      {fields}</rdf:Description></rdf:RDF></x:xmpmeta>"""


def unit(rows):
    rows = np.asarray(rows, np.float32)
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


class ColourEncoder:
    """One axis a colour. As in a real model, texts lie far from photos, even those they fit."""

    name = identity = "colours"
    dimension = DIMENSION
    image_size = 32

    def __init__(self, cache_dir):
        self.cache_dir = cache_dir
        self.images_seen = 0

    def encode_images(self, images):
        self.images_seen += len(images)
        rows = np.zeros((len(images), DIMENSION))
        for row, image in zip(rows, images, strict=True):
            pixels = np.asarray(image, float)
            distances = np.linalg.norm(list(COLOURS.values()) - pixels.mean(axis=(0, 1)), axis=1)
            row[distances.argmin()] = 1
            row[4] = 0.5
            row[8:32] = np.random.default_rng(int(pixels.sum())).normal(0, 0.03, 24)
        return unit(rows)

    def encode_texts(self, texts):
        rows = np.zeros((len(texts), DIMENSION))
        for row, text in zip(rows, texts, strict=True):
            words = text.lower().strip(".").split()
            row[:4] = [0.15 * (colour in words) for colour in COLOURS]
            row[4] = 0.15 if "texture" in words else 0.0  # the best a general subject can do
            row[32:] = unit(np.random.default_rng(zlib.crc32(ascii(text).encode())).normal(size=32))
        return unit(rows)
