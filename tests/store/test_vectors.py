import numpy as np
import pytest
from colour_world import unit

from pictopic.store.vectors import VectorFile


def spiky_vectors(count):
    vectors = np.random.default_rng(0).normal(size=(count, 768))
    vectors[:, 5] += 20
    return unit(vectors)


def test_stored_vectors_stay_close_to_the_originals(tmp_path):
    vectors, ids = spiky_vectors(50), np.r_[3:43, 60:50:-1]
    file = VectorFile(tmp_path / "vectors.bin", 768)
    baseline_similarities = np.linspace(-1, 1, 100, dtype=np.float32).reshape(50, 2)
    file.write(ids, vectors, baseline_similarities)
    stored = file.open()
    assert np.flatnonzero(stored.filled).tolist() == sorted(ids)
    assert stored.baseline_similarities.T[ids].tolist() == baseline_similarities.tolist()
    assert np.linalg.norm(stored.read(ids) - vectors, axis=1).max() < 0.01
    np.testing.assert_allclose(stored.dot(vectors[:2])[:, ids], vectors[:2] @ vectors.T, atol=2e-3)


def test_half_a_record_left_by_a_crash_is_ignored_then_overwritten(tmp_path):
    vectors = spiky_vectors(2)
    file = VectorFile(tmp_path / "vectors.bin", 768)
    file.write(np.array([0]), vectors[:1], np.zeros((1, 2)))
    with file.path.open("ab") as raw:
        raw.write(b"\1" * 100)
    assert len(file.open()) == 1
    file.write(np.array([1]), vectors[1:], np.zeros((1, 2)))
    np.testing.assert_allclose(file.open().read(np.arange(2)), vectors, atol=2e-3)


@pytest.mark.parametrize("dimension", [7, 64])
def test_a_scan_in_parts_finds_every_product(tmp_path, monkeypatch, dimension):
    monkeypatch.setattr("pictopic.store.vectors._SCAN_ROWS", 16)
    vectors = unit(np.random.default_rng(0).normal(size=(50, dimension)))
    file = VectorFile(tmp_path / "vectors.bin", dimension)
    file.write(np.arange(50), vectors, np.zeros((50, 2)))
    np.testing.assert_allclose(file.open().read(np.arange(50)), vectors, atol=0.01)
    np.testing.assert_allclose(file.open().dot(vectors[:3]), vectors[:3] @ vectors.T, atol=0.01)
