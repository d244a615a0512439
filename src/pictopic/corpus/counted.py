"""A corpus reduced to what topic models need."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Self

import numpy as np
from scipy import sparse

from pictopic.errors import PictopicError
from pictopic.text import Analyzer, detect_language, normalise
from pictopic.text.counting import TermCounter, count_known, useful_terms
from pictopic.text.plurals import singulars

MAX_TERMS = 50_000
MAX_COLLOCATIONS = 200_000

_DOCUMENTS_FOR_LANGUAGE = 200
_SAMPLED_DOCUMENTS = 5000
_OPENING_CHARACTERS = 180
_SMALL_CORPUS = 100  # documents: too few to say that a word is common everywhere


@dataclass(frozen=True)
class Corpus:
    """`counts` has a row for each document, and a column for each term of `vocabulary`.

    `forms` gives the term under which another form of it is counted. `openings` holds the start of
    documents from all over the corpus, by row.
    """

    analyzer: Analyzer
    vocabulary: list[str]
    counts: sparse.csr_matrix
    collocations: Mapping[tuple[str, str], float]
    forms: Mapping[str, str] = field(default_factory=dict)
    openings: Mapping[int, str] = field(default_factory=dict)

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
        merge_plurals: bool = True,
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
        openings, step = {}, 1
        for row, text in enumerate(chain(first, rest)):
            counter.add(analyzer.terms_and_gaps(analyzer.tokens(text)))
            if row % step == 0:
                openings[row] = _opening(text)
            if len(openings) > _SAMPLED_DOCUMENTS:
                openings, step = dict(list(openings.items())[::2]), 2 * step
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
        vocabulary = [terms[column] for column in kept]
        corpus = cls(analyzer, vocabulary, counts[:, kept], collocations, openings=openings)
        return corpus._with_plurals_merged() if merge_plurals else corpus

    def _with_plurals_merged(self) -> Self:
        """A singular and its plurals become one term, spelled as the commonest of them."""
        singular_of = singulars(self.vocabulary, self.analyzer)
        words = [singular_of.get(term, term) for term in self.vocabulary]
        rarest_first = np.argsort(np.asarray(self.counts.sum(axis=0)).ravel(), kind="stable")
        spelling = {words[column]: self.vocabulary[column] for column in rarest_first}
        terms = [spelling[word] for word in words]
        columns = {term: column for column, term in enumerate(dict.fromkeys(terms))}
        merging = count_known(([term] for term in terms), columns).astype(self.counts.dtype)
        forms = {old: new for old, new in zip(self.vocabulary, terms, strict=True) if old != new}
        counts = (self.counts @ merging).sorted_indices()
        return replace(self, vocabulary=list(columns), counts=counts, forms=forms)


def _opening(text: str) -> str:
    """On one line, or on two if the text starts with a title."""
    start = normalise(text[: 4 * _OPENING_CHARACTERS]).strip()
    lines = (" ".join(part.split()) for part in start.split("\n\n", 1))
    opening = "\n".join(lines)
    if len(opening) <= _OPENING_CHARACTERS:
        return opening
    return opening[:_OPENING_CHARACTERS].rsplit(" ", 1)[0] + "…"
