"""Search with the owner's keywords: free tags, absent subjects, exclusions and examples.

Usage: python benchmarks/ranking.py [tags] [absent] [exclusions] [examples]
"""

import sys
from contextlib import contextmanager

import numpy as np
from photo_sets import collection, keywords, photos_by_keyword, ranked, whole_and_rest

from pictopic.evaluate.ranking import average_precision

COREL = keywords("corel5k", "train", "test")
TRUTH = photos_by_keyword(COREL)
# Neither list was used for tuning. The subjects are model-labelled as absent from Corel5K.
ABSENT = (
    "cash register, frog, accordion, vending machine, cricket match, hot dog, ostrich, laundromat,"
    " fencing, typewriter, cupcake, ferris wheel, chimpanzee, dartboard, excavator, contact lens,"
    " roller coaster, snowman, pineapple, billiards"
)
NONSENSE = "asdfghjk qwzxcv blorptang xkcdqq zzzzzz flimbwort jjkkll vrangolit mnbvcx oiuytre"


@contextmanager
def partly_keyworded():
    """Corel5K with true keywords on every third photo, and a preset on all."""
    table = {
        file: ["Archive", *(COREL[file] if number % 3 == 0 else [])]
        for number, file in enumerate(sorted(COREL))
    }
    with collection("corel5k", table) as photos:
        photos.learn()
        yield photos


def tags():
    truth = photos_by_keyword(keywords("mirflickr", "truth"))
    for label, table in ("with its tags", keywords("mirflickr", "tags")), ("without", None):
        with collection("mirflickr", table) as photos:
            photos.learn()
            scores = [average_precision(ranked(photos, q, cut_off=False), truth[q]) for q in truth]
        print(f"MIRFLICKR {label}, mAP:", whole_and_rest(scores))


def absent():
    with partly_keyworded() as photos:
        for label, queries in ("Absent", ABSENT.split(", ")), ("Nonsense", NONSENSE.split()):
            many = [query for query in queries if len(photos.search(query)) > 3]
            print(f"{label}: {len(many)} of {len(queries)} have more than three hits", *many)
        kept = []
        for keyword, relevant in TRUTH.items():
            top = relevant.intersection(ranked(photos, keyword, limit=20, cut_off=False))
            kept += np.isin(list(top), ranked(photos, keyword)).tolist()
    print(f"True photos kept of the top 20: {np.mean(kept):.1%}")


def often_together():
    """Pairs of keywords, outside the development part, that share some of their photos."""
    names = list(TRUTH)
    return [
        (first, second)
        for first in names
        for second in names[len(names) // 3 :]
        if 10 <= len(TRUTH[first] & TRUTH[second]) <= len(TRUTH[first]) / 2
        and len(TRUTH[first]) >= 40
    ]


def share(files, among):
    return np.mean([file in among for file in files]) if files else 0


def exclusions():
    rows = []
    with partly_keyworded() as photos:
        for wanted, unwanted in often_together()[::3]:
            before = TRUTH[wanted].intersection(ranked(photos, wanted))
            after = ranked(photos, f"{wanted} -{unwanted}")
            rows.append(
                [
                    share(after[:20], TRUTH[unwanted]),
                    share(before & TRUTH[unwanted], set(after)),
                    share(before - TRUTH[unwanted], set(after)),
                ]
            )
    top, left, kept = np.mean(rows, axis=0)
    print(
        f"{len(rows)} exclusions: {top:.0%} of the top 20 show the unwanted thing; {left:.0%} of"
        f" the hits with it are left, and {kept:.0%} of those without"
    )


def examples():
    both, alone, steered = [], [], []
    with partly_keyworded() as photos:
        for subject, detail in often_together():
            files = sorted(TRUTH[subject] - TRUTH[detail])
            like, unlike = (int(photos.ids(f"/{file}")[0]) for file in (files[0], files[-1]))
            on_subject = share(ranked(photos, "", like=like, limit=20), TRUTH[subject])
            if on_subject < 0.8 or len(TRUTH[subject]) > 300:
                continue  # the example is mainly of something else
            alone.append(on_subject)
            found = ranked(photos, "", like=like, unlike=unlike, limit=20)
            steered.append(share(found, TRUTH[subject]))
            found = ranked(photos, detail, like=like, limit=10)
            both.append(share(found, TRUTH[subject] & TRUTH[detail]))
    print(f"{len(both)} examples with a word: {np.mean(both):.0%} of the top 10 show both")
    print(
        f"Like a photo: {np.mean(alone):.0%} of the top 20 show its subject, and"
        f" {np.mean(steered):.0%} when less like another with it"
    )


if __name__ == "__main__":
    print("In brackets: without the development keywords.")
    for job in sys.argv[1:] or ["tags", "absent", "exclusions", "examples"]:
        globals()[job]()
