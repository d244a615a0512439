import numpy as np
import pytest
from scipy import sparse

from pictopic.evaluate.topics import coherence, completion_perplexity, halves, perplexity


def test_perplexity_in_closed_form():
    topics = np.array([[3.0, 1, 0], [0, 0, 5]])
    mixtures = np.array([[1, 0], [0.5, 0.5]])
    counts = sparse.csr_array([[2, 0, 0], [0, 1, 1]])
    assert perplexity(topics, mixtures, counts) == pytest.approx((0.75**2 / 8 / 2) ** (-1 / 4))


def test_halves_add_up_and_repeat(planted):
    counts = sparse.vstack([planted.counts * 1.5, sparse.csr_array((1, 300))], "csr")
    seen, held_out = halves(counts)
    assert (seen + held_out != counts).nnz == 0
    assert held_out.min() == 0
    assert np.array_equal(seen.sum(axis=1), np.floor(counts.toarray()).sum(axis=1) // 2)
    assert (halves(counts)[0] != seen).nnz == 0


def test_completion_never_scores_a_word_that_inference_saw():
    def memorise(seen):
        return (seen.toarray() + 1) / 6

    counts = sparse.csr_array([[1, 1, 1, 1]])
    assert completion_perplexity(np.eye(4), memorise, counts) == pytest.approx(6)


@pytest.mark.parametrize(
    ("first", "second", "npmi"),
    [
        ([1, 5, 0, 0], [2, 1, 0, 0], 1),
        ([1, 1, 1, 1], [1, 1, 1, 1], 1),
        ([1, 1, 0, 0], [1, 0, 1, 0], 0),
        ([1, 1, 0, 0], [0, 0, 1, 1], -1),
        ([1, 1, 0, 0], [0, 0, 0, 0], -1),
        ([1, 1, 0, 0], [1, 0, 0, 0], 0.5),
    ],
)
def test_coherence_of_a_pair(first, second, npmi):
    counts = sparse.csr_array(np.transpose([first, [1, 0, 1, 1], second]))
    assert coherence(np.array([[3, 1, 2]]), counts, n_words=2) == pytest.approx([npmi])
