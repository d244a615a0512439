"""What learning gains: search, audit and suggestions, by the protocols of the data sets.

Usage: python benchmarks/learning.py [search] [paper] [parts] [audit] [suggest] [sampled]
"""

import os
import sys
from contextlib import contextmanager
from functools import partialmethod
from pathlib import Path
from unittest.mock import patch

import numpy as np
from photo_sets import collection, keywords, photos_by_keyword, ranked, whole_and_rest

from pictopic.collection.state import fitting, sampling
from pictopic.evaluate.annotation import f1_at, keyword_map
from pictopic.evaluate.plots import calibration_plot
from pictopic.evaluate.ranking import average_precision
from pictopic.relevance.model import RelevanceModel

COREL_TRUTH = keywords("corel5k", "train", "test")
CASES = ("noisy", "private", "spam", "swapped", "sparse", "true", "nuswide")


def case(name):
    """The photo set, the keywords to index, and each query's true photos."""
    if name == "nuswide":
        return name, keywords(name, "tags"), photos_by_keyword(keywords(name, "truth"), at_least=5)
    truth = photos_by_keyword(COREL_TRUTH)
    if name != "private":
        return "corel5k", COREL_TRUTH if name == "true" else keywords("corel5k", name), truth
    codes = {keyword: f"zq{number * 7919 % 1000:03d}x" for number, keyword in enumerate(truth)}
    coded = {file: [codes[k] for k in tags] for file, tags in keywords("corel5k", "noisy").items()}
    return "corel5k", coded, {codes[keyword]: photos for keyword, photos in truth.items()}


def mean_precision(photos, truth, method):
    rankings = {query: ranked(photos, query, cut_off=False, method=method) for query in truth}
    return whole_and_rest([average_precision(rankings[query], truth[query]) for query in truth])


def compare(names, methods):
    for name in names:
        photo_set, table, truth = case(name)
        with collection(photo_set, table) as photos:
            scores = (f"{method} {mean_precision(photos, truth, method)}" for method in methods)
            print(f"{name}:", ", ".join(scores), flush=True)


def search():
    compare(CASES, ["unlearned", "default"])


def paper():
    compare(["noisy", "spam", "swapped"], ["lsi", "lowrank", "c2mr", "rc2mr", "rc2mr+svm"])


def parts():
    for part in "ridge", "neighbours", "text", "context", "trust":
        print("without", part)
        with patch.object(
            RelevanceModel, "__init__", partialmethod(RelevanceModel.__init__, [part])
        ):
            compare(["noisy", "swapped", "sparse"], ["default"])


@contextmanager
def as_if_very_large():
    """The model is fitted on a quarter of these few photos, which are then judged in blocks."""
    with (
        patch.multiple(fitting, _AT_ONCE_PHOTOS=0, _BLOCK_PHOTOS=800, _MARGIN=20),
        patch.multiple(sampling, _BY_CHANCE=600, _FOR_KEYWORDS=600),
    ):
        yield


def sampled():
    with as_if_very_large():
        compare(["noisy", "private"], ["default"])
        audit()


def cells(table):
    return {(file, keyword) for file, carried in table.items() for keyword in carried}


def audit():
    noisy, truth = keywords("corel5k", "noisy"), photos_by_keyword(COREL_TRUTH)
    rest = set(list(truth)[len(truth) // 3 :])
    errors = {
        "wrong": cells(noisy) - cells(COREL_TRUTH),
        "missing": cells(COREL_TRUTH) - cells(noisy),
    }
    with collection("corel5k", noisy) as photos:
        findings = photos.audit(at_least=0)
    for problem, actual in errors.items():
        found = {
            (os.path.basename(f.path), f.keyword): f.probability
            for f in findings
            if f.problem == problem
        }
        others = average_precision(
            [c for c in found if c[1] in rest], {c for c in actual if c[1] in rest}
        )
        likely = [cell for cell in found if found[cell] >= 0.5]
        print(
            f"{problem}: {average_precision(found, actual):.3f} ({others:.3f}); of those listed by"
            f" default, {np.mean([found[cell] for cell in likely]):.0%} are expected to be right"
            f" and {np.mean([cell in actual for cell in likely]):.0%} are"
        )


def suggested(photos, files, names, top):
    given = {
        os.path.basename(offer.path): {each.keyword: each.probability for each in offer.suggestions}
        for offer in photos.suggest([f"/{file}" for file in files], top=top)
    }
    return np.array([[given[file].get(name, 0) for name in names] for file in files])


def suggest():
    test, names = keywords("corel5k", "test"), list(photos_by_keyword(COREL_TRUTH))
    truth = np.array([[name in carried for name in names] for carried in test.values()])
    with collection("corel5k", keywords("corel5k", "train")) as photos:
        five, scores = (suggested(photos, list(test), names, top) for top in (5, len(names)))
    sure = scores >= 0.8
    print(f"F1 {f1_at(five, truth):.3f}, of the five likeliest {f1_at(scores, truth):.3f}")
    print(f"mAP {keyword_map(scores, truth):.3f}")
    print(f"At 0.8 or more: {truth[sure].mean():.0%} right, {sure.sum(axis=1).mean():.2f} a photo")
    bins = [(scores > low) & (scores <= low + 0.1) for low in np.arange(10) / 10]
    plot = calibration_plot([(scores[b].mean(), truth[b].mean(), int(b.sum())) for b in bins])
    (Path(__file__).parents[1] / "docs" / "calibration.svg").write_text(plot + "\n")


if __name__ == "__main__":
    print("In brackets: without the development keywords.")
    for job in sys.argv[1:] or ["search", "paper", "parts", "audit", "suggest"]:
        globals()[job]()
