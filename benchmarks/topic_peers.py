"""Other libraries' topic models, fed the same counts. Loading the counts is never timed."""

import warnings
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from topic_corpora import ALPHA, BETA, rows

warnings.filterwarnings("ignore", "The training result may differ")
warnings.filterwarnings("ignore", "Maximum number of iterations")


class Fit(NamedTuple):
    seconds: float
    topics: np.ndarray  # topics x words
    iterations: int


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = perf_counter()
    result = work()
    return perf_counter() - start, result


def within(cap: float, fit: Callable[[int], Fit]) -> Fit:
    """A fit with as many passes as one pass suggests there is time for, and at least one."""
    first = fit(1)
    passes = int(cap / first.seconds)
    return fit(passes) if passes > 1 else first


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


def tomotopy_lda(model: Any, sweeps: int, threads: int) -> Fit:
    seconds, _ = timed(lambda: model.train(sweeps, workers=threads))
    return Fit(seconds, _tomotopy_topics(model), sweeps)


def tomotopy_ctm(model: Any, max_sweeps: int, threads: int, cap: float) -> Fit:
    seconds = 0.0
    while seconds < cap and model.global_step < max_sweeps:
        seconds += timed(lambda: model.train(model.optim_interval, workers=threads))[0]
    return Fit(seconds, _tomotopy_topics(model), model.global_step)


def tomotopy_infer(model: Any, batch: list, threads: int, together: bool) -> np.ndarray:
    return np.array(model.infer(batch, workers=threads, together=together)[0])


def _tomotopy_topics(model: Any) -> np.ndarray:
    topics = np.array([model.get_topic_word_dist(k) for k in range(model.k)])
    return topics.take(np.argsort([int(word) for word in model.used_vocabs]), axis=1)


def gensim_lda(counts: sparse.csr_array, n_topics: int, threads: int, passes: int) -> Fit:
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
    return Fit(seconds, model.get_topics(), passes)


def sklearn_lda(counts: sparse.csr_array, n_topics: int, threads: int, passes: int) -> Fit:
    from sklearn.base import clone
    from sklearn.decomposition import LatentDirichletAllocation

    model = LatentDirichletAllocation(
        n_topics,
        doc_topic_prior=ALPHA,
        topic_word_prior=BETA,
        max_iter=passes,
        n_jobs=threads,
        random_state=1,
    )
    clone(model).fit(counts[:10, :10])  # starts its worker processes
    return Fit(*timed(lambda: model.fit(counts).components_), passes)


def sklearn_nmf(counts: sparse.csr_array, n_topics: int, iterations: int) -> Fit:
    """Its topics as expected counts plus our pseudo-count, since a zero would score infinity."""
    from sklearn.decomposition import NMF

    model = NMF(
        n_topics, solver="mu", beta_loss="kullback-leibler", max_iter=iterations, random_state=1
    )
    weights = counts.astype(np.float32)
    seconds, mixtures = timed(lambda: model.fit_transform(weights))
    return Fit(seconds, model.components_ * mixtures.sum(axis=0)[:, None] + BETA, model.n_iter_)
