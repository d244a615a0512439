import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from stand_in_sentences import ThemeEncoder
from themed_texts import themed_texts

from pictopic.arrays import unit_rows
from pictopic.corpus import TopicModel
from pictopic.errors import PictopicError
from pictopic.snippets import cluster, clustering, similarity
from pictopic.snippets.batch import Batch
from pictopic.snippets.hierarchy import LINKAGES, agglomerate, cut
from pictopic.text import Analyzer


def groups(texts, **options):
    return sorted(found.members for found in cluster(texts, language="en", **options))


@pytest.mark.parametrize("linkage", LINKAGES)
def test_the_hierarchy_is_scipys(linkage):
    points = np.random.default_rng(0).normal(size=(80, 5))
    cosines = cosine_similarity(points).astype(np.float32)
    tree = hierarchy.linkage(squareform(1 - cosines, checks=False), linkage)
    merges = agglomerate(cosines, linkage)
    assert sorted(1 - merge.similarity for merge in merges) == pytest.approx(tree[:, 2], abs=1e-5)
    numbers = hierarchy.fcluster(tree, 0.15, "distance")
    assert cut(merges, 0.85) == sorted(np.flatnonzero(numbers == n).tolist() for n in set(numbers))


@pytest.mark.parametrize("linkage", LINKAGES)
def test_neighbours_that_rounding_leads_in_a_circle_are_merged(linkage):
    cosines = np.full((6, 6), 0.1, np.float32)
    cosines[:3, :3] = cosines[3:, 3:] = 0.9
    cosines[range(6), [1, 2, 0, 4, 5, 3]] = np.nextafter(np.float32(0.9), np.float32(1))
    assert cut(agglomerate(cosines, linkage), 0.5) == [[0, 1, 2], [3, 4, 5]]


@given(st.integers(0, 10_000), st.integers(1, 30), st.sampled_from(LINKAGES))
def test_any_matrix_gives_a_whole_tree(seed, size, linkage):
    tied_and_asymmetric = np.random.default_rng(seed).integers(8, size=(size, size))
    merges = agglomerate(tied_and_asymmetric.astype(np.float32), linkage)
    assert cut(merges, -1) == [list(range(size))]


def test_smoothing_equals_moving_the_vectors(monkeypatch):
    monkeypatch.setattr(similarity, "_BLOCK", 7)
    vectors = unit_rows(np.random.default_rng(0).normal(size=(20, 6)))
    cosines = vectors @ vectors.T
    weights = np.where(cosines >= np.sort(cosines)[:, -4, None], cosines.clip(min=0), 0)
    similarity._smooth(cosines, neighbours=3)
    assert cosines == pytest.approx(cosine_similarity(weights @ vectors), abs=1e-5)


def test_the_thesis_similarity_mixes_two_cosines(topics):
    texts = ["seal seal ice", "ice seal walrus", "bank walrus", "bank violin"]
    terms = CountVectorizer(min_df=2).fit_transform(texts)
    mixtures = topics.infer(texts)
    expected = 0.2 * cosine_similarity(mixtures * (mixtures >= 0.02))
    expected += 0.8 * cosine_similarity(terms)
    found = similarity.thesis_similarity(Batch(texts, Analyzer(), topics, ""))
    assert found == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("count", [6, 30, 300])
def test_the_number_of_clusters_is_found(encoder, count):
    expected = [list(range(theme, count, 3)) for theme in range(3)]
    assert groups(themed_texts(count, words=5), encoder=encoder) == expected


def test_hidden_topics_join_texts_that_share_no_word(topics):
    texts = ["seal ice", "bank profit", "walrus tundra", "dividend broker"]
    assert groups(texts, method="terms") == [[0], [1], [2], [3]]
    assert groups(texts, method="HT", topics=topics, threshold=0.1) == [[0, 2], [1, 3]]


def test_the_default_takes_topics_too(topics, encoder):
    texts = [*themed_texts(9, words=4), "quantum"]
    assert groups(texts, topics=topics, encoder=encoder) == [[0, 3, 6], [1, 4, 7], [2, 5, 8], [9]]


def test_leftovers_come_last_and_together(encoder):
    texts = ["quantum", "zebra okapi", "okapi zebra", "", *themed_texts(60, words=5), "lichen"]
    *themes, other, empty = cluster(texts, encoder=encoder, language="en")
    assert [(len(each.members), each.other) for each in themes] == [(20, False)] * 3
    assert (other.label, other.members, other.other) == ("Other topics", [0, 1, 2, 64], True)
    assert empty.members == [3]
    assert [1, 2] in groups(texts, encoder=encoder, min_size=2)
    assert [0] in groups(texts, encoder=encoder, min_size=1)


def test_a_few_unrelated_texts_keep_their_own_labels(encoder):
    texts = ["quantum", "zebra", "lichen", "tractor"]
    assert [c.label for c in cluster(texts[:3], encoder=encoder)] == texts[:3]
    assert [c.label for c in cluster(texts, encoder=encoder)] == ["Other topics"]


def test_a_word_in_every_text_is_hidden_from_the_encoder(encoder):
    cluster([f"Jaguar {text}" for text in themed_texts(12, words=3)], encoder=encoder)
    assert len(encoder.seen) >= 12
    assert "Jaguar" not in "".join(encoder.seen)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([], []),
        (["Bear"], [("Bear", [0])]),
        (["Bear"] * 20, [("Bear", list(range(20)))]),
        (["", "the", " <br> "], [("the", [1]), ("(no text)", [0, 2])]),
    ],
)
@pytest.mark.parametrize("method", ["mixed", "terms"])
def test_degenerate_input(encoder, method, texts, expected):
    found = cluster(texts, method=method, encoder=encoder)
    assert [(c.label, c.members) for c in found] == expected


@given(st.lists(st.text("ab É1.-<>&北\n", max_size=12), max_size=8))
def test_any_texts_are_partitioned_under_different_labels(texts):
    found = cluster(texts, language="en", encoder=ThemeEncoder())
    assert sorted(member for c in found for member in c.members) == list(range(len(texts)))
    assert len({c.label for c in found if c.label}) == len(found)


@pytest.mark.parametrize(
    ("options", "reason"),
    [({"method": "ht"}, "needs a topic model"), ({"linkage": "ward"}, "choose from average")],
)
def test_wrong_options(options, reason):
    with pytest.raises(PictopicError, match=reason):
        cluster(["seal"], **options)


def test_unsuitable_topic_models(topics):
    with pytest.raises(PictopicError, match="texts are in 'vi'"):
        cluster(["điện thoại di động mới của Việt Nam " * 20], topics=topics)
    with pytest.raises(PictopicError, match="LSA"):
        cluster(["seal"], topics=TopicModel.train(themed_texts(9), "lsa", 2))


def test_one_string_is_not_taken_for_a_list_of_letters():
    with pytest.raises(PictopicError, match="list"):
        cluster("polar bear")


def test_a_missing_value_is_named():
    with pytest.raises(PictopicError, match="nan is no text"):
        cluster(["seal", float("nan")])


def test_the_query_does_not_join_a_few_texts_by_their_terms():
    texts = ["jaguar car", "jaguar car dealer", "jaguar cat", "wild jaguar cat"]
    assert groups(texts, method="terms") == [[0, 1], [2, 3]]


def test_the_query_is_recognised_in_any_form_and_though_one_text_lacks_it(encoder):
    names = ["Jaguar"] * 4 + ["Jaguars", ""]
    texts = [f"{name} {text}" for name, text in zip(names, themed_texts(6, 3), strict=True)]
    found = cluster(texts, encoder=encoder)
    assert sorted(each.members for each in found) == [[0, 3], [1, 4], [2, 5]]
    assert not any(text.startswith("Jaguar ") for text in encoder.seen)


def test_too_many_texts_are_refused_before_any_is_encoded(encoder, monkeypatch):
    monkeypatch.setattr(clustering, "MAX_TEXTS", 5)
    with pytest.raises(PictopicError, match="limit is 5"):
        cluster(themed_texts(6), encoder=encoder)
    assert not encoder.seen
