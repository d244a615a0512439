"""The topic estimators against their peers. Needs `pip install -e ".[bench]"`.

The peer runs first. Ours is then fitted from scratch with ever more iterations until it reaches the
peer's perplexity, and that one fit is timed. So is a fit at its default number of iterations.
"""

import argparse
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np
import topic_peers as peers
from scipy import sparse
from topic_corpora import ALPHA, BETA, CORPORA, score, snippets_of, split
from topic_peers import Fit, timed

from pictopic import topics
from pictopic.evaluate.topics import perplexity

# Each race takes every nth document, so that all of them together last minutes and not hours.
WHOLE = dict.fromkeys(CORPORA, 1)
SAMPLE = {"english": 6, "vietnamese": 3, "snippets": 1}
SMALL_SAMPLE = {"english": 12, "vietnamese": 12, "snippets": 3}
EVERY = {
    "lda": SAMPLE,
    "variational": SAMPLE,
    "ctm": SMALL_SAMPLE,
    "plsa": SAMPLE,
    "scaling": WHOLE,
    "memory": WHOLE,
}
LADDERS = {
    "LDA": (20, 30, 40, 60, 80, 120, 160),
    "CTM": (2, 3, 5, 10),
    "PLSA": (5, 10, 20, 40, 60),
}


class Result(NamedTuple):
    seconds: float
    perplexity: float


class Race:
    def __init__(self, options: argparse.Namespace, n_topics: int) -> None:
        every = options.every or EVERY[options.race][options.corpus]
        self.training, self.test = split(options.corpus, every, options.development)
        self.n_topics, self.threads = n_topics, options.threads
        self.iterations, self.cap = options.iterations, options.cap
        documents, words = self.training.shape
        print(
            f"{options.corpus} 1/{every}, {n_topics} topics: {documents:,} documents,"
            f" {words:,} words, {self.training.sum():,} tokens"
        )

    def lda(self) -> None:
        model = peers.tomotopy_model(self.training, self.n_topics)
        fit = peers.tomotopy_lda(model, self.iterations, self.threads)
        self._chase("LDA", self._report("tomotopy", fit), slacks=[1.02, 1])
        self._inference(model, fit.topics)

    def variational(self) -> None:
        for name, peer in ("gensim", peers.gensim_lda), ("scikit-learn", peers.sklearn_lda):
            fit = partial(peer, self.training, self.n_topics, self.threads)
            self._report(name, peers.within(self.cap, fit))
        self._report("LDA", self._fit("LDA", LADDERS["LDA"][0]))

    def ctm(self) -> None:
        model = peers.tomotopy_model(self.training, self.n_topics, correlated=True)
        fit = peers.tomotopy_ctm(model, self.iterations, self.threads, self.cap)
        self._chase("CTM", self._report("tomotopy", fit), slacks=[1])

    def plsa(self) -> None:
        fit = peers.sklearn_nmf(self.training, self.n_topics, self.iterations)
        self._chase("PLSA", self._report("NMF", fit), slacks=[1.02])

    def scaling(self) -> None:
        for copies in 1, 10:
            counts = sparse.vstack([self.training] * copies)
            seconds, _ = timed(partial(self._ours("LDA", self.iterations).fit, counts))
            print(f"  {counts.sum():,} tokens in {seconds:.2f} s")

    def memory(self) -> None:
        for copies in 1, 10:
            for library in "tomotopy", "LDA":
                with get_context("spawn").Pool(1) as fresh_process:
                    loaded, peak = fresh_process.apply(self._peak_memory, [library, copies])
                print(f"  x{copies}: {library} peaks at {peak} MB, {peak - loaded} MB of it to fit")

    def _peak_memory(self, library: str, copies: int) -> tuple[int, int]:
        def fit(counts: sparse.csr_array) -> None:
            if library == "LDA":
                self._ours("LDA", self.iterations).fit(counts)
            else:
                model = peers.tomotopy_model(counts, self.n_topics)
                model.train(self.iterations, workers=self.threads)

        self.training = sparse.vstack([self.training] * copies)
        fit(self.training[:3, :100])
        Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
        loaded = _resident("VmRSS")
        fit(self.training)
        return loaded, _resident("VmHWM")

    def _inference(self, model, peer_topics: np.ndarray) -> None:
        """Both libraries get the peer's topics, so only their inference differs."""
        snippets, held_out = snippets_of(self.test)
        ours = self._ours("LDA", 1).fit(self.training)
        ours.components_ = peer_topics
        runs = {"LDA": partial(ours.transform, snippets)}
        for together in False, True:  # apart, its default, it copies the model for each document
            batch = list(map(model.make_doc, peers.token_lists(snippets)))
            runs[f"tomotopy {together=}"] = partial(
                peers.tomotopy_infer, model, batch, self.threads, together
            )
        for name, run in runs.items():
            seconds, mixtures = timed(run)
            print(
                f"  {len(mixtures)} snippets: {name}, {1000 * seconds:.1f} ms,"
                f" perplexity {perplexity(peer_topics, mixtures, held_out):.0f}"
            )

    def _ours(self, name: str, iterations: int):
        """An unfitted model whose kernels are loaded."""
        model = getattr(topics, name)(1, max_iter=1, n_jobs=self.threads, random_state=1)
        if name == "LDA":
            model.set_params(doc_topic_prior=ALPHA, topic_word_prior=BETA)
        for largest in 1, 2**16:  # counts come in two widths
            model.fit_transform(sparse.csr_array(np.full((4, 2), largest // 4 + 1)))
        return model.set_params(n_components=self.n_topics, max_iter=iterations)

    def _fit(self, name: str, iterations: int) -> Fit:
        seconds, model = timed(partial(self._ours(name, iterations).fit, self.training))
        return Fit(seconds, model.components_, model.n_iter_)

    def _chase(self, name: str, peer: Result, slacks: list[float]) -> None:
        for iterations in LADDERS[name]:
            fit = self._fit(name, iterations)
            ratio = score(fit.topics, self.test) / peer.perplexity
            while slacks and ratio <= slacks[0]:
                self._report(f"{name} within {slacks.pop(0) - 1:.0%}", fit, peer)
            if not slacks:
                break
        self._report(f"{name} by default", self._fit(name, getattr(topics, name)().max_iter), peer)

    def _report(self, name: str, fit: Fit, peer: Result | None = None) -> Result:
        result = Result(fit.seconds, score(fit.topics, self.test))
        print(
            f"  {name}: {fit.iterations} iterations, {fit.seconds:.2f} s,"
            f" perplexity {result.perplexity:.0f}"
            + (f", {peer.seconds / fit.seconds:.1f}x" if peer else ""),
            flush=True,
        )
        return result


def _resident(field: str) -> int:
    """Megabytes, on Linux."""
    with open("/proc/self/status") as lines:
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) // 1024


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("race", choices=EVERY)
    parser.add_argument("corpus", choices=CORPORA)
    parser.add_argument("topics", type=int, nargs="+")
    parser.add_argument("--iterations", type=int, default=200, help="the peer's, at most")
    parser.add_argument("--cap", type=float, default=10, help="seconds for a slow peer")
    parser.add_argument("--every", type=int, help="use every nth document; 1 is the whole corpus")
    parser.add_argument("--development", action="store_true", help="sample the part for tuning")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    for n_topics in arguments.topics:
        getattr(Race(arguments, n_topics), arguments.race)()
