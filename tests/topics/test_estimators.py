import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize
from sklearn.utils.estimator_checks import check_estimator

from pictopic.errors import PictopicError
from pictopic.evaluate.topics import completion_perplexity
from pictopic.topics import CTM, LDA, LSA, PLSA

every_model = pytest.mark.parametrize("model_type", [LSA, PLSA, LDA, CTM])
mixture_models = pytest.mark.parametrize("model_type", [PLSA, LDA, CTM])


@every_model
def test_scikit_learn_checks(model_type):
    results = check_estimator(model_type(2, max_iter=3), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@mixture_models
@pytest.mark.parametrize("n_jobs", [1, 2])
def test_planted_topics_and_mixtures_are_found(model_type, n_jobs, planted):
    model = model_type(5, random_state=0, n_jobs=n_jobs).fit(planted.counts)
    order = planted.order(model)
    assert np.abs(model.word_probabilities()[order] - planted.topics).sum(axis=1).max() < 0.1
    mixtures = model.transform(planted.counts)
    assert np.abs(mixtures[:, order] - planted.mixtures).mean() < 0.03
    np.testing.assert_allclose(mixtures.sum(axis=1), 1)
    truth = completion_perplexity(planted.topics, lambda _: planted.mixtures, planted.counts)
    assert truth < model.perplexity(planted.counts) < 1.06 * truth


@mixture_models
def test_more_topics_than_one_vector_holds(model_type, plant):
    planted = plant(np.random.default_rng(0).dirichlet(np.full(20, 0.05), 1000), n_words=600)
    model = model_type(20, random_state=0, n_jobs=2).fit(planted.counts)
    errors = np.abs(model.word_probabilities()[planted.order(model)] - planted.topics).sum(axis=1)
    assert np.median(errors) < 0.15


@every_model
@pytest.mark.parametrize("n_jobs", [1, 3])
def test_a_seed_repeats_exactly(model_type, n_jobs, planted):
    first, second, other = (
        model_type(7, max_iter=4, random_state=seed, n_jobs=n_jobs).fit_transform(planted.counts)
        for seed in (1, 1, 2)
    )
    assert np.array_equal(first, second)
    assert not np.array_equal(first, other)


@every_model
def test_the_form_of_the_matrix_does_not_matter(model_type, planted):
    counts = planted.counts[:40]
    entries = counts.tocoo()
    # Unsorted, with each count split in two and a stored zero where it was 1.
    order = np.argsort(np.tile(entries.row, 2), kind="stable")
    data = np.concatenate([entries.data - 1, np.ones_like(entries.data)])[order]
    untidy = sparse.csr_matrix(
        (data, np.tile(entries.col, 2)[order], 2 * counts.indptr), counts.shape
    )
    model = model_type(3, max_iter=4, random_state=0)
    expected = model.fit_transform(counts)
    for form in counts.toarray().tolist(), counts.tocsc().astype(np.uint8), untidy, counts * 1.0:
        np.testing.assert_allclose(model.fit_transform(form), expected, atol=1e-9)
    assert untidy.nnz == 2 * counts.nnz


@every_model
def test_a_model_is_restored_from_plain_arrays(model_type, planted, tmp_path):
    model = model_type(5, max_iter=4, random_state=0).fit(planted.counts)
    fitted = {name: value for name, value in vars(model).items() if name.endswith("_")}
    np.savez(tmp_path / "model.npz", **fitted)
    restored = model_type(**model.get_params())
    with np.load(tmp_path / "model.npz", allow_pickle=False) as stored:
        vars(restored).update({name: stored[name][()] for name in stored})
    assert np.array_equal(restored.transform(planted.counts), model.transform(planted.counts))


@every_model
def test_in_a_pipeline(model_type):
    texts = ["tiger lion zebra", "lion zebra", "sail boat harbour", "boat harbour"] * 10
    pipeline = make_pipeline(CountVectorizer(), model_type(2, random_state=0)).fit(texts)
    tiger, zebra, boat = normalize(pipeline.transform(["tiger", "zebra", "boat"]))
    assert tiger @ zebra > 0.9
    assert tiger.argmax() == zebra.argmax() != boat.argmax()
    assert len(pipeline.get_feature_names_out()) == 2


@mixture_models
def test_a_document_with_no_known_word_gets_the_prior(model_type):
    counts = np.array([[5, 1, 0, 0], [0, 0, 0, 0], [0, 1, 4, 0], [6, 0, 0, 0]])
    model = model_type(2, random_state=0).fit(counts)
    for documents in [[0, 0, 0, 0]], [[0, 0, 0, 9]], [[0, 0, 0, 9], [1, 0, 0, 0]]:
        np.testing.assert_allclose(model.transform(documents)[0], model.prior_mixture_)


@mixture_models
def test_a_mixture_does_not_depend_on_batch_or_threads(model_type, planted):
    model = model_type(5, max_iter=4, random_state=0, n_jobs=2).fit(planted.counts)
    together = model.transform(planted.counts)[700]
    assert np.array_equal(model.transform(planted.counts[[700]])[0], together)


@mixture_models
@pytest.mark.parametrize("n_components", [1, 40])
@pytest.mark.parametrize("counts", [[[1]], [[70_000, 3], [0, 1]], np.ones((1, 25_000))])
@pytest.mark.parametrize("prior", [1e-10, None, 1e6])
def test_degenerate_corpora_give_finite_results(model_type, n_components, counts, prior):
    model = model_type(n_components, max_iter=2, topic_word_prior=prior, n_jobs=2, random_state=0)
    np.testing.assert_allclose(model.fit_transform(counts).sum(axis=1), 1)
    assert 0.999 < model.perplexity(counts) < np.inf


@pytest.mark.parametrize("model_type", [PLSA, CTM])
@pytest.mark.parametrize("scale", [0.01, 1000])
def test_em_finds_topics_in_weights_of_any_scale(model_type, scale, planted):
    model = model_type(5, random_state=0).fit(planted.counts * scale)
    errors = np.abs(model.components_[planted.order(model)] - planted.topics).sum(axis=1)
    assert errors.max() < 0.2


@pytest.mark.parametrize(
    ("model", "counts", "cause"),
    [
        (LDA(), [[1, -1]], "Negative values"),
        (PLSA(), [[1, np.nan]], "NaN"),
        (CTM(), np.zeros((3, 3)), "every count is zero"),
        (LSA(1), np.zeros((0, 3)), "0 sample"),
        (LSA(3), np.ones((2, 5)), "cannot find 3 topics"),
        (LDA(), [[1e-12]], "round to zero"),
        (LDA(), [[1e9, 1e9, 1e9]], "add up to 3,000,000,000"),
        (PLSA(), [[1e40]], "over the limit"),
        (LDA(0), [[1]], "n_components"),
        (LDA(doc_topic_prior=0), [[1]], "doc_topic_prior"),
        (CTM(n_jobs=0), [[1]], "n_jobs"),
    ],
)
def test_bad_input_is_named(model, counts, cause):
    with pytest.raises(PictopicError, match=cause):
        clone(model).fit(counts)


@every_model
def test_progress_is_reported(model_type, planted):
    ticks = []
    model = model_type(3, max_iter=4).fit(planted.counts, progress=lambda: ticks.append(1))
    assert len(ticks) == (1 if model_type is LSA else model.n_iter_)


def test_lsa_matches_the_dense_decomposition(planted):
    model = LSA(5, random_state=0).fit(planted.counts)
    left, values, _ = np.linalg.svd(planted.counts.toarray(), full_matrices=False)
    np.testing.assert_allclose(model.singular_values_, values[:5], rtol=1e-6)
    coordinates = np.abs(model.transform(planted.counts))
    np.testing.assert_allclose(coordinates, np.abs(left[:, :5] * values[:5]), atol=1e-4)


def test_a_new_process_imports_late_and_compiles_nothing():
    LDA(2).fit(np.eye(2))
    script = """
import sys, pictopic.topics
assert not {"numba", "sklearn", "numpy"} & set(sys.modules)
pictopic.topics.LDA(2).fit([[1, 0], [0, 1]])
statistics = pictopic.topics.resampling.resample.stats
print(len(statistics.cache_hits), len(statistics.cache_misses))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["1", "0"]
