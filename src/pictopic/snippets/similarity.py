"""How alike the texts of a batch are, as one square matrix that is built in place."""

import math
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from pictopic.arrays import Floats, largest, unit_rows
from pictopic.snippets.batch import Batch, count_terms
from pictopic.snippets.subjects import subjects_for
from pictopic.text.counting import unit_length, useful_terms

# The thesis's table 3.3
TOPIC_SHARE = 0.2  # the table has 0.35; section 3.6.4 finds 0.2 as good or better
TOPIC_CUTOFF = 0.02
RARE_TERM = 2
COMMON_SHARE = 0.3

_MIXED_TERM_SHARE = 0.5
_MIXED_TOPIC_SHARE = 0.1
_SUBJECT_WEIGHT = 0.3
_TEXTS_FOR_SUBJECTS = (30, 150)  # from no weight to all of it
_MAX_NEIGHBOURS = 40
_FEW_TEXTS = 10  # no word or topic is too common while it is in no more texts than this
_ENOUGH_TO_DROP_RARE_TERMS = 30  # in fewer, one chance word would be all that two texts have
_BLOCK = 256


def thesis_similarity(batch: Batch, topic_share: float = TOPIC_SHARE) -> Floats:
    """Equation 3.2: the cosines of topic vectors and of term counts, mixed."""
    ceiling = max(COMMON_SHARE, _FEW_TEXTS / len(batch))
    counts = count_terms(
        [[t for t in terms if t not in batch.query_terms] for terms in batch.terms]
    )
    terms = unit_length(counts[:, useful_terms(counts, RARE_TERM, ceiling)])
    topics = np.where(batch.mixtures >= TOPIC_CUTOFF, batch.mixtures, 0)
    topics = unit_rows(topics[:, (topics > 0).mean(axis=0) <= ceiling])
    share = topic_share if batch.topics else 0.0
    return _products(math.sqrt(share) * topics, math.sqrt(1 - share) * terms)


def mixed_similarity(batch: Batch) -> Floats:
    """Sentence vectors, terms, subjects and topics, with each text moved towards its neighbours.

    Terms get no inverse frequency, which would split big groups.
    """
    dense = math.sqrt(1 - _MIXED_TERM_SHARE) * batch.vectors
    counts = count_terms(batch.telling_terms())
    if len(batch) >= _ENOUGH_TO_DROP_RARE_TERMS:
        counts = counts[:, useful_terms(counts, RARE_TERM, max_share=1)]
    # An extra term lengthens each vector, so that one chance word does not make two texts alike.
    padded = unit_length(sparse.hstack([counts.log1p(), np.ones((len(batch), 1))]))
    terms = math.sqrt(_MIXED_TERM_SHARE) * padded[:, :-1]
    if batch.topics:
        roots, known = np.sqrt(batch.mixtures), batch.mixtures.any(axis=1, keepdims=True)
        topics = known * unit_rows(roots - roots.sum(axis=0) / (known.sum() + 1))
        rest = math.sqrt(1 - _MIXED_TOPIC_SHARE)
        dense = np.hstack([rest * dense, math.sqrt(_MIXED_TOPIC_SHARE) * topics])
        terms = rest * terms
    if batch.encoder and (weight := _subject_weight(batch)):
        # Not of unit length: among texts on one subject, little is left once they are centred.
        subjects = subjects_for(batch.encoder).vectors(batch.vectors)
        dense = np.hstack([dense, math.sqrt(weight) * (subjects - subjects.mean(axis=0))])
    similarity = _products(dense, terms)
    neighbours = min(round(1.5 * math.sqrt(len(batch))), _MAX_NEIGHBOURS, (len(batch) - 1) // 3)
    _smooth(similarity, neighbours)
    return similarity


def _subject_weight(batch: Batch) -> float:
    """Broad subjects are too coarse for the senses of a query, and for a few texts."""
    by_size = np.interp(np.log(len(batch)), np.log(_TEXTS_FOR_SUBJECTS), [0, _SUBJECT_WEIGHT])
    return 0.0 if batch.query_stems else float(by_size)


def _blocks(size: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK) for start in range(0, size, _BLOCK))


def _products(dense: Floats, terms: sparse.csr_matrix) -> Floats:
    products = np.empty((len(dense), len(dense)), np.float32)
    by_term = terms.T.tocsr()
    for rows in _blocks(len(dense)):
        products[rows] = dense[rows] @ dense.T + (terms[rows] @ by_term).toarray()
    return products


def _smooth(similarity: Floats, neighbours: int) -> None:
    """The cosines that result when each vector has its nearest added, weighted by similarity."""
    size = len(similarity)
    # Copies, or each slice would keep its whole block of positions in memory.
    nearest = np.vstack(
        [largest(similarity[rows], neighbours + 1)[0].copy() for rows in _blocks(size)]
    )
    weights = np.take_along_axis(similarity, nearest, axis=1).clip(min=0)
    weights[nearest == np.arange(size)[:, None]] = 1
    starts = np.arange(size + 1) * (neighbours + 1)
    blend = sparse.csr_matrix((weights.ravel(), nearest.ravel(), starts), shape=(size, size))
    for columns in _blocks(size):
        similarity[:, columns] = blend @ similarity[:, columns]
    for rows in _blocks(size):
        similarity[rows] = (blend @ similarity[rows].T).T
    lengths = np.sqrt(similarity.diagonal().clip(min=1e-12))
    similarity /= lengths
    similarity /= lengths[:, None]
