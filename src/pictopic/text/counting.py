"""Counts terms and pairs of neighbouring terms in one pass, keeping no text."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from pictopic.text.words import GAP

COLLOCATION_T_SCORE = 2.576  # 99.5% confidence
_MIN_PAIRS_TO_MERGE = 1 << 20


def t_score(together: ArrayLike, first: ArrayLike, second: ArrayLike, total: float) -> Any:
    """By how many standard errors two words are neighbours more often than by chance."""
    expected = np.multiply(first, second, dtype=float) / total
    return (np.asarray(together) - expected) / np.sqrt(together)


def useful_terms(counts: sparse.csr_matrix, min_documents: int, max_share: float) -> NDArray[Any]:
    """The columns that are neither rare nor common."""
    documents = np.bincount(counts.indices, minlength=counts.shape[1])
    ceiling = max(max_share * counts.shape[0], min_documents)
    return np.flatnonzero((documents >= min_documents) & (documents <= ceiling))


class TermCounter:
    """Takes documents one by one, as `Analyzer.terms_and_gaps` gives them."""

    def __init__(self) -> None:
        self._ids: dict[str, int] = defaultdict(count().__next__, {GAP: -1})
        self._columns, self._counts, self._ends = array("i"), array("i"), array("q", [0])
        self._pairs = sparse.csr_matrix((1, 1), dtype=np.int32)
        self._new_pairs = array("i"), array("i")

    def add(self, terms: Iterable[str]) -> None:
        ids = np.fromiter(map(self._ids.__getitem__, terms), np.intc)
        is_term = ids >= 0
        columns, counts = np.unique(ids[is_term], return_counts=True)
        self._columns.frombytes(columns.tobytes())
        self._counts.frombytes(counts.astype(np.intc).tobytes())
        self._ends.append(len(self._columns))
        neighbours = is_term[:-1] & is_term[1:]
        self._new_pairs[0].frombytes(ids[:-1][neighbours].tobytes())
        self._new_pairs[1].frombytes(ids[1:][neighbours].tobytes())
        if len(self._new_pairs[0]) > max(_MIN_PAIRS_TO_MERGE, self._pairs.nnz):
            self._merge_pairs()

    def vocabulary(self) -> list[str]:
        """The terms in the order in which they first came."""
        return list(self._ids)[1:]

    def counts(self) -> sparse.csr_matrix:
        """Documents by terms."""
        parts = np.array(self._counts), np.array(self._columns), np.array(self._ends)
        return sparse.csr_matrix(parts, shape=(len(self._ends) - 1, len(self._ids) - 1))

    def collocations(self, threshold: float = COLLOCATION_T_SCORE) -> dict[tuple[str, str], float]:
        """Pairs of terms with their t-scores, highest first."""
        self._merge_pairs()
        pairs, terms = self._pairs.tocoo(), self.vocabulary()
        frequent = pairs.data >= threshold**2  # a t-score is below the root of the count
        first, second = pairs.row[frequent], pairs.col[frequent]
        totals = np.bincount(self._columns, self._counts, len(terms))
        scores = t_score(pairs.data[frequent], totals[first], totals[second], totals.sum())
        return {
            (terms[first[pair]], terms[second[pair]]): float(scores[pair])
            for pair in np.argsort(-scores, kind="stable")
            if scores[pair] >= threshold
        }

    def _merge_pairs(self) -> None:
        shape = (len(self._ids),) * 2
        first, second = map(np.array, self._new_pairs)
        self._pairs.resize(shape)
        self._pairs += sparse.csr_matrix((np.ones(len(first), np.int32), (first, second)), shape)
        self._new_pairs = array("i"), array("i")


def count_known(documents: Iterable[Iterable[str]], columns: Mapping[str, int]) -> Any:
    """Documents by terms, for a fixed vocabulary. Other terms are left out."""
    found, ends = array("i"), array("q", [0])
    for terms in documents:
        found.extend(columns[term] for term in terms if term in columns)
        ends.append(len(found))
    parts = np.ones(len(found), np.float32), np.array(found), np.array(ends)
    counts = sparse.csr_matrix(parts, shape=(len(ends) - 1, len(columns)))
    counts.sum_duplicates()
    return counts


def inverse_frequencies(counts: sparse.csr_matrix) -> NDArray[np.float32]:
    """Smoothed, so that a term in every document still has a little weight."""
    documents = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.asarray(np.log((counts.shape[0] + 1) / (documents + 0.5)), np.float32)


def unit_length(rows: Any) -> sparse.csr_matrix:
    """Sparse rows whose products are cosines. An empty row stays empty."""
    rows = sparse.csr_matrix(rows, dtype=np.float32, copy=True)
    rows.eliminate_zeros()
    lengths = np.sqrt(np.asarray(rows.multiply(rows).sum(axis=1))).ravel()
    rows.data /= np.repeat(lengths, np.diff(rows.indptr))
    return rows
