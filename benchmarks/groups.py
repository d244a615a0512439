"""How true labels are, and where regions land: `groups.py labels|development|regions`."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from label_truth import is_judged, share
from photo_sets import DATA, collection, encoder, keywords, photo_vectors, photos_by_keyword
from PIL import Image

from pictopic import Collection
from pictopic.collection.groups.scenes import OTHER
from pictopic.collection.ingest.embedding import embed_file
from pictopic.media.features.regions import LEVELS

REPORTED = (
    "field flowers forest fox garden grass horses house ice mountain ocean people plane rocks ruins"
    " sand sky snow statue street sunset temple tiger train tree valley village wall water window"
)
DEVELOPMENT = (
    "arch beach bear birds boats bridge buildings cars castle cat church city clouds coast coral"
    " coyote deer desert door elk"
)
HITS = 300
SUBJECTS = "bear birds boats bridge cars flowers horses plane tiger train"
COLLAGES = 4  # of each subject


def judge(photos: Collection, queries: str, has_keywords: bool) -> None:
    """Prints how true the labels are. With PICTOPIC_SHOW=1, it also prints each."""
    names = {photo.id: Path(photo.path).name for photo in photos.photos()}
    searches = [
        [(group.label, [hit.id for hit in group.hits]) for group in photos.group(hits, query)]
        for query in queries.split()
        if (hits := photos.search(query, limit=HITS))
    ]
    scenes = photos.scenes()
    for title, sets in ("queries", searches), ("scenes", [[(s.label, s.ids) for s in scenes]]):
        shares, held, judged = [], [], []
        for groups in sets:
            labelled = [(label, ids) for label, ids in groups if label != OTHER]
            true = [
                share(label, [names[i] for i in ids], not has_keywords) for label, ids in labelled
            ]
            shares += true
            judged += [is_judged(label, not has_keywords) for label, _ in labelled]
            held.append(sum(len(ids) for _, ids in labelled) / sum(len(ids) for _, ids in groups))
            if os.environ.get("PICTOPIC_SHOW"):
                each = zip(labelled, true, strict=True)
                print(
                    f"    {held[-1]:.0%}",
                    " | ".join(f"{g[0]} {len(g[1])} {t:.0%}" for g, t in each),
                )
        is_true = np.array(shares) >= 0.5
        print(
            f"  {title}: {is_true.mean():.1%} of {len(shares)} labels are true"
            f" ({is_true[judged].mean():.1%} of those that the truth can express),"
            f" and their groups hold {np.mean(held):.1%}"
        )
    covers = [
        share(scene.label, [names[cover]], not has_keywords)
        for scene in scenes
        if scene.label != OTHER
        for cover in scene.covers
    ]
    print(f"  covers that show their label: {np.mean(covers):.1%}")


def labels(queries: str) -> None:
    for table in "train", "sparse", "noisy", None:
        print(table or "no keywords")
        with collection("corel5k", keywords("corel5k", table) if table else None) as photos:
            photos.learn()
            judge(photos, queries, bool(table))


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
    if sys.argv[1] == "regions":
        regions()
    else:
        labels({"labels": REPORTED, "development": DEVELOPMENT}[sys.argv[1]])
