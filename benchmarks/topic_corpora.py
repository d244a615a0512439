"""The corpora on which topic models are timed, and the one scorer for every library's topics."""

import json
import lzma
from functools import partial

import numpy as np
from photo_sets import CACHE, DATA
from scipy import sparse

from pictopic.evaluate.topics import completion_perplexity, halves
from pictopic.text import Analyzer
from pictopic.text.counting import TermCounter, useful_terms

CORPORA = {
    "english": ("corpora/wikipedia-schools.jsonl.xz", "en", 5),
    "vietnamese": ("corpora/vietnamese-news.jsonl.xz", "vi", 5),
    "snippets": ("snippets/searchsnippets.jsonl", "en", 3),
}
ALPHA, BETA = 0.1, 0.01


def all_counts(corpus: str) -> sparse.csr_array:
    """Delete the cache when text processing changes."""
    cached = CACHE / f"counts-{corpus}.npz"
    if not cached.exists():
        file, language, min_documents = CORPORA[corpus]
        analyzer, counter = Analyzer(language), TermCounter()
        with (lzma.open if file.endswith(".xz") else open)(DATA / file, "rb") as lines:
            for line in lines:
                counter.add(analyzer(json.loads(line)["text"]))
        counts = counter.counts()
        sparse.save_npz(cached, counts[:, useful_terms(counts, min_documents, 0.5)], False)
    return sparse.csr_array(sparse.load_npz(cached))


def split(
    corpus: str, every: int = 1, development: bool = False
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Training and held-out counts over the training vocabulary, from every nth document.

    Documents 0, 3, 6... are the development part. With n a multiple of 3, a sample lies wholly in
    it or wholly outside, and no document held out of the whole corpus is in it.
    """
    counts = all_counts(corpus)[0 if development or every == 1 else 1 :: every]
    counts = counts[:, np.unique(counts.indices)]
    held_out = np.arange(counts.shape[0]) % 9 == 1
    words = np.unique(counts[~held_out].indices)
    parts = counts[~held_out][:, words], counts[held_out][:, words]
    training, test = (part[np.diff(part.indptr) > 0] for part in parts)
    return training, test


def snippets_of(test: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
    """200 snippets of up to 20 tokens from the documents, and as many tokens again to predict."""
    generator, test = np.random.default_rng(0), test[test.sum(axis=1) > 1]
    cut = test[np.arange(200) % test.shape[0]]
    for _, repeats in rows(cut):
        repeats[:] = generator.multivariate_hypergeometric(repeats, min(repeats.sum(), 40))
    cut.eliminate_zeros()
    return halves(cut)


def score(topics: np.ndarray, test: sparse.csr_array) -> float:
    """Document-completion perplexity. It sees a model's topics only, never its own inference."""
    topics = topics / topics.sum(axis=1, keepdims=True, dtype=float)
    word_topic = np.ascontiguousarray(topics.T, np.float32)
    return completion_perplexity(topics, partial(_fold_in, word_topic), test)


def _fold_in(word_topic: np.ndarray, counts: sparse.csr_array) -> np.ndarray:
    mixtures = np.ones((counts.shape[0], word_topic.shape[1]), np.float32)
    for mixture, (words, repeats) in zip(mixtures, rows(counts), strict=True):
        chances, weights = word_topic[words], repeats.astype(np.float32)
        for _ in range(30):
            mixture[:] = ALPHA + mixture * (weights / (chances @ mixture) @ chances)
    return mixtures / mixtures.sum(axis=1, keepdims=True)


def rows(counts: sparse.csr_array) -> zip:
    """Each document's columns and counts."""
    cuts = counts.indptr[1:-1]
    return zip(np.split(counts.indices, cuts), np.split(counts.data, cuts), strict=True)
