"""Pair precision and recall of copies and versions, beside imagehash: `versions.py ARCHIVE`.

ARCHIVE is a folder that shared/archive.py wrote.
"""

import io
import json
import random
import sys
from collections import Counter, defaultdict
from hashlib import sha256
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import imagehash
import numpy as np
from photo_sets import CACHE, DATA, RememberingEncoder, encoder, photo_vectors
from PIL import Image, ImageDraw, ImageEnhance, ImageOps

from pictopic import Collection

HASHES = imagehash.phash, imagehash.dhash, imagehash.average_hash
OF_EACH_EDIT = 16


def crop(image, dice, wide, high):
    width, height = round(image.width * wide), round(image.height * high)
    left, top = dice.randint(0, image.width - width), dice.randint(0, image.height - height)
    return image.crop((left, top, left + width, top + height))


def square(image, dice):
    return crop(image, dice, min(image.size) / image.width, min(image.size) / image.height)


def sepia(image, dice):
    return ImageOps.colorize(image.convert("L"), "#2b1a08", "#fff0d0", "#a07840")


def straightened(image, dice):
    turned = image.rotate(dice.choice([-1, 1]) * dice.uniform(1, 4), Image.Resampling.BICUBIC)
    return turned.crop(tuple(np.multiply(image.size * 2, [0.06, 0.06, 0.94, 0.94])))


def watermarked(image, dice):
    small = image.resize((image.width * 3 // 4, image.height * 3 // 4))
    ImageDraw.Draw(small).text((8, small.height - 20), "(c) Agency", "white")
    return small


def recompressed(image, dice):
    image.save(jpeg := io.BytesIO(), "JPEG", quality=20)
    return Image.open(jpeg)


def next_frame(image, dice):
    """No version: as from a tripod, with a sixth of the width and height moved."""
    image, width, height = image.copy(), image.width // 6, image.height // 6
    left, top = dice.randint(2 * width, 3 * width), dice.randint(2 * height, 3 * height)
    image.paste(image.crop((left, top, left + width, top + height)), (left + width // 2, top + 4))
    return image


EDITS = {
    "a third off each side's length": lambda image, dice: crop(image, dice, 2 / 3, 2 / 3),
    "half off each side's length": lambda image, dice: crop(image, dice, 0.5, 0.5),
    "square": square,
    "cropped, black and white": lambda image, dice: crop(image, dice, 0.8, 0.7).convert("L"),
    "sepia": sepia,
    "brightened": lambda image, dice: ImageEnhance.Brightness(image).enhance(1.5),
    "straightened": straightened,
    "mirrored": lambda image, dice: ImageOps.mirror(image),
    "framed": lambda image, dice: ImageOps.expand(image, 12, "white"),
    "watermarked": watermarked,
    "JPEG quality 20": recompressed,
    "next frame": next_frame,
}


class RememberingImages(RememberingEncoder):
    """Also keeps the vectors of images, starting with those of Corel5K."""

    def __init__(self) -> None:
        super().__init__()
        self._path = CACHE / "versions.npz"
        if self._path.exists():
            self._known = dict(zip(*np.load(self._path).values(), strict=True))
        else:
            files, vectors = photo_vectors("corel5k")
            images = (Image.open(DATA / "corel5k" / "images" / file) for file in files)
            self._known = dict(zip(map(self._key, images), vectors, strict=True))

    @staticmethod
    def _key(image):
        return sha256(image.convert("RGB").tobytes()).hexdigest()

    def encode_images(self, images):
        for image in images:
            if (key := self._key(image)) not in self._known:
                self._known[key] = encoder().encode_images([image])[0]
        return np.array([self._known[self._key(image)] for image in images])

    def save(self) -> None:
        np.savez(self._path, keys=list(self._known), vectors=list(self._known.values()))


def withheld(archive, truth, folder):
    """The same files in one folder, without metadata, under random names."""
    dice, sources = random.Random(0), {}
    folder.mkdir()
    for row in truth:
        file = archive / "photos" / row["path"]
        path = folder / f"{dice.randbytes(8).hex()}{file.suffix}"
        if file.suffix == ".tif":
            Image.fromarray(np.asarray(Image.open(file))).save(path)
        else:
            data = file.read_bytes()
            while data[2:4] == b"\xff\xe1":
                data = data[:2] + data[4 + int.from_bytes(data[4:6]) :]
            path.write_bytes(data)
        sources[str(path)] = row["source"]
    return sources


def add_edits(sources, folder, dice):
    """Each on a photo of its own, so that no third version can bridge the two."""
    files = Counter(sources.values())
    alone = [path for path, source in sources.items() if files[source] == 1]
    pairs = defaultdict(set)
    chosen = dice.sample(alone, OF_EACH_EDIT * len(EDITS))
    for original, name in zip(chosen, list(EDITS) * OF_EACH_EDIT, strict=True):
        path = str(folder / f"{dice.randbytes(8).hex()}.jpg")
        EDITS[name](Image.open(original).convert("RGB"), dice).save(path, quality=85)
        sources[path] = path if name == "next frame" else sources[original]
        pairs[name].add(frozenset((original, path)))
    return pairs


def pairs_in(groups):
    return {frozenset(pair) for group in groups for pair in combinations(group, 2)}


def true_pairs(sources):
    files = defaultdict(list)
    for path, source in sources.items():
        files[source].append(path)
    return pairs_in(files.values())


def f1(found, true):
    return 2 * len(found & true) / (len(found) + len(true))


def best_hash(paths, true):
    """The hash and the distance that suit these very files best."""
    images, trials = [Image.open(path).convert("L") for path in paths], {}
    for hasher in HASHES:
        codes = np.array([int(str(hasher(image)), 16) for image in images], np.uint64)
        distances = np.bitwise_count(codes[:, None] ^ codes)
        for most in range(20):
            near = np.argwhere(np.triu(distances <= most, 1))
            if len(near) > 10 * len(true):
                break
            name = f"{hasher.__name__} <= {most}"
            trials[name] = {frozenset((paths[one], paths[other])) for one, other in near}
    return max(trials.items(), key=lambda trial: f1(trial[1], true))


def report(title, photos, folder, sources, edits=None):
    photos.index(folder)
    true = true_pairs(sources)
    ours = pairs_in(group.paths for group in photos.duplicates() if group.kind != "burst")
    print(f"{title}: {len(sources):,} files, {len(true):,} pairs")
    for name, found in ("pictopic", ours), best_hash(list(sources), true):
        right = len(found & true)
        print(f"  {name}: precision {right / len(found):.3f}, recall {right / len(true):.3f}")
        for edit, pairs in (edits or {}).items():
            print(f"    {edit}: {len(pairs & found)} of {len(pairs)} joined")
    print(
        "  wrongly joined:", *sorted({"+".join(sorted(map(sources.get, p))) for p in ours - true})
    )


def main(archive: Path) -> None:
    text = (archive / "truth.jsonl").read_text("utf8")
    truth, model = [json.loads(line) for line in text.splitlines()], RememberingImages()
    with TemporaryDirectory() as scratch:
        with Collection.open(Path(scratch, "whole"), model=model) as photos:
            sources = {str(archive / "photos" / row["path"]): row["source"] for row in truth}
            report("As it is", photos, archive / "photos", sources)
            monochrome = photos.photos(np.flatnonzero(photos._snapshots.current().monochrome))
            grey = Counter(photo.path.endswith("-BW.jpg") for photo in monochrome)
            total = sum(row["version"] == "-BW.jpg" for row in truth)
            print(f"  monochrome: {grey[True]} of {total} grey files, and {grey[False]} others")
        with Collection.open(Path(scratch, "bare"), model=model) as photos:
            sources = withheld(archive, truth, folder := Path(scratch, "photos").resolve())
            report("Times and names withheld", photos, folder, sources)
            edits = add_edits(sources, folder, random.Random(text))
            report("And with harder edits", photos, folder, sources, edits)
    model.save()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
