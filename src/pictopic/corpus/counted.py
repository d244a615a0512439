"""A corpus reduced to what topic models need."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from typing import Self

import numpy as np
from scipy import sparse

from pictopic.errors import PictopicError
from pictopic.text import Analyzer, detect_language
from pictopic.text.counting import TermCounter, useful_terms

MAX_TERMS = 50_000
MAX_COLLOCATIONS = 200_000

_DOCUMENTS_FOR_LANGUAGE = 200
_SMALL_CORPUS = 100  # documents: too few to say that a word is common everywhere


@dataclass(frozen=True)
class Corpus:
    """`counts` has a row for each document, and a column for each term of `vocabulary`."""

    analyzer: Analyzer
    vocabulary: list[str]
    counts: sparse.csr_matrix
    collocations: Mapping[tuple[str, str], float]

    @classmethod
    def count(
        cls,
        texts: Iterable[str],
        *,
        language: str | None = None,
        stop_words: Iterable[str] = (),
        min_documents: int | None = None,
        max_share: float | None = None,
        max_terms: int = MAX_TERMS,
    ) -> Self:
        """Reads the texts once. `stop_words` adds to the language's own.

        A term is kept if it occurs in at least `min_documents` and at most `max_share` of the
        documents. By default those are 5 and a half, and less strict for a small corpus.
        """
        rest = iter(texts)
        first = list(islice(rest, _DOCUMENTS_FOR_LANGUAGE))
        if not first:
            raise PictopicError("the corpus holds no documents")
        usual = Analyzer(language or detect_language(first))
        analyzer = Analyzer(usual.language, usual.stop_words.union(*map(usual, stop_words)))
        counter = TermCounter()
        for text in chain(first, rest):
            counter.add(analyzer.terms_and_gaps(analyzer.tokens(text)))
        counts, terms = counter.counts(), counter.vocabulary()
        if not terms:
            raise PictopicError("the corpus holds no words, apart from stop words and numbers")

        size = counts.shape[0]
        min_documents = min_documents or min(5, 1 + size // _SMALL_CORPUS)
        max_share = max_share or (0.5 if size >= _SMALL_CORPUS else 1.0)
        kept = useful_terms(counts, min_documents, max_share)
        if not len(kept):
            raise PictopicError(
                f"no word occurs in at least {min_documents} and at most {max_share:.0%} of the"
                f" {size:,} documents; loosen --min-documents or --max-share"
            )
        commonest = np.argsort(-np.bincount(counts.indices)[kept], kind="stable")
        kept = np.sort(kept[commonest[:max_terms]])
        collocations = dict(islice(counter.collocations().items(), MAX_COLLOCATIONS))
        return cls(analyzer, [terms[column] for column in kept], counts[:, kept], collocations)
