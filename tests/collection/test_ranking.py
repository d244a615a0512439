"""How the parts of a query combine, among photos that are mixtures of colours."""

from pathlib import Path

import numpy as np
import pytest
from colour_world import COLOURS, DIMENSION, unit

from pictopic.collection.search.query import Query

# By name: how much of each colour a photo has.
MIXTURES = {
    "red": [1, 0, 0, 0],
    "green": [0, 1, 0, 0],
    "blue": [0, 0, 1, 0],
    "red-green": [1, 0.75, 0, 0],
    "red-blue": [1, 0, 0.35, 0],  # the blue is in the background
}
EACH = 6


@pytest.fixture
def photos(collection):
    vectors = np.random.default_rng(0).normal(0, 0.05, (EACH * len(MIXTURES), DIMENSION))
    vectors[:, : len(COLOURS)] = np.repeat(list(MIXTURES.values()), EACH, axis=0)
    vectors[:, 4], vectors[:, 32:] = 0.4, 0
    paths = [f"/p/{number}.jpg" for number in range(len(vectors))]
    collection.add_vectors(paths, unit(vectors))
    return collection


def kinds(hits):
    return [list(MIXTURES)[int(Path(hit.path).stem) // EACH] for hit in hits]


def one(photos, kind, number=0):
    return int(photos.ids(f"/p/{list(MIXTURES).index(kind) * EACH + number}.jpg")[0])


def test_an_exclusion_drops_what_is_only_in_the_background(photos):
    assert "red-blue" in kinds(photos.search("red"))
    assert "red-blue" not in kinds(photos.search("blue"))
    assert set(kinds(photos.search("red -blue"))) == {"red", "red-green"}


def test_a_decision_outranks_what_an_exclusion_sees(photos):
    photos.remove_keyword("blue", "/p/24.jpg")
    assert kinds(photos.search("red -blue")).count("red-blue") == 1


@pytest.mark.parametrize(("wish", "first"), [("blue", "red-blue"), ("green", "red-green")])
def test_a_wish_only_reorders(photos, wish, first):
    def hits(*wishes):
        search = photos._search(Query(["red"], wishes=list(wishes)), "default")
        return search.hits(search.best(None, cut_off=True))

    assert kinds(hits())[0] == "red"
    assert kinds(hits(wish))[0] == first
    assert {hit.id for hit in hits(wish, "zeppelin", " ")} == {hit.id for hit in hits()}


def test_words_and_an_example_both_apply(photos):
    assert set(kinds(photos.search("green", like=one(photos, "red")))) == {"red-green"}


def test_less_like_one_of_a_kind_keeps_the_kind(photos):
    rejected = one(photos, "red", 1)
    hits = photos.search(like=one(photos, "red"), unlike=rejected)
    assert kinds(hits)[: EACH - 1] == ["red"] * (EACH - 1)
    assert rejected not in [hit.id for hit in hits]
    assert rejected not in [hit.id for hit in photos.search("red", unlike=rejected)]


def test_less_like_another_kind_sends_it_down(photos):
    like = one(photos, "red")
    assert kinds(photos.search(like=like))[-1] == "red-green"
    before, after = (
        {hit.id: hit.score for hit in photos.search(like=like, unlike=unlike)}
        for unlike in (None, one(photos, "red-blue"))
    )
    change = {
        kind: after[one(photos, kind, 2)] - before[one(photos, kind, 2)]
        for kind in ("red", "red-blue")
    }
    assert change["red-blue"] < change["red"] - 1


def test_extra_words_do_not_empty_the_list(photos, encoder, monkeypatch):
    encode, request = encoder.encode_texts, "something green for the front page"

    def diluted(texts):
        vectors = encode(texts)
        if texts == [request]:  # nearest to its subject, but too far from any photo
            vectors = 0.5 * encode(["green"]) + 0.5 * vectors
            vectors[:, :4] /= 4
        return vectors

    monkeypatch.setattr(encoder, "encode_texts", diluted)
    hits = photos.search(request, literal=True)
    assert {hit.id for hit in hits} == {hit.id for hit in photos.search("green")}
    assert hits[0].why == 'looks like "green"'
    assert photos.search("a zeppelin for the front page", literal=True) == []
