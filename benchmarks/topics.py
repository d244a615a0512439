"""The topic estimators against their peers. Needs `pip install tomotopy gensim`.

A peer runs for `--iterations`. Ours is then fitted from scratch with ever more iterations, until
its perplexity is within 2% of the peer's (LDA) or no higher (CTM); that one fit is timed. pLSA
and NMF simply run the same number of iterations.
"""

import argparse
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import topic_peers as peers
from scipy import sparse
from topic_corpora import ALPHA, BETA, CORPORA, score, split
from topic_peers import timed

from pictopic import topics

LADDER = 20, 30, 40, 60, 80, 120, 160, 240


class Race:
    def __init__(self, options: argparse.Namespace, n_topics: int) -> None:
        self.training, self.test = split(options.corpus, options.every)
        self.n_topics, self.iterations, self.threads = n_topics, options.iterations, options.threads
        self.label = f"{options.corpus}, {n_topics} topics"

    def lda(self) -> None:
        model = peers.tomotopy_model(self.training, self.n_topics)
        peer = self._report("tomotopy", peers.tomotopy_fit(model, self.iterations, self.threads))
        self._chase("LDA", LADDER, peer, slack=1.02)
        ours = self._ours("LDA", self.iterations)
        self._report("LDA", timed(lambda: ours.fit(self.training).components_), peer)

    def variational(self) -> None:
        for name, fit in ("gensim", peers.gensim_lda), ("scikit-learn", peers.sklearn_lda):
            self._report(name, fit(self.training, self.n_topics, self.iterations, self.threads))

    def ctm(self) -> None:
        model = peers.tomotopy_model(self.training, self.n_topics, correlated=True)
        peer = self._report("tomotopy", peers.tomotopy_fit(model, self.iterations, self.threads))
        self._chase("CTM", (2, 5, 10, 20), peer)
        ours = self._ours("CTM", topics.CTM().max_iter)
        self._report("CTM", timed(lambda: ours.fit(self.training).components_), peer, ours.n_iter_)

    def plsa(self) -> None:
        peer = self._report("NMF", peers.sklearn_nmf(self.training, self.n_topics, self.iterations))
        ours = self._ours("PLSA", self.iterations).set_params(tol=0)
        self._report("PLSA", timed(lambda: ours.fit(self.training).components_), peer)

    def inference(self) -> None:
        """On 200 held-out documents cut to 20 tokens."""
        generator, snippets = np.random.default_rng(0), self.test[:200]
        for row in np.split(snippets.data, snippets.indptr[1:-1]):
            row[:] = generator.multivariate_hypergeometric(row.astype(int), min(row.sum(), 20))
        snippets.eliminate_zeros()
        model = peers.tomotopy_model(self.training, self.n_topics)
        model.train(self.iterations, workers=self.threads)
        ours = self._ours("LDA", self.iterations).fit(self.training)
        seconds = min(timed(lambda: ours.transform(snippets))[0] for _ in range(3))
        for together in False, True:  # apart, its default, it copies the model for each document
            batch = list(map(model.make_doc, peers.token_lists(snippets)))
            peer, _ = timed(partial(model.infer, batch, workers=self.threads, together=together))
            print(f"{self.label}: tomotopy {together=} {peer:.4f} s, LDA {seconds:.4f} s")

    def scaling(self) -> None:
        for copies in 1, 10:
            counts = sparse.vstack([self.training] * copies)
            ours = self._ours("LDA", self.iterations)
            seconds, _ = timed(partial(ours.fit, counts))
            print(f"{self.label}: {counts.sum():,} tokens in {seconds:.2f} s")

    def memory(self) -> None:
        for library in "tomotopy", "LDA":
            with get_context("spawn").Pool(1) as fresh_process:
                loaded, peak = fresh_process.apply(self._peak_memory, [library])
            print(f"{self.label}: {library} peaks at {peak} MB, {peak - loaded} MB of it to fit")

    def _peak_memory(self, library: str) -> tuple[int, int]:
        def fit(counts: sparse.csr_array) -> None:
            if library == "LDA":
                self._ours("LDA", self.iterations).fit(counts)
            else:
                model = peers.tomotopy_model(counts, self.n_topics)
                model.train(self.iterations, workers=self.threads)

        fit(self.training[:3, :100])
        Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
        loaded = _resident("VmRSS")
        fit(self.training)
        return loaded, _resident("VmHWM")

    def _ours(self, name: str, iterations: int):
        """An unfitted model whose kernels are loaded."""
        model = getattr(topics, name)(1, max_iter=1, n_jobs=self.threads, random_state=1)
        if name == "LDA":
            model.set_params(doc_topic_prior=ALPHA, topic_word_prior=BETA)
        for largest in 1, 2**16:  # counts come in two widths
            model.fit_transform(sparse.csr_array(np.full((4, 2), largest // 4 + 1)))
        return model.set_params(n_components=self.n_topics, max_iter=iterations)

    def _chase(self, name: str, ladder: tuple, peer: tuple, slack: float = 1) -> None:
        for iterations in ladder:
            ours = self._ours(name, iterations)
            fit = timed(lambda ours=ours: ours.fit(self.training).components_)
            if score(fit[1], self.test) <= peer[1] * slack:
                self._report(name, fit, peer, iterations)
                return
        print(f"{self.label}: {name} did not reach the peer's perplexity")

    def _report(self, name: str, fit: peers.Fit, peer: tuple = (), iterations: int = 0) -> tuple:
        seconds, perplexity = fit[0], score(fit[1], self.test)
        print(
            f"{self.label}: {name}, {iterations or self.iterations} iterations, {seconds:.2f} s,"
            f" perplexity {perplexity:.0f}" + (f", {peer[0] / seconds:.1f}x" if peer else ""),
            flush=True,
        )
        return seconds, perplexity


def _resident(field: str) -> int:
    """Megabytes, on Linux."""
    with open("/proc/self/status") as lines:
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) // 1024


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("race", choices=[name for name in vars(Race) if name[0] != "_"])
    parser.add_argument("corpus", choices=CORPORA)
    parser.add_argument("topics", type=int, nargs="+")
    parser.add_argument("--iterations", type=int, default=200)
    parser.add_argument("--every", type=int, default=1, help="use every nth document")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    for n_topics in arguments.topics:
        getattr(Race(arguments, n_topics), arguments.race)()
