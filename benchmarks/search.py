"""Search quality before any learning: keywords, captions, and where results end."""

import json

import numpy as np
from photo_sets import DATA, collection, keywords, photos_by_keyword, ranked, whole_and_rest

from pictopic.evaluate.ranking import average_precision

# Subjects that Corel5K has no keyword for (model-labelled as absent).
ABSENT_FOR_TUNING = (
    "laptop, microscope, astronaut, basketball, sushi, kangaroo, panda, submarine, guitar, x-ray,"
    " dentist, chess, toaster, skateboard, wedding cake, robot, bowling, hamburger, washing "
    "machine, violin, gorilla, jellyfish, ice hockey, circuit board, birthday party, escalator, "
    "forklift, toothbrush, boxing, spreadsheet, dinosaur, bathtub, headphones, pizza, surgery, "
    "karate, sewing machine, tornado, lego, refrigerator, smartphone, keyboard, printer, "
    "saxophone, drum kit, tennis, golf, baseball, rugby, snowboard, wheelchair, ambulance, fire "
    "engine, subway, rocket, satellite, volcano eruption, wind turbine, solar panel, oil rig, "
    "casino, gym, laboratory, classroom, bedroom, kitchen, toilet, sofa, ice cream, coffee, "
    "spaghetti, chocolate, cocktail, hamster, koala, raccoon, octopus, scorpion, peacock, "
    "flamingo, bat, teddy bear, balloon, fireworks, santa claus, tattoo, lipstick, wristwatch, "
    "banknote, passport, qr code, video game, anime, drone, chainsaw, hammer, scissors, syringe, "
    "ballet, yoga"
)
ABSENT = (
    "computer mouse, trombone, volleyball, traffic light, bulldozer, pancakes, hedgehog, library,"
    " pharmacy, crossword, barber, microwave, penguin, motorcycle, mri scan, stethoscope, "
    "popcorn, trampoline, elevator, sunglasses"
)


def keyword_search(truth: dict[str, set[str]]) -> None:
    with collection("corel5k", keywords("corel5k", "noisy")) as photos:
        scores = [
            average_precision(ranked(photos, keyword, cut_off=False), relevant)
            for keyword, relevant in truth.items()
        ]
    print("Corel5K noisy, mAP:", whole_and_rest(scores))


def cut_off(truth: dict[str, set[str]]) -> None:
    with collection("corel5k") as photos:
        for label, subjects in ("tuning", ABSENT_FOR_TUNING), ("held-out", ABSENT):
            hits = [len(photos.search(subject)) for subject in subjects.split(", ")]
            print(f"Absent subjects, {label}: {np.mean(hits):.2f} hits, median {np.median(hits)}")
        counts = []
        for keyword, relevant in truth.items():
            top = relevant.intersection(ranked(photos, keyword, limit=20, cut_off=False))
            counts.append((len(top.intersection(ranked(photos, keyword))), len(top)))
    whole, rest = np.sum(counts, axis=0), np.sum(counts[len(counts) // 3 :], axis=0)
    print(f"True photos kept of the top 20: {whole[0] / whole[1]:.1%} ({rest[0] / rest[1]:.1%})")


def caption_search() -> None:
    lines = (DATA / "flickr8k" / "queries.jsonl").read_text("utf-8").splitlines()
    with collection("flickr8k") as photos:
        found = [
            ranked(photos, row["query"], limit=1) == [row["file"]] for row in map(json.loads, lines)
        ]
    print(f"Flickr8k R@1: {np.mean(found):.3f}")


if __name__ == "__main__":
    print("In brackets: without the development keywords.")
    corel_truth = photos_by_keyword(keywords("corel5k", "train", "test"))
    keyword_search(corel_truth)
    cut_off(corel_truth)
    caption_search()
