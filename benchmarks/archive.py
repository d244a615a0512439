"""Suggestions and the audit on working archives, and on sets with one label a photo.

Usage: python benchmarks/archive.py ARCHIVE [files] [variants] [housekeeping] [labels] [flickr]

ARCHIVE is a folder that the evaluation data's `archive.py` wrote. `files` indexes it, into
$PICTOPIC_INDEX if that is set; the other parts use cached vectors, and so have no positions.
"""

import json
import os
import random
import sys
from collections import Counter, defaultdict
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import archives
import numpy as np
from photo_sets import RememberingEncoder, collection, keywords, photo_vectors

from pictopic import Collection
from pictopic.evaluate.ranking import average_precision

SURE = 0.8
BINS = [0.1, 0.3, 0.5, 0.7, 0.9, 1.0]
BARE_CLIENTS = {"meridian books", "larkspur press"}
CLASSES = """bear horses tiger fox deer jet cars train boats birds flowers coral bridge temple
    swimmers beach statue zebra ruins street"""
NAMES = {"anna berg", "tom fox", "rose hill"}


@contextmanager
def indexed(photos):
    files, vectors = photo_vectors("corel5k")
    rows = {file: row for row, file in enumerate(files)}
    with TemporaryDirectory() as folder, Collection.open(folder, model=RememberingEncoder()) as new:
        new.add_vectors(
            [f"/{photo['path']}" for photo in photos],
            vectors[[rows[photo["source"]] for photo in photos]],
            [photo["typed"] for photo in photos],
            [photo.get("taken") for photo in photos],
        )
        yield new


def suggested(index, root="/", **options):
    """The probability of each path and name. A name under `People` keeps its heading."""
    return {
        (os.path.relpath(offer.path, root), name_of(each.levels)): each.probability
        for offer in index.suggest(**options)
        for each in offer.suggestions
    }


def name_of(levels):
    return "|".join(levels if levels[0].lower() == "people" else levels[-1:]).lower()


def calibration(chances, true):
    """The widest gap between probability and share right, in bins of at least 100."""
    stated, right = np.array([(p, cell in true) for cell, p in chances.items()]).reshape(-1, 2).T
    bins = [(stated > low) & (stated <= high) for low, high in pairwise(BINS)]
    gaps = [stated[each].mean() - right[each].mean() for each in bins if each.sum() >= 100]
    return f"calibration {max(gaps, key=abs, default=np.nan):+.2f}"


def summary(chances, true):
    sure = [cell in true for cell, chance in chances.items() if chance >= SURE]
    return (
        f"{len(sure)} sure, {sum(sure) / max(len(sure), 1):.1%} right, {calibration(chances, true)}"
    )


def cells(photos, field):
    return {(photo["path"], name.lower()) for photo in photos for name in photo[field]}


def among(chances, names):
    return {cell: chance for cell, chance in chances.items() if cell[1] in names}


def report(index, photos, root="/"):
    chances = suggested(index, root, at_least=BINS[0])
    for field in "subjects", "occasions":
        true = cells(photos, field)
        print(f"  {field}: {summary(among(chances, {name for _, name in true}), true)}")
    print(f"  bare clients: {summary(among(chances, BARE_CLIENTS), true)}")
    names = sum(name in NAMES or name.startswith("people|") for _, name in chances)
    wrong = sum(finding.problem == "wrong" for finding in index.audit())
    kinds = dict(Counter(each.kind for each in index.list_keywords()))
    print(f"  {names} names suggested; {wrong} right keywords called wrong; {kinds}", flush=True)


def files(folder):
    with (
        TemporaryDirectory() as new,
        Collection.open(os.environ.get("PICTOPIC_INDEX", new)) as index,
    ):
        index.index(folder / "photos")
        print("files")
        report(index, archives.read(folder, versions=True), folder / "photos")


def variants(folder):
    for variant in archives.VARIANTS:
        photos = variant(archives.read(folder))
        with indexed(photos) as index:
            print(variant.__name__)
            report(index, photos)
            if variant in (archives.portfolio, archives.travels):
                rank_the_rest(index, photos)


def rank_the_rest(index, photos):
    """Each keyword's ranking of the bare photos, against a vote of the nearest in time."""
    given, rest = ([p for p in photos if p["tagged"] == side] for side in (True, False))
    chances = suggested(index, top=1000)
    hours = [
        np.array([p["taken"] for p in some], "M8[s]").astype(float) / 3600 for some in (rest, given)
    ]
    nearness = (1 + np.abs(np.subtract.outer(*hours))) ** -1.5
    nearness /= nearness.sum(axis=1, keepdims=True)
    typed = Counter(name for photo in given for name in photo["typed"])
    paths = np.array([photo["path"] for photo in rest])
    for field in "subjects", "occasions":
        true, scores = defaultdict(set), []
        for path, name in cells(rest, field):
            true[name].add(path)
        for name in (name for name in true if len(true[name]) > 2 and typed[name] > 1):
            own = np.array([chances.get((path, name), 0) for path in paths])
            vote = nearness @ [name in photo["typed"] for photo in given]
            scores += [[average_precision(paths[np.argsort(-s)], true[name]) for s in (own, vote)]]
        print("  mAP of {}: {:.3f}; by time alone {:.3f}".format(field, *np.mean(scores, axis=0)))


def housekeeping(folder):
    photos = archives.read(folder)
    dice, middle = random.Random(0), sorted(photo["taken"] for photo in photos)[len(photos) // 2]

    def with_preset(has_it):
        own = [[k for k in photo["typed"] if k != archives.PRESET] for photo in photos]
        return [
            photo | {"typed": typed + [archives.PRESET] * has_it(photo)}
            for photo, typed in zip(photos, own, strict=True)
        ]

    def sure(index):
        return {cell for cell in suggested(index, at_least=SURE) if cell[1] != "sky"}

    def compare(change, index):
        print(f"{change}: {len(before & sure(index)) / len(before):.1%} kept", flush=True)

    with indexed(with_preset(lambda photo: False)) as index:
        before = sure(index)
        index.decide_suggestions(accept=True, above=0.5, keyword="sky")
        compare("accepting one keyword", index)
        index.undo()
        index.remove_keyword("to print", "/")
        compare("a bulk removal", index)
    for change, has_it in {
        "a preset on all": lambda photo: True,
        "on a random half": lambda photo: dice.random() < 0.5,
        "on the later half": lambda photo: photo["taken"] > middle,
    }.items():
        with indexed(with_preset(has_it)) as index:
            compare(change, index)


def labels(folder):
    """Corel5K's photos that show just one of twenty subjects."""
    classes = CLASSES.split()
    truth = keywords("corel5k", "train", "test")
    true = {f: own[0] for f in truth if len(own := [k for k in truth[f] if k in classes]) == 1}
    seed = json.loads((folder / "truth.jsonl").read_text("utf-8").partition("\n")[0])["taken"]
    for share in 0, 0.02, 0.1:
        dice = random.Random(seed)
        flipped = set(dice.sample(sorted(true), round(share * len(true))))
        given = true | {
            f: dice.choice([c for c in classes if c != true[f]]) for f in sorted(flipped)
        }
        for in_folders in False, True:
            photos = [
                {"path": f"{label}/" * in_folders + file, "source": file, "typed": [label]}
                for file, label in given.items()
            ]
            with indexed(photos) as index:
                findings = [
                    each for each in index.audit(at_least=BINS[0]) if each.problem == "wrong"
                ]
            chances = {os.path.basename(each.path): each.probability for each in findings}
            found = {file for file, chance in chances.items() if chance >= 0.5}
            print(
                f"{share:.0%} of {len(true)} flipped{', in folders' * in_folders}: {len(found)}"
                f" listed, recall {len(found & flipped) / max(len(flipped), 1):.2f}, precision"
                f" {len(found & flipped) / max(len(found), 1):.2f},",
                calibration(chances, flipped),
                flush=True,
            )


def flickr(_):
    """Suggestions of the owners' tags that are also judged concepts."""
    for name in "nuswide", "mirflickr":
        true = {(file, each) for file, own in keywords(name, "truth").items() for each in own}
        with collection(name, keywords(name, "tags")) as index:
            chances = suggested(index, at_least=BINS[0])
        print(f"{name}: {summary(among(chances, {each for _, each in true}), true)}", flush=True)


if __name__ == "__main__":
    for job in sys.argv[2:] or ["files", "variants", "housekeeping", "labels", "flickr"]:
        globals()[job](Path(sys.argv[1]).resolve())
