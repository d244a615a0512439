import cvxpy
import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import average_precision_score

from pictopic.latent import C2MR, LSI, RC2MR, ConceptSVM, KeywordClusters, LowRank

TIGHT = {"n_neighbors": 4, "tol": 1e-9, "max_iter": 5000}


def planted(photos, scenes=3, seed=0):
    """Each scene has two keywords of its own, which its photos carry more often than not."""
    rng = np.random.default_rng(seed)
    scene = np.arange(photos) % scenes
    truth = np.repeat(np.eye(scenes)[scene], 2, axis=1)
    tags = np.where(truth, rng.random(truth.shape) < 0.7, rng.random(truth.shape) < 0.05)
    features = rng.normal(size=(scenes, 16))[scene] + rng.normal(0, 0.5, (photos, 16))
    return tags.astype(float), features, truth


def cleaned(model):
    return model.inverse_transform(model.embedding_)


def test_lsi_and_low_rank_follow_the_singular_value_decomposition():
    tags, _, _ = planted(30)
    u, values, vt = np.linalg.svd(tags, full_matrices=False)
    lsi, low_rank = LSI(2).fit(sparse.csr_array(tags)), LowRank(4.0).fit(tags)
    np.testing.assert_allclose(cleaned(lsi), u[:, :2] * values[:2] @ vt[:2], atol=1e-9)
    np.testing.assert_allclose(cleaned(low_rank), u * (values - 2).clip(0) @ vt, atol=1e-9)
    for model in lsi, low_rank:
        np.testing.assert_allclose(model.transform(tags), model.embedding_, atol=1e-9)


def test_c2mr_without_a_rank_penalty_solves_a_linear_system():
    tags, features, _ = planted(30)
    model = C2MR(2.0, 0.0, **TIGHT).fit(tags, features)
    laplacian = np.eye(30) - model.graph_.affinity_.toarray()
    expected = np.linalg.solve(np.diag(tags.any(axis=1)) + 2 * laplacian, tags)
    np.testing.assert_allclose(cleaned(model), expected, atol=1e-5)


@pytest.mark.parametrize(
    "model", [C2MR(1.5, 1.0, **TIGHT), RC2MR(1.5, 1.0, residual_floor=1e-2, **TIGHT)]
)
def test_the_solvers_reach_the_optimum_of_a_convex_solver(model):
    tags, features, _ = planted(18)
    model = clone(model).fit(tags, features)
    values, vectors = np.linalg.eigh(np.eye(18) - model.graph_.affinity_.toarray())
    root = (vectors * np.sqrt(values.clip(0))).T
    h = cvxpy.Variable(tags.shape)
    residual = (tags - h)[tags.any(axis=1)]
    robust = isinstance(model, RC2MR)
    loss = cvxpy.sum(cvxpy.norm(residual, axis=1)) if robust else cvxpy.sum_squares(residual)
    objective = loss + 1.5 * cvxpy.sum_squares(root @ h) + cvxpy.normNuc(h)
    optimum = cvxpy.Problem(cvxpy.Minimize(objective)).solve(solver="CLARABEL")
    h.value = cleaned(model)
    assert objective.value == pytest.approx(optimum, rel=2e-3 if robust else 1e-5)


def test_rc2mr_withstands_spam_better_than_c2mr():
    tags, features, truth = planted(300, scenes=20)
    spam = np.arange(300) % 3 == 0
    tags[spam] = np.random.default_rng(1).random((100, 40)) < 0.5
    plain, robust = (model(n_neighbors=8).fit(tags, features) for model in (C2MR, RC2MR))
    assert robust.weights_[spam].max() < np.median(robust.weights_[~spam])
    assert average_precision_score(truth, cleaned(robust)) > average_precision_score(
        truth, cleaned(plain)
    )


@pytest.mark.parametrize("model", [C2MR(), RC2MR()])
def test_untagged_photos_added_later_are_retrieved_by_concept(model):
    tags, features, truth = planted(120)
    coordinates = model.fit_transform(tags[:90], features[:90])
    later = model.transform(np.zeros((30, 6)), features[90:])
    svm = ConceptSVM().fit(coordinates, tags[:90])
    assert average_precision_score(truth[90:], model.inverse_transform(later)) > 0.95
    assert average_precision_score(truth[90:], svm.decision_function(later)) > 0.9


def test_keyword_clusters_merge_synonyms_and_leave_unknown_words_alone():
    car, automobile, tree, unknown = [1, 0], [0.9, 0.1], [0, 1], [0, 0]
    clusters = KeywordClusters(2).fit([car, automobile, tree, unknown, unknown])
    assert clusters.labels_[0] == clusters.labels_[1]
    assert len(set(clusters.labels_)) == 4
    assert sorted(clusters.transform([[1, 1, 0, 0, 0]]).toarray()[0]) == [0, 0, 0, 1]
