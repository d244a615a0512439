"""The text sets that the clustering and matching benchmarks share, cached between runs."""

import hashlib
import json
import pickle
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from photo_sets import CACHE, DATA

from pictopic.corpus import Corpus, Document, Documents, TopicModel
from pictopic.corpus.model import MODEL_FILE
from pictopic.encoders.sentences import default_sentence_model, load_sentence_encoder

CORPORA = {"en": "wikipedia-schools", "vi": "vietnamese-news"}


def records(name: str) -> list[dict]:
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_bytes().splitlines()]


def untuned_part(items: Sequence) -> list:
    """Defaults were chosen on every third item, starting with the first."""
    return [item for number, item in enumerate(items) if number % 3]


@cache
def universal_corpus(language: str, merge_plurals: bool = True) -> Corpus:
    path = CACHE / f"universal-{language}-{'merged' if merge_plurals else 'plain'}.pickle"
    if not path.exists():
        texts = Documents(DATA / "corpora" / f"{CORPORA[language]}.jsonl.xz").texts()
        path.write_bytes(pickle.dumps(Corpus.count(texts, merge_plurals=merge_plurals)))
    return pickle.loads(path.read_bytes())


@cache
def universal_topics(language: str) -> TopicModel:
    """What `pictopic topics train` gives at its defaults."""
    path = CACHE / f"universal-{language}-{MODEL_FILE.version}.topics"
    if not path.exists():
        TopicModel.train(universal_corpus(language)).save(path)
    return TopicModel.load(path)


class RememberingEncoder:
    """The default sentence encoder, which runs once for each text. Never used for timing."""

    def __init__(self, language: str = "en") -> None:
        self.name = default_sentence_model(language)
        self._path = CACHE / f"sentences-{hashlib.sha256(self.name.encode()).hexdigest()[:8]}"
        self._known = {}
        if self._path.exists():
            with self._path.open("rb") as file:
                while file.peek(1):
                    self._known |= pickle.load(file)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            found = dict(zip(new, load_sentence_encoder(self.name).encode(new), strict=True))
            self._known |= found
            with self._path.open("ab") as file:
                file.write(pickle.dumps(found))
        return np.array([self._known[text] for text in texts])


class Query(NamedTuple):
    """An AMBIENT query. `judged` maps a result's position to its first subtopic."""

    text: str
    snippets: list[str]
    judged: dict[int, str]
    subtopics: dict[str, str]


TUNED_QUERIES = 14


def ambient() -> list[Query]:
    def rows(name: str) -> list[list[str]]:
        lines = (DATA / "snippets" / "ambient" / name).read_text("utf-8").split("\n")
        return [line.split("\t") for line in lines[1:] if line]

    queries = {number: Query(text, [], {}, {}) for number, text in rows("topics.txt")}
    for result, _, title, snippet in rows("results.txt"):
        queries[result.split(".")[0]].snippets.append(Document(result, title, snippet).content)
    for subtopic, description in rows("subTopics.txt"):
        queries[subtopic.split(".")[0]].subtopics[subtopic] = description
    for subtopic, result in rows("STRel.txt"):
        number, rank = result.split(".")
        queries[number].judged.setdefault(int(rank) - 1, subtopic)
    return list(queries.values())
