"""Vietnamese word segmentation, and the main text of web pages."""

import json
import re
from collections import Counter
from itertools import accumulate, pairwise

import lxml.html
import numpy as np
from photo_sets import DATA

from pictopic.text import Analyzer, normalise, read_page


def spans(words: list[str]) -> set[tuple[int, int]]:
    return set(pairwise(accumulate((len(word.replace(" ", "")) for word in words), initial=0)))


def segmentation() -> None:
    treebank = (DATA / "vietnamese-words" / "vi_vtb-ud-test.conllu").read_text("utf-8")
    gold = [
        [normalise(line.split("\t")[1]) for line in block.splitlines() if line[0].isdigit()]
        for block in treebank.strip().split("\n\n")
    ]
    for name, split in {"CRF": Analyzer("vi").tokens, "syllables": str.split}.items():
        pairs = [(spans(split(" ".join(words))), spans(words)) for words in gold]
        right = sum(len(found & true) for found, true in pairs)
        f1 = 2 * right / sum(len(found) + len(true) for found, true in pairs)
        print(f"Word F1 on {len(gold)} sentences, {name}: {f1:.3f}")


def all_text(path) -> str:
    tree = lxml.html.fromstring(path.read_bytes())
    return " ".join(tree.xpath("//body//text()[not(ancestor::script or ancestor::style)]"))


def shingle_f1(found: str, expected: str) -> float:
    def shingles(text: str) -> Counter:
        words = re.findall(r"\w+", text)
        return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))

    ours, theirs = shingles(found), shingles(expected)
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def extraction() -> None:
    def cases(name: str):
        folder = DATA / "pages" / name
        expected = json.loads((folder / "expected.json").read_text("utf-8"))
        return [(folder / file, truth) for file, truth in expected.items()]

    for name, read in {"main text": read_page, "all text": all_text}.items():
        scores = [shingle_f1(read(path), truth["articleBody"]) for path, truth in cases("zyte")]
        print(f"{name}: 4-word shingle F1 {np.mean(scores):.3f} on {len(scores)} articles")
        texts = [(" ".join(read(path).split()), truth) for path, truth in cases("trafilatura")]
        for kind, label in {"with": "article", "without": "boilerplate"}.items():
            kept = [phrase in text for text, truth in texts for phrase in truth[kind]]
            print(f"{name}: keeps {sum(kept)} of {len(kept)} {label} phrases")


if __name__ == "__main__":
    segmentation()
    extraction()
