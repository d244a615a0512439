import re
from pathlib import Path

import numpy as np
import pytest
from colour_world import DIMENSION, unit

from pictopic.collection import Ruling
from pictopic.collection.state.beliefs import Beliefs, Relative
from pictopic.collection.state.methods import PAPER_METHODS
from pictopic.errors import QueryError
from pictopic.relevance.model import RelevanceModel

# The encoder knows "red" and "green". What the codes stand for can only be learned.
SUBJECTS = ["red", "green", "XK-7", "QZ-9"]
WRONG, UNTAGGED = 1, [2, 6, 10]


def add(collection, numbers, keywords):
    rng = np.random.default_rng(numbers[0])
    vectors = rng.normal(0, 0.04, (len(numbers), DIMENSION))
    vectors[:, 32:] = 0
    vectors[:, 4] += 0.5
    vectors[np.arange(len(numbers)), [[0, 1, 5, 6][n % 4] for n in numbers]] += 1
    collection.add_vectors([f"/p/{n}.jpg" for n in numbers], unit(vectors), keywords)


@pytest.fixture
def photos(collection):
    keywords = [[SUBJECTS[n % 4]] + ["2019"] * (n % 8 == 0) for n in range(400)]
    keywords[WRONG] = ["RED"]
    for number in UNTAGGED:
        keywords[number] = []
    add(collection, range(400), keywords)
    collection.learn()
    return collection


def numbers(found):
    return [int(Path(each.path).stem) for each in found]


def test_a_private_word_finds_untagged_photos_and_says_so(photos):
    hits = photos.search("xk-7")
    assert sorted(numbers(hits)) == list(range(2, 400, 4))
    assert {
        number
        for number, hit in zip(numbers(hits), hits, strict=True)
        if hit.why.startswith('inferred "XK-7"')
    } == set(UNTAGGED)
    assert set(UNTAGGED) <= set(numbers(photos.search("XK-7 on a table", limit=100, cut_off=False)))
    assert not set(UNTAGGED) & set(numbers(photos.search("-xk-7")))


def test_a_doubtful_keyword_ranks_last_but_is_never_cut_off(photos):
    assert numbers(photos.search("red"))[-1] == WRONG


def test_the_audit_finds_what_was_planted(photos):
    found = {(numbers([each])[0], each.keyword, each.problem) for each in photos.audit()}
    missing = {(number, "XK-7", "missing") for number in UNTAGGED}
    assert found == {(WRONG, "RED", "wrong"), (WRONG, "green", "missing"), *missing}
    assert len(photos.audit(limit=1, at_least=0)) == 2


def test_a_year_stays_where_it_was_typed_even_if_it_follows_the_pixels(photos):
    assert sorted(numbers(photos.search("2019"))) == list(range(0, 400, 8))
    assert not any(each.keyword == "2019" for each in photos.audit())


def test_a_few_new_photos_need_no_full_learning(photos, monkeypatch):
    monkeypatch.delattr(RelevanceModel, "fit")
    add(photos, [402, 403], [[], []])
    photos.learn()
    assert [
        offer.suggestions[0].keyword for offer in photos.suggest(["/p/402.jpg", "/p/403.jpg"])
    ] == SUBJECTS[2:]
    assert len(photos.search("xk-7")) == 101


def test_a_moved_keyword_is_not_read_again(photos, encoder, monkeypatch):
    commonest = next(iter(photos.keywords()))[-1]
    photos.merge_keywords(commonest, f"Things|{commonest}")
    read, encode = [], encoder.encode_texts
    monkeypatch.setattr(encoder, "encode_texts", lambda texts: read.extend(texts) or encode(texts))
    photos.learn()
    assert "Things" in read
    assert commonest not in read


def test_decisions_settle_findings_for_good(photos):
    photos.decide(
        [
            Ruling("/p/1.jpg", "red", True),
            Ruling("/p/1.jpg", "green", False),
            Ruling("/p/2.jpg", "XK-7", False),
        ]
    )
    assert sorted(numbers(photos.audit())) == UNTAGGED[1:]
    assert "XK-7" not in [each.keyword for each in photos.suggest("/p/2.jpg", top=5)[0].suggestions]
    assert 2 not in numbers(photos.search("xk-7"))


def test_bulk_decisions_are_undone_as_one(photos):
    assert photos.decide_suggestions(accept=True, above=0.6, keyword="xk-7") == 3
    assert photos.remove_wrong(above=0.5) == 1
    assert (photos.keywords()[("XK-7",)], ("RED",) in photos.keywords()) == (100, False)
    photos.undo(), photos.undo()
    assert (photos.keywords()[("XK-7",)], photos.keywords()[("RED",)]) == (97, 1)


def test_without_keywords_suggestions_come_from_a_word_list(collection):
    add(collection, range(4), None)
    offers = collection.suggest(words=["red", "green", "zeppelin"])
    assert [[each.keyword for each in offer.suggestions] for offer in offers] == [
        ["red"],
        ["green"],
        [],
        [],
    ]
    (everyday,) = collection.suggest("/p/0.jpg", top=1)[0].suggestions
    assert "red" in everyday.levels[-1].split()
    assert everyday.keyword == "|".join(everyday.levels)
    assert collection.audit() == []


@pytest.mark.parametrize("method", PAPER_METHODS)
def test_the_papers_methods_can_stand_in(photos, method):
    assert {number % 4 for number in numbers(photos.search("qz-9", method=method, limit=90))} == {3}


def test_a_word2vec_file_clusters_the_keywords(photos, tmp_path):
    (tmp_path / "words.txt").write_text("3 2\nred 1 0\nGreen 0 1\nother 1 1\n")
    assert photos.learn("rc2mr+svm", word_vectors=tmp_path / "words.txt").learned == 5
    with pytest.raises(QueryError, match="choose from"):
        photos.learn("magic")


def test_evaluation_compares_methods_on_the_judged_photos(photos, tmp_path):
    rows = [f"{n}.jpg,{SUBJECTS[n % 4]}" for n in range(40)]
    (tmp_path / "truth.csv").write_text("\n".join(["file,keywords", *rows, "absent.jpg,red"]))
    result = photos.evaluate(tmp_path / "truth.csv", ["default", "unlearned"])
    assert (result.judged, result.unmatched_rows) == (40, ["absent.jpg"])
    assert (
        result.mean_average_precision["unlearned"] < result.mean_average_precision["default"] == 1
    )


def test_a_keyword_on_only_some_of_the_best_matches_lends_less(collection, encoder, monkeypatch):
    """Green photos fill up the best 20 for "lime", as coyotes do for "fox"."""
    rng, kinds = np.random.default_rng(0), np.repeat([7, 1, 0], [14, 100, 100])
    vectors = rng.normal(0, 0.04, (len(kinds), DIMENSION)) * (np.arange(DIMENSION) < 32)
    vectors[:, 4] += 0.5
    vectors[np.arange(len(kinds)), kinds] += 1
    keywords = [{7: [], 1: ["green"], 0: ["red"]}[kind] for kind in kinds]
    collection.add_vectors([f"/p/{n}.jpg" for n in range(len(kinds))], unit(vectors), keywords)
    collection.learn()
    green, encode = collection._store.keywords.term("green"), encoder.encode_texts

    def encode_as_green(texts):
        rows = encode([re.sub("lime|vert", "green", text) for text in texts])
        rows[["lime" in text for text in texts], 7] = 0.3
        return rows

    monkeypatch.setattr(encoder, "encode_texts", encode_as_green)

    def score(query, relative):
        monkeypatch.setattr(Beliefs, "nearest_keyword", lambda *_: relative)
        hits = collection.search(query, cut_off=False)
        return next(hit.score for hit in hits if hit.path == "/p/50.jpg")

    sibling, synonym = (score(q, Relative(green, 1)) - score(q, None) for q in ("lime", "vert"))
    assert 0 < sibling < 0.55 * synonym


def test_another_word_for_a_keyword_finds_its_photos(photos, encoder, monkeypatch):
    encode = encoder.encode_texts
    monkeypatch.setattr(
        encoder, "encode_texts", lambda texts: encode([t.replace("vert", "green") for t in texts])
    )
    hits = photos.search("vert")
    assert sorted(numbers(hits)) == list(range(1, 400, 4))
    assert 'related keyword "green"' in hits[0].why
