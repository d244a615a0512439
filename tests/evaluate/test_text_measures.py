import pytest

from pictopic.evaluate.clustering import adjusted_rand_index, b_cubed
from pictopic.evaluate.matching import eleven_point_precision


def test_b_cubed_by_hand():
    score = b_cubed("aaab", "xxyy")
    assert score == pytest.approx((3 / 4, (2 / 3 + 2 / 3 + 1 / 3 + 1) / 4))
    assert score.f() == pytest.approx(1.25 * (3 / 4) * (2 / 3) / (3 / 16 + 2 / 3))


def test_names_of_clusters_do_not_matter():
    assert adjusted_rand_index("aabb", "yyxx") == b_cubed("aabb", "yyxx").f() == 1


def test_eleven_point_precision_by_hand():
    assert eleven_point_precision("axxb", {"a", "b"}) == pytest.approx((6 * 1 + 5 * 0.5) / 11)
    assert eleven_point_precision("xab", {"a", "b"}) == pytest.approx(2 / 3)
    assert eleven_point_precision("a", {"a", "b"}) == pytest.approx(6 / 11)
