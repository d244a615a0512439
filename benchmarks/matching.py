"""Matching pages with ads: python benchmarks/matching.py quality | cut-off | speed."""

import sys
import time

import numpy as np
from photo_sets import CACHE
from text_sets import (
    RememberingEncoder,
    records,
    universal_corpus,
    universal_topics,
    untuned_part,
)

from pictopic.corpus import Document
from pictopic.encoders.sentences import ENGLISH_MODEL, load_sentence_encoder
from pictopic.evaluate.matching import eleven_point_precision
from pictopic.snippets import Inventory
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
        "AAK_EXP": {"method": "aak-exp", "corpus": universal_corpus("en")},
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
    for name in SETS:
        ads = inventory(name)
        found = [([m.id for m in ads.match(page)], true) for page, true in judged_pages(name)]
        precisions = [len(true.intersection(ids)) / len(ids) for ids, true in found if ids]
        print(
            f"{name}: {len(precisions)} of {len(found)} pages get ads, a median of"
            f" {np.median([len(ids) for ids, _ in found]):.0f}; precision {np.mean(precisions):.2f}"
        )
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
        return super().encode([text.rpartition(" copy")[0] for text in texts])


def speed() -> None:
    """The peer is the same model in float32 PyTorch, with an exact scan."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    texts = [document(ad).content.strip() for ad in records("matching/news-items")]
    copies = [f"{texts[n % len(texts)]} copy{n}" for n in range(MANY_ADS)]
    if not (path := CACHE / "many-ads.inventory").exists():
        Inventory.prepare(copies, encoder=RepeatedAds()).save(path)
        sys.exit("Prepared the ads. Run again to time.")
    ads = Inventory.load(path, load_sentence_encoder(ENGLISH_MODEL))
    vectors = torch.from_numpy(np.resize(RememberingEncoder().encode(texts), (MANY_ADS, 384)))
    tokenizer = AutoTokenizer.from_pretrained(ENGLISH_MODEL)
    model = AutoModel.from_pretrained(ENGLISH_MODEL).eval()

    @torch.inference_mode()
    def peer(parts: list[str]) -> None:
        batch = tokenizer(parts, padding=True, truncation=True, max_length=256, return_tensors="pt")
        states = model(**batch).last_hidden_state * batch["attention_mask"][..., None]
        (vectors @ states.sum(dim=(0, 1))).topk(10)

    pages = [page for page, _ in judged_pages("news")[::5]]
    runs = {
        "pictopic": lambda page: ads.match(page, 10),
        "peer, the same passages": lambda page: peer(passages(page)),
        "peer, only the first 256 tokens": lambda page: peer([page]),
    }
    for name, run in runs.items():
        run(pages[0])
        start = time.perf_counter()
        for page in pages:
            run(page)
        print(f"{name}: {(time.perf_counter() - start) / len(pages) * 1000:.0f} ms a page")


if __name__ == "__main__":
    {"quality": quality, "cut-off": cut_off, "speed": speed}[sys.argv[1]]()
