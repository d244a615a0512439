"""The text sets that the clustering and matching benchmarks share, cached between runs."""

import json
import pickle
from functools import cache

from photo_sets import CACHE, DATA

from pictopic.corpus import Corpus, Documents, TopicModel

CORPORA = {"en": "wikipedia-schools", "vi": "vietnamese-news"}


def records(name: str) -> list[dict]:
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_bytes().splitlines()]


@cache
def universal_corpus(language: str) -> Corpus:
    path = CACHE / f"universal-{language}.pickle"
    if not path.exists():
        texts = Documents(DATA / "corpora" / f"{CORPORA[language]}.jsonl.xz").texts()
        path.write_bytes(pickle.dumps(Corpus.count(texts)))
    return pickle.loads(path.read_bytes())


@cache
def universal_topics(language: str) -> TopicModel:
    """What `pictopic topics train` gives at its defaults."""
    path = CACHE / f"universal-{language}.topics"
    if not path.exists():
        TopicModel.train(universal_corpus(language)).save(path)
    return TopicModel.load(path)
