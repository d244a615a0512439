"""Matching pages with ads: python benchmarks/matching.py quality | cut-off | speed.

`speed` needs the `bench` extra.
"""

import sys
import timeit
from collections.abc import Callable

import numpy as np
from photo_sets import CACHE
from text_sets import (
    RememberingEncoder,
    records,
    universal_corpus,
    universal_topics,
    untuned_part,
)
from threadpoolctl import threadpool_limits

from pictopic.corpus import Document
from pictopic.encoders.sentences import ENGLISH_MODEL, BertEncoder
from pictopic.evaluate.matching import eleven_point_precision
from pictopic.snippets import Inventory
from pictopic.snippets.inventory import INVENTORY_FILE
from pictopic.text import passages

SETS = ("cisi", "news")
MANY_ADS = 100_000


def document(record: dict) -> Document:
    return Document(record["id"], record.get("title", ""), record["text"])


def judged_pages(name: str) -> list[tuple[str, set[str]]]:
    ads = records(f"matching/{name}-items")
    return [
        (
            document(page).content,
            set(page.get("relevant") or (ad["id"] for ad in ads if ad["class"] == page["class"])),
        )
        for page in records(f"matching/{name}-pages")
    ]


def inventory(name: str, **options) -> Inventory:
    ads = map(document, records(f"matching/{name}-items"))
    return Inventory.prepare(ads, encoder=RememberingEncoder(), **options)


def quality() -> None:
    settings = {
        "default": {},
        "default with topics": {"topics": universal_topics("en")},
        "AD_KW": {"method": "ad-kw"},
        "AAK_EXP": {"method": "aak-exp", "corpus": universal_corpus("en", merge_plurals=False)},
        "HT": {"method": "ht", "topics": universal_topics("en")},
    }
    for name in SETS:
        for label, options in settings.items():
            ads = inventory(name, **options)
            scores = [
                eleven_point_precision((m.id for m in ads.match(page, cut_off=False)), relevant)
                for page, relevant in judged_pages(name)
            ]
            print(f"{name}, {label}: {np.mean(scores):.3f} ({np.mean(untuned_part(scores)):.3f})")


def cut_off() -> None:
    def share(passed: list[bool]) -> str:
        return f"{sum(passed)} of {len(passed)} ({np.mean(untuned_part(passed)):.2f})"

    for name in SETS:
        ads = inventory(name)
        found = [([m.id for m in ads.match(page)], true) for page, true in judged_pages(name)]
        precisions = [len(true.intersection(ids)) / len(ids) for ids, true in found if ids]
        print(
            f"{name}: {share([bool(ids) for ids, _ in found])} pages get ads,"
            f" {share([not true.isdisjoint(ids) for ids, true in found])} a relevant one; a median"
            f" of {np.median([len(ids) for ids, _ in found]):.0f};"
            f" precision {np.mean(precisions):.2f}"
        )
    library_science, pages = inventory("cisi"), judged_pages("news")
    passed = [bool(library_science.match(page, 1)) for page, _ in pages]
    print(f"CISI's abstracts as ads: {share(passed)} news pages get one")
    news = list(map(document, records("matching/news-items")))
    for label, fitting in {"its own class": True, "the other classes": False}.items():
        inventories = {
            true: Inventory.prepare(
                [ad for ad in news if (ad.id in true) == fitting], encoder=RememberingEncoder()
            )
            for true in {frozenset(true) for _, true in pages}
        }
        passed = [bool(inventories[frozenset(true)].match(page, 1)) for page, true in pages]
        print(f"Only ads of {label}: {share(passed)} news pages get one")
    # Sport pages with ads of the other classes alone: there is nothing of their class to find.
    sport = [p for p in records("matching/news-pages") if p["id"].startswith("sport")]
    others = [ad for ad in records("matching/news-items") if ad["class"] != sport[0]["class"]]
    for size in (20, 200, len(others)):
        chosen = map(document, others[:: len(others) // size][:size])
        ads = Inventory.prepare(chosen, encoder=RememberingEncoder())
        empty = sum(not ads.match(document(page).content) for page in sport)
        print(f"{size} ads, none on sport: {empty} of {len(sport)} sport pages get nothing")


class RepeatedAds(RememberingEncoder):
    """Spares the benchmark from encoding 100,000 ads: an ad's copies reuse its vector."""

    def encode(self, texts):
        return super().encode([text.partition(" copy#")[0] for text in texts])


def speed() -> None:
    """The peers are the same model in float32, with an exact scan."""
    texts = [document(ad).content.strip() for ad in records("matching/news-items")]
    if not (path := CACHE / f"many-ads-{INVENTORY_FILE.version}.inventory").exists():
        copies = [f"{texts[n % len(texts)]} copy#{n}" for n in range(MANY_ADS)]
        Inventory.prepare(copies, encoder=RepeatedAds()).save(path)
    vectors = np.resize(RememberingEncoder().encode(texts), (MANY_ADS, 384))
    pages = [page for page, _ in judged_pages("news")[::5]]

    def report(name: str, run: Callable[[str], object]) -> None:
        def seconds(page: str) -> float:
            return min(timeit.repeat(lambda: run(page), number=1, repeat=2))

        print(f"{name}: {np.mean(list(map(seconds, pages))) * 1000:.1f} ms a page")

    def scan(parts: np.ndarray) -> np.ndarray:
        return np.argpartition(-(vectors @ parts.sum(axis=0)), 10)[:10]

    ads = Inventory.load(path)
    report("pictopic", lambda page: ads.match(page, 10))
    exact = BertEncoder(ENGLISH_MODEL, exact=True)
    with threadpool_limits(1):  # BLAS's idle threads would spin on the encoder's cores
        report("ONNX Runtime, the whole page", lambda page: scan(exact.encode(passages(page))))

    import torch
    from sentence_transformers import SentenceTransformer

    model, ad_vectors = SentenceTransformer(ENGLISH_MODEL, device="cpu"), torch.from_numpy(vectors)

    def with_torch(parts: list[str]) -> object:
        return (ad_vectors @ model.encode(parts, convert_to_tensor=True).sum(dim=0)).topk(10)

    report("sentence-transformers, the whole page", lambda page: with_torch(passages(page)))
    report("sentence-transformers, its first 256 tokens", lambda page: with_torch([page]))


if __name__ == "__main__":
    {"quality": quality, "cut-off": cut_off, "speed": speed}[sys.argv[1]]()
