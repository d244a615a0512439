"""Suggestions from a vocabulary that has no examples.

Usage: vocabulary.py [corel] [decisions] [birds] [everyday] [reading]
`everyday` writes contact sheets to the current folder, to be judged by eye.
"""

import os
import sys
import time
from collections import Counter
from heapq import nlargest
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from photo_sets import DATA, collection, keywords, photo_vectors, photos_by_keyword
from PIL import Image, ImageDraw, ImageOps

from pictopic import Collection
from pictopic.collection import Ruling

TRUTH = keywords("corel5k", "train", "test")
TEST = keywords("corel5k", "test").keys()
BIRDS = DATA / "vocabularies" / "ioc-birds-lightroom.txt"
SHEET, CELL = (5, 4), (290, 220)


def add_corel_words(photos: Collection) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "words.txt")
        path.write_text("\n".join(photos_by_keyword(TRUTH)), "utf-8")
        photos.index(vocabulary=path)


def offers(photos: Collection, **options: object) -> dict[str, dict[str, float]]:
    return {
        os.path.basename(offer.path): {each.keyword: each.probability for each in offer.suggestions}
        for offer in photos.suggest(**options)
    }


def corel() -> None:
    with collection("corel5k") as photos:
        add_corel_words(photos)
        offered = offers(photos)
    for part, files in ("all", offered), ("test split", TEST):
        cells = [(p, name in TRUTH[file]) for file in files for name, p in offered[file].items()]
        chances, right = np.array(cells).T
        sure = right[chances >= 0.8]
        print(
            f"Corel5K, {part}: {right.sum() / len(files):.3f} true keywords a photo at precision"
            f" {right.mean():.3f}; {len(sure) / len(files):.3f} at 0.8, {sure.mean():.1%} right"
        )


def decisions() -> None:
    """Each round judges the best suggestions of each keyword, outside the test split."""
    with collection("corel5k") as photos:
        add_corel_words(photos)
        for done, batch in (0, 3), (3, 7), (10, 20), (30, 0):
            offered, rulings = offers(photos, top=30), []
            right = [n in TRUTH[f] for f in TEST for n, p in offered[f].items() if p >= 0.3]
            print(
                f"After {done} decisions a keyword: {sum(right) / len(TEST):.2f} true keywords"
                f" a test photo at precision {np.mean(right):.2f}"
            )
            for name in photos_by_keyword(TRUTH):
                open_files = (f for f in offered if f not in TEST and name in offered[f])
                best = nlargest(batch, ((offered[file][name], file) for file in open_files))
                rulings += [Ruling(f"/{file}", name, name in TRUTH[file]) for _, file in best]
            photos.decide(rulings)


def birds() -> None:
    with collection("corel5k") as photos:
        photos.index(vocabulary=BIRDS)
        offered = offers(photos)
    counts = Counter(("birds" in TRUTH[file], bool(some)) for file, some in offered.items())
    for has_bird in True, False:
        total = counts[has_bird, True] + counts[has_bird, False]
        print(f"Keyword 'birds' {has_bird}: {counts[has_bird, True]} of {total} photos get a bird")
    others = [file for file, some in offered.items() if some and "birds" not in TRUTH[file]]
    write_sheets("birds", [("corel5k", file, offered[file]) for file in others])


def everyday() -> None:
    """Photos drawn at random. With this seed, none is among those that served for tuning."""
    rng, drawn = np.random.default_rng(468), []
    for photo_set, count in ("corel5k", 40), ("nuswide", 40), ("flickr8k", 20):
        with collection(photo_set) as photos:
            offered = offers(photos)
        print(f"{photo_set}: {np.mean(list(map(len, offered.values()))):.2f} keywords a photo")
        files = rng.choice(photo_vectors(photo_set)[0], count, replace=False).tolist()
        drawn += [(photo_set, file, offered[file]) for file in files]
    write_sheets("everyday", drawn)


def reading() -> None:
    """Without the benchmarks' cache of texts."""
    with TemporaryDirectory() as folder, Collection.open(folder) as photos:
        start = time.perf_counter()
        photos.index(vocabulary=BIRDS)
        print(f"Reading the birds: {time.perf_counter() - start:.0f} s")


def write_sheets(name: str, photos: list[tuple[str, str, dict[str, float]]]) -> None:
    size = SHEET[0] * SHEET[1]
    for start in range(0, len(photos), size):
        sheet = Image.new("RGB", (SHEET[0] * CELL[0], SHEET[1] * CELL[1]), "white")
        for place, (photo_set, file, offered) in enumerate(photos[start : start + size]):
            corner = place % SHEET[0] * CELL[0], place // SHEET[0] * CELL[1]
            with Image.open(DATA / photo_set / "images" / file) as image:
                sheet.paste(ImageOps.contain(image, (CELL[0] - 4, CELL[1] - 4)), corner)
            label = str(start + place)
            ImageDraw.Draw(sheet).text(
                corner, label, "yellow", font_size=20, stroke_width=2, stroke_fill="black"
            )
            print(label, "; ".join(keyword.rpartition("|")[2] for keyword in offered))
        sheet.save(f"{name}-{start:03}.png")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (corel, decisions, birds, everyday, reading)}
    for name in sys.argv[1:] or parts:
        parts[name]()
