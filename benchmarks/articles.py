"""Photos for articles, on Corel5K with no keywords: `articles.py report|development`."""

import json
import lzma
import os
import sys
import tomllib
from functools import cache
from pathlib import Path

import numpy as np
from photo_sets import CACHE, DATA, collection, keywords, photos_by_keyword

from pictopic import Collection

FIRST = 20
CHARACTERS = 6000
# Each Wikipedia article, with the keywords of the photos that show its subject.
REPORTED = {
    "Antelope": "antelope", "Beach": "beach", "Boat": "boats", "Cactus": "cactus",
    "Desert": "desert", "Elephant": "elephant", "Horse": "horses", "Mosque": "mosque",
    "Ship": "ships", "Tiger": "tiger", "Whale": "whales", "Zebra": "zebra",
}  # fmt: skip
DEVELOPMENT = {
    "Aircraft": "plane/jet", "Albatross": "albatross", "Automobile": "cars", "Bear": "bear",
    "Bird": "birds", "Bridge": "bridge", "Cattle": "cow/bulls", "Domestic_goat": "goat",
    "Flower": "flowers", "Formula_One": "formula", "Fox": "fox", "Garden": "garden",
    "Giraffe": "giraffe", "Lion": "lion", "Pyramid": "pyramid", "Sculpture": "sculpture/statue",
    "Snow": "snow", "Train": "train", "Windsor_Castle": "castle",
}  # fmt: skip
NOT_PICTURED = "Algebra Chess Computer_programming Democracy Guitar Law Philosophy"
PIECES = tomllib.loads(Path(__file__).with_name("article_pieces.toml").read_text("utf-8"))


def wikipedia() -> dict[str, str]:
    path = CACHE / "article-openings.json"
    if not path.exists():
        with lzma.open(DATA / "corpora" / "wikipedia-schools.jsonl.xz") as lines:
            openings = {row["id"]: row["text"][:CHARACTERS] for row in map(json.loads, lines)}
        path.write_text(json.dumps(openings))
    return json.loads(path.read_text())


@cache
def showing(subject: str) -> set[str]:
    truth = photos_by_keyword(keywords("corel5k", "train", "test"))
    return set().union(*(truth[keyword] for keyword in subject.split("/")))


def proposed(photos: Collection, text: str, limit: int | None = FIRST) -> list[str]:
    return [os.path.basename(each.path) for each in photos.match(text, limit)]


def on_subject(photos: Collection, subjects: dict[str, str]) -> None:
    texts, shares, leads = wikipedia(), {}, 0
    for title, subject in subjects.items():
        found, true = proposed(photos, texts[title]), showing(subject)
        shares[title] = len(true.intersection(found)) / min(FIRST, len(true))
        leads += bool(true.intersection(found[:1]))
    print(", ".join(f"{title} {share:.2f}" for title, share in shares.items()))
    print(f"On subject: {np.mean([*shares.values()]):.3f}; lead pictures: {leads} of {len(shares)}")


def pieces(photos: Collection, development: bool) -> None:
    for name, piece in PIECES.items():
        if piece.get("development", False) == development:
            found = proposed(photos, piece["text"], None)
            counts = {
                subject: len(showing(subject).intersection(found[:FIRST]))
                for subject in piece.get("subjects", [])
            }
            if never := "/".join(piece.get("never", [])):
                counts["unwanted"] = len(showing(never).intersection(found))
            print(f"{name}: {len(found)} photos", counts)


def main(development: bool) -> None:
    with collection("corel5k") as photos:
        on_subject(photos, DEVELOPMENT if development else REPORTED)
        pieces(photos, development)
        if development:
            texts = wikipedia()
            print({each: len(proposed(photos, texts[each], None)) for each in NOT_PICTURED.split()})


if __name__ == "__main__":
    main({"report": False, "development": True}[sys.argv[1]])
