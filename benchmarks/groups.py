"""Labels to read, and how often a region lands on its subject: `groups.py labels|regions`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from photo_sets import DATA, collection, encoder, keywords, photo_vectors, photos_by_keyword
from PIL import Image

from pictopic import Collection
from pictopic.collection.ingest.embedding import embed_file
from pictopic.media.features.regions import LEVELS

QUERIES = "bear beach birds boats bridge buildings cars cat church flowers"
SUBJECTS = "bear birds boats bridge cars flowers horses plane tiger train"
COLLAGES = 4  # of each subject


def labels() -> None:
    for title, table in ("With keywords", keywords("corel5k", "train")), ("Without", None):
        print(title)
        with collection("corel5k", table) as photos:
            photos.learn()
            for query in QUERIES.split():
                groups = photos.group(photos.search(query, limit=300), query)
                print(f"  {query}:", " | ".join(group.label for group in groups))
            print("  scenes:", " | ".join(scene.label for scene in photos.scenes()))


def collage(files: list[str], path: Path) -> Path:
    sheet = Image.new("RGB", (448, 448))
    for place, file in enumerate(files):
        tile = Image.open(DATA / "corel5k" / "images" / file).resize((224, 224))
        sheet.paste(tile, (224 * (place % 2), 224 * (place // 2)))
    sheet.save(path)
    return path


def regions() -> None:
    """One quarter of each collage is a test photo of the subject. A random box would score 25%."""
    rng = np.random.default_rng(0)
    train, test = keywords("corel5k", "train"), keywords("corel5k", "test")
    showing = photos_by_keyword(test)
    files, vectors = photo_vectors("corel5k")
    with TemporaryDirectory() as folder, Collection.open(folder, model=encoder()) as photos:
        cases = []
        for subject in SUBJECTS.split():
            for file in rng.choice(sorted(showing[subject]), COLLAGES, replace=False):
                tiles = rng.choice(sorted(test.keys() - showing[subject]), 4).tolist()
                tiles[quarter := len(cases) % 4] = file
                cases.append((subject, quarter, collage(tiles, Path(folder, f"{len(cases)}.png"))))
        private = {subject: f"xq{number}" for number, subject in enumerate(SUBJECTS.split())}
        photos.add_vectors(
            [path for *_, path in cases] + [f"/{file}" for file in files],
            np.vstack([[embed_file(encoder(), path) for *_, path in cases], vectors]),
            [[subject, private[subject]] for subject, *_ in cases]
            + [[private[k] for k in train.get(file, []) if k in private] for file in files],
        )
        photos.learn()
        for title, word in ("Known words", str), ("Private words", private.get):
            hits = 0
            for photo, (subject, quarter, _) in enumerate(cases, 1):
                box, truth = photos.region(photo, word(subject)), LEVELS[1][quarter]
                across, down = (box.left + box.right) / 2, (box.top + box.bottom) / 2
                hits += truth.left < across < truth.right and truth.top < down < truth.bottom
            print(f"{title}: the box's centre is in the right quarter for {hits} of {len(cases)}")


if __name__ == "__main__":
    {"labels": labels, "regions": regions}[sys.argv[1]]()
