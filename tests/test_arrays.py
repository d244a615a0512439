import numpy as np
import pytest

from pictopic.arrays import best_first


@pytest.mark.parametrize("limit", [None, 1, 20, 5000])
@pytest.mark.parametrize("share", [0.01, 0.9])
def test_the_best_are_those_that_a_full_sort_finds(limit, share):
    rng = np.random.default_rng(0)
    scores, eligible = rng.integers(0, 3000, 30_000).astype(np.float32), rng.random(30_000) < share
    order = np.argsort(-scores, kind="stable")
    assert best_first(scores, eligible, limit).tolist() == order[eligible[order]][:limit].tolist()
