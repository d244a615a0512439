import numpy as np
from sklearn.neighbors import NearestNeighbors

from pictopic.arrays import unit_rows
from pictopic.latent import neighbours


def clustered(count):
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(60, 24))[rng.integers(60, size=count)]
    return unit_rows((centres + rng.normal(0, 0.6, centres.shape)).astype(np.float32))


def recall(points, count):
    expected = NearestNeighbors(n_neighbors=count).fit(points).kneighbors(return_distance=False)
    found, _ = neighbours.nearest(points, count)
    return (found[:, :, None] == expected[:, None, :]).any(axis=2).mean()


def test_a_small_search_is_exact():
    assert recall(clustered(300), 5) == 1


def test_a_large_search_finds_nearly_all(monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT_UP_TO", 100)
    monkeypatch.setattr(neighbours, "_CELL_ROWS", 50)
    assert recall(clustered(3000), 10) > 0.97


def test_fewer_points_than_neighbours():
    assert neighbours.nearest(clustered(2), 15)[0].tolist() == [[1], [0]]
    assert neighbours.nearest(clustered(1), 15)[0].shape == (1, 0)
