"""Two ways to hold many texts so that one query is compared with all of them quickly."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import norm

from pictopic.arrays import Floats, Ids, quantise, quantised_dot, unit_rows
from pictopic.corpus.archive import Arrays
from pictopic.text.counting import count_known, inverse_frequencies

_CENTRE_PRIOR = 20  # the mean of a few vectors is no centre, so it is shrunk towards zero


class TermIndex:
    """TF-IDF rows of unit length.

    `damped` takes the logarithm of counts, and divides by a length that is halfway to the mean,
    since the plain cosine favours short texts.
    """

    def __init__(self, vocabulary: Sequence[str], counts: sparse.csr_matrix, damped: bool) -> None:
        self.vocabulary, self._counts, self._damped = vocabulary, counts, damped
        self.columns = {term: column for column, term in enumerate(vocabulary)}
        self._weights = inverse_frequencies(counts)
        rows = (counts.log1p() if damped else counts).multiply(self._weights)
        lengths = norm(rows, axis=1).clip(min=1e-6)
        if damped:
            lengths = (lengths + lengths.mean()) / 2
        self.rows = sparse.csr_matrix(rows.multiply(1 / lengths[:, None]), dtype=np.float32)
        self._by_term = self.rows.T.tocsr()

    @classmethod
    def of(cls, documents: Sequence[Sequence[str]], damped: bool) -> Self:
        vocabulary = sorted({term for terms in documents for term in terms})
        columns = {term: column for column, term in enumerate(vocabulary)}
        return cls(vocabulary, count_known(documents, columns), damped)

    def query(self, terms: Sequence[str]) -> Floats:
        """Unknown terms lengthen the vector, so that one chance word makes no strong match."""
        counts = Counter(terms)
        columns = np.array([self.columns.get(term, -1) for term in counts], np.intp)
        values = np.array(list(counts.values()), np.float32)
        known = columns >= 0
        weights = np.full(len(columns), self._weights.max(initial=1))
        weights[known] = self._weights[columns[known]]
        values = unit_rows(weights * (np.log1p(values) if self._damped else values))
        query = np.zeros(len(self.vocabulary), np.float32)
        query[columns[known]] = values[known]
        return query

    def scores(self, query: Floats) -> Floats:
        columns = np.flatnonzero(query)
        return np.asarray(query[columns] @ self._by_term[columns])

    def blend(self, rows: Ids, weights: Floats) -> Floats:
        return np.asarray(weights @ self.rows[rows])

    def shared(self, query: Floats, rows: Ids) -> list[list[str]]:
        """For each row, the terms that it has in common with the query, weightiest first."""
        products = sparse.csr_matrix(self.rows[rows].multiply(query))
        products.eliminate_zeros()
        ends = products.indptr[1:]
        owners = np.repeat(np.arange(len(rows)), np.diff(products.indptr))
        columns = products.indices[np.lexsort((-products.data, owners))]
        return [[self.vocabulary[c] for c in part] for part in np.split(columns, ends)[:-1]]

    def parts(self) -> Arrays:
        return {
            "vocabulary": np.frombuffer("\n".join(self.vocabulary).encode(), np.uint8),
            "counts": self._counts.data,
            "columns": self._counts.indices,
            "ends": self._counts.indptr,
        }

    @classmethod
    def from_parts(cls, parts: Arrays, damped: bool) -> Self:
        vocabulary = parts["vocabulary"].tobytes().decode().splitlines()
        shape = len(parts["ends"]) - 1, len(vocabulary)
        counts = sparse.csr_matrix((parts["counts"], parts["columns"], parts["ends"]), shape)
        counts.check_format(full_check=True)
        return cls(vocabulary, counts, damped)


class VectorIndex:
    """Vectors as directions from their centre, a byte a dimension. A zero vector stays zero."""

    def __init__(self, parts: Mapping[str, NDArray[Any]]) -> None:
        self._codes, self._steps = parts["codes"], parts["steps"]
        self._centre, self._distances = parts["centre"], parts["distances"]

    @classmethod
    def of(cls, vectors: Floats) -> Self:
        centre = vectors.sum(axis=0) / np.float32(len(vectors) + _CENTRE_PRIOR)
        offsets = (vectors - centre) * vectors.any(axis=1, keepdims=True)
        codes, steps = quantise(unit_rows(offsets))
        distances = np.linalg.norm(offsets, axis=1)
        return cls({"codes": codes, "steps": steps, "centre": centre, "distances": distances})

    def __len__(self) -> int:
        return len(self._codes)

    @property
    def centre(self) -> Floats:
        return self._centre

    @property
    def variance(self) -> float:
        return float(self._distances @ self._distances) / len(self)

    def query(self, vectors: Floats) -> Floats:
        return unit_rows((vectors - self._centre) * vectors.any(axis=-1, keepdims=True))

    def scores(self, query: Floats) -> Floats:
        return quantised_dot(self._codes, self._steps, *quantise(query[None]))[0]

    def directions(self, rows: Ids) -> Floats:
        return np.asarray(self._codes[rows] * self._steps[rows, None])

    def originals(self, rows: Ids) -> Floats:
        distances = self._distances[rows, None]
        return np.asarray(self.directions(rows) * distances + self._centre * (distances > 0))

    def blend(self, rows: Ids, weights: Floats) -> Floats:
        return weights @ self.directions(rows)

    def parts(self) -> Arrays:
        return {name.lstrip("_"): array for name, array in vars(self).items()}
