"""Cao and Wang's methods, as stand-ins for the relevance model."""

import numpy as np
from scipy import sparse

from pictopic.arrays import Floats, blocks, largest
from pictopic.errors import QueryError
from pictopic.latent import C2MR, LSI, RC2MR, ConceptSVM, KeywordClusters, LowRank

MAX_CELLS = 100_000_000
KEPT_PER_KEYWORD = 2000
_MODELS = {"lsi": LSI, "lowrank": LowRank, "c2mr": C2MR, "rc2mr": RC2MR}


def paper_scores(
    method: str, vectors: Floats, tags: sparse.csr_array, word_vectors: Floats
) -> sparse.csc_array:
    """Each keyword's best photos and those that carry it, on about the scale of log-odds.

    A plain name ranks by the cleaned matrix. With "+svm" it is the paper's whole pipeline: keyword
    clusters, the latent model, and one SVM a keyword.
    """
    name, _, ranker = method.partition("+")
    if (cells := tags.shape[0] * tags.shape[1]) > MAX_CELLS:
        raise QueryError(f"{name} takes {MAX_CELLS:,} photos x keywords, and there are {cells:,}")
    model = _MODELS[name]()
    if ranker:
        coordinates = model.fit_transform(
            KeywordClusters().fit(word_vectors).transform(tags), vectors
        )
        svm = ConceptSVM().fit(coordinates, tags)
        directions, offsets = svm.coef_, svm.intercept_
    else:
        coordinates = model.fit_transform(tags, vectors)
        directions, offsets = model.components_.T, np.zeros(tags.shape[1])
    by_keyword = sparse.csr_array(tags.T)
    parts = []
    for part in blocks(*by_keyword.shape):
        scores = (directions[part] @ coordinates.T + offsets[part, None]).astype(np.float32)
        kept = by_keyword[part].toarray() > 0
        typical = np.abs((scores * kept).sum(axis=1) / kept.sum(axis=1))[:, None] + 1e-9
        np.put_along_axis(kept, largest(scores, KEPT_PER_KEYWORD)[0], True, axis=1)
        values = (4 * scores / typical - 3).clip(-20)[kept]
        parts.append(sparse.csr_array((values, np.nonzero(kept)), kept.shape, np.float32))
    return sparse.csc_array(sparse.vstack(parts).T)
