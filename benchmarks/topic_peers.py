"""Other libraries' topic models, fed the same counts. Loading the counts is never timed."""

import warnings
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

import numpy as np
from scipy import sparse
from topic_corpora import ALPHA, BETA, rows

warnings.filterwarnings("ignore", "The training result may differ")
warnings.filterwarnings("ignore", "Maximum number of iterations")

Fit = tuple[float, np.ndarray]  # seconds, and topics x words


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = perf_counter()
    result = work()
    return perf_counter() - start, result


def token_lists(counts: sparse.csr_array) -> Iterator[list[str]]:
    names = np.arange(counts.shape[1]).astype(str).astype(object)
    return (names[np.repeat(*row)].tolist() for row in rows(counts))


def tomotopy_model(counts: sparse.csr_array, n_topics: int, correlated: bool = False) -> Any:
    import tomotopy

    if correlated:
        model = tomotopy.CTModel(k=n_topics, eta=BETA, seed=1)
    else:
        model = tomotopy.LDAModel(k=n_topics, alpha=ALPHA, eta=BETA, seed=1)
        model.optim_interval = 0  # every library keeps the same priors
    for tokens in token_lists(counts):
        model.add_doc(tokens)
    return model


def tomotopy_fit(model: Any, sweeps: int, threads: int) -> Fit:
    seconds, _ = timed(lambda: model.train(sweeps, workers=threads))
    topics = np.array([model.get_topic_word_dist(k) for k in range(model.k)])
    return seconds, topics[:, np.argsort([int(word) for word in model.used_vocabs])]


def gensim_lda(counts: sparse.csr_array, n_topics: int, passes: int, threads: int) -> Fit:
    from gensim.models import LdaMulticore

    corpus = [list(zip(w.tolist(), n.tolist(), strict=True)) for w, n in rows(counts)]
    seconds, model = timed(
        lambda: LdaMulticore(
            corpus,
            n_topics,
            {word: str(word) for word in range(counts.shape[1])},
            workers=threads,
            chunksize=min(2000, -(-len(corpus) // threads)),  # work for every process
            passes=passes,
            alpha=ALPHA,
            eta=BETA,
            eval_every=None,
            random_state=1,
        )
    )
    return seconds, model.get_topics()


def sklearn_lda(counts: sparse.csr_array, n_topics: int, passes: int, threads: int) -> Fit:
    from sklearn.decomposition import LatentDirichletAllocation

    model = LatentDirichletAllocation(
        n_topics,
        doc_topic_prior=ALPHA,
        topic_word_prior=BETA,
        max_iter=passes,
        n_jobs=threads,
        random_state=1,
    )
    return timed(lambda: model.fit(counts).components_)


def sklearn_nmf(counts: sparse.csr_array, n_topics: int, iterations: int) -> Fit:
    """Its topics as expected counts plus our pseudo-count, since a zero would score infinity."""
    from sklearn.decomposition import NMF

    model = NMF(
        n_topics, solver="mu", beta_loss="kullback-leibler", max_iter=iterations, random_state=1
    )
    weights = counts.astype(np.float32)
    seconds, mixtures = timed(lambda: model.fit_transform(weights))
    return seconds, model.components_ * mixtures.sum(axis=0)[:, None] + BETA
