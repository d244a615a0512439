"""A large collection takes in a change without learning in full, or reading all its photos."""

import os
import shutil
from datetime import datetime, timedelta

import numpy as np
import pytest
from colour_world import DIMENSION, unit, write_photo

from pictopic import Collection
from pictopic.collection.decisions import log
from pictopic.collection.state import (
    context,
    examples,
    fitting,
    learning,
    sampling,
    unlearning,
    updating,
    word_vectors,
)
from pictopic.collection.vocabulary import kept_fits
from pictopic.collection.vocabulary.suggesting import Matcher
from pictopic.relevance.kernel import Ridge
from pictopic.relevance.model import RelevanceModel
from pictopic.relevance.shoots import Circumstances

SUBJECTS = ["red", "green", "XK-7", "QZ-9"]
OWN = {*SUBJECTS, "Places"}
PHOTOS, SHOOT = 1200, 20


def path(number):
    return f"/p/{number // SHOOT}/{number}.jpg"


def add(collection, numbers, *, keyworded=True):
    vectors = np.random.default_rng(numbers[0]).normal(0, 0.04, (len(numbers), DIMENSION))
    vectors[:, 32:] = 0
    vectors[:, 4] += 0.5
    vectors[np.arange(len(numbers)), [[0, 1, 5, 6][n % 4] for n in numbers]] += 1
    keywords = [[SUBJECTS[n % 4], f"Places|town {n // 200}"] * keyworded for n in numbers]
    taken = [datetime(2020, 1, 1) + timedelta(days=n // SHOOT, minutes=n % SHOOT) for n in numbers]
    collection.add_vectors(list(map(path, numbers)), unit(vectors), keywords, taken)


@pytest.fixture
def photos(collection, monkeypatch):
    for module in learning, updating, unlearning:
        monkeypatch.setattr(module, "QUICK_PHOTOS", 100)
    monkeypatch.setattr(updating, "_DECIDED_SHARE", 0.01)
    for name in "_NEAR_A_SHOOT", "_LEAST_SAMPLE", "_LOOK_ALIKES", "_CARRIERS":
        monkeypatch.setattr(context, name, 30)
    add(collection, range(PHOTOS - 3))
    collection.learn()
    return collection


@pytest.fixture
def fits(photos, monkeypatch):
    calls, fit = [], RelevanceModel.fit
    monkeypatch.setattr(RelevanceModel, "fit", lambda *a, **k: calls.append(1) or fit(*a, **k))
    return calls


def offered(photos, number):
    (offer,) = photos.suggest(path(number), at_least=0.5)
    return {each.levels[-1]: each.evidence for each in offer.suggestions if each.levels[0] in OWN}


def test_new_photos_are_judged_among_a_few_others(photos, fits, monkeypatch):
    read, getitem = set(), examples.Examples.__getitem__
    monkeypatch.setattr(
        examples.Examples,
        "__getitem__",
        lambda self, rows: read.update(self.photo_ids[rows]) or getitem(self, rows),
    )
    whole = {file: file.stat().st_mtime_ns for file in (photos.folder / "learned").iterdir()}
    add(photos, [1198], keyworded=False)
    photos.learn()
    assert len(read) < PHOTOS / 3
    add(photos, [1199], keyworded=False)
    assert offered(photos, 1198).keys() == {"XK-7", "town 5"}
    assert offered(photos, 1199).keys() == {"QZ-9", "town 5"}
    assert offered(photos, 1199)["town 5"] == "same shoot as 17 photos with it"
    assert fits == []
    assert {file: file.stat().st_mtime_ns for file in whole} == whole


def test_a_changed_photo_loses_its_earlier_beliefs(photos, fits):
    def wrong():
        return [(each.path, each.keyword) for each in photos.audit() if each.problem == "wrong"]

    vector = photos.vectors(photos.ids(path(2))).vectors
    for keyword, expected in ("green", [(path(2), "green")]), ("XK-7", []):
        photos.add_vectors([path(2)], vector, [[keyword, "Places|town 0"]])
        assert wrong() == expected
    assert fits == []


def test_a_few_decisions_and_a_new_keyword_wait_for_a_thorough_learning(photos, fits):
    photos.remove_keyword("red", path(0))
    photos.add_keyword("heron", [path(1), path(5), path(9)])
    photos.learn(thorough=False)
    assert path(0) not in {hit.path for hit in photos.search("keyword:red", limit=None)}
    assert fits == []
    photos.learn()
    assert fits == [1]


def test_forgetting_leaves_nothing_of_the_photos_in_what_was_learned(photos, fits):
    add(photos, [1198], keyworded=False)
    photos.remove_keyword("red", path(0))
    photos.learn(thorough=False)
    ids = photos.ids("/p/59")
    before = photos._store.learned.open("default").part(Ridge)
    assert photos.forget("/p/59") == len(ids) == 18
    learned = photos._store.learned.open("default")
    assert not any(np.isin(cells.photos, ids).any() for f in learned.files for cells in f.cells())
    assert not learned.part(Circumstances).times[ids].any()
    after = learned.part(Ridge)
    assert len(before.landmarks) - len(after.landmarks) == 17
    np.testing.assert_allclose(*(r.predict(before.landmarks) for r in (before, after)), atol=0.02)
    add(photos, [1202], keyworded=False)
    assert "XK-7" in offered(photos, 1202)
    assert (fits, photos.check()) == ([], [])


def test_forgetting_many_photos_leaves_the_full_learning_for_later(photos, fits):
    assert sum(photos.forget(f"/p/{shoot}") for shoot in range(5)) == 100
    assert (fits, photos.audit(relearn=False)) == ([], [])
    photos.learn(thorough=False)
    assert fits == [1]


@pytest.fixture
def by_blocks(monkeypatch):
    monkeypatch.setattr(fitting, "_AT_ONCE_PHOTOS", 500)
    monkeypatch.setattr(fitting, "_BLOCK_PHOTOS", 400)
    monkeypatch.setattr(fitting, "_MARGIN", 20)
    for name in "_BY_CHANCE", "_FOR_KEYWORDS":
        monkeypatch.setattr(sampling, name, 160)


@pytest.mark.usefixtures("by_blocks")
def test_a_model_that_is_fitted_on_a_sample_judges_every_photo(collection, monkeypatch):
    add(collection, range(PHOTOS))
    changed = {n: [f"Places|town {n // 200}"] for n in (3, 402, 1199)} | {801: ["red"]}
    vectors = collection.vectors([collection.ids(path(n))[0] for n in changed]).vectors
    collection.add_vectors(list(map(path, changed)), vectors, list(changed.values()))
    sizes, fit = [], RelevanceModel.fit
    monkeypatch.setattr(
        RelevanceModel, "fit", lambda *a, **k: sizes.append(len(a[1].vectors)) or fit(*a, **k)
    )
    assert {(each.path, each.problem, each.keyword) for each in collection.audit()} == {
        *((path(n), "missing", SUBJECTS[n % 4]) for n in changed),
        (path(801), "wrong", "red"),
        (path(801), "missing", "town 4"),
    }
    add(collection, [PHOTOS + 2], keyworded=False)
    assert "XK-7" in offered(collection, PHOTOS + 2)
    assert len(sizes) == 1
    assert sizes[0] <= 320


@pytest.mark.usefixtures("by_blocks")
def test_a_sample_has_every_keyword_and_decision_and_stands_for_the_whole(collection):
    add(collection, range(PHOTOS))
    rare = {name: collection.ids(path(n))[0] for name, n in {"heron": 7, "lynx": 700}.items()}
    vectors = collection.vectors(list(rare.values()))
    collection.add_vectors(vectors.paths, vectors.vectors, [[name] for name in rare])
    collection.remove_keyword("red", path(1000))
    snapshot = collection._snapshots.current()
    ordered, terms = sampling.in_order_of_shoots(snapshot), examples.vocabulary(snapshot)
    ids, stands_for = sampling.draw_sample(snapshot, ordered, terms)
    assert {*rare.values(), *collection.ids(path(1000))} <= set(ids)
    assert stands_for[list(rare.values())].tolist() == [1, 1]
    assert stands_for[ids].sum() == pytest.approx(PHOTOS, rel=0.15)


def test_a_full_learning_that_is_put_off_holds_up_no_new_photo(photos, fits):
    photos.learn_in((jobs := []).append)
    photos.add_keyword("heron", list(map(path, range(1, 200, 4))))
    add(photos, [1198], keyworded=False)
    assert offered(photos, 1198).keys() == {"XK-7", "town 5"}
    assert photos.forget("/p/3") == SHOOT
    assert (fits, photos.status().vocabulary.not_yet) == ([], 1)
    for job in jobs.copy():
        job()
    assert (fits, photos.status().vocabulary.not_yet) == ([1], 0)


def test_a_learning_starts_again_if_photos_are_forgotten_meanwhile(photos, monkeypatch):
    ids, fit, paths = photos.ids("/p/3"), RelevanceModel.fit, ["/p/3"]

    def forget_and_fit(*arguments, **options):
        with Collection.open(photos.folder, model=photos._model.encoder) as other:
            other.learn_in(lambda job: None)
            while paths:
                other.forget(paths.pop())
        return fit(*arguments, **options)

    monkeypatch.setattr(RelevanceModel, "fit", forget_and_fit)
    photos.remove_keyword("red", path(0))
    photos.learn()
    learned = photos._store.learned.open("default")
    assert not any(np.isin(cells.photos, ids).any() for f in learned.files for cells in f.cells())


@pytest.mark.parametrize("keyword", ["red", "town 1", "Places|town 2", "yellow"])
def test_a_page_of_suggestions_is_part_of_them_all(photos, keyword):
    add(photos, range(PHOTOS, PHOTOS + 30), keyworded=False)
    photos.remove_keyword("red", path(PHOTOS))
    photos.add_keyword("yellow", path(5))
    photos.undo()
    offers = photos.suggest(keyword=keyword, top=1)
    chances = sorted((each.probability for one in offers for each in one.suggestions), reverse=True)
    page = photos.suggestion_page(keyword, 3, 10)
    assert page.total == len(chances)
    assert [each.probability for each in page.results] == pytest.approx(chances[3:13])


def test_a_long_backup_is_read_only_when_a_decided_photo_changes(collection, folder, monkeypatch):
    monkeypatch.setattr(log, "_QUICKLY_READ_BYTES", 10)
    photo = write_photo(folder / "a.jpg", "red")
    collection.index(folder)
    collection.add_keyword("mine", photo)
    reads, read = [], log.read
    monkeypatch.setattr(log, "read", lambda path: reads.append(path) or read(path))
    write_photo(folder / "b.jpg", "green")
    collection.index()
    assert reads == []
    for change, name in (shutil.copy, "copy.jpg"), (os.rename, "moved.jpg"):
        change(photo, folder / name)
        collection.index()
        assert name in reads.pop().read_text()


def test_scans_verify_the_vectors_in_turns(photos, folder, monkeypatch):
    monkeypatch.setattr("pictopic.collection.ingest.checking._VECTORS_A_SCAN", 500)
    with (photos.folder / "vectors.bin").open("r+b") as file:
        file.seek(-20, 2)
        file.write(b"\1\2\3")
    assert [photos.index(folder).waiting_for_vectors for _ in range(3)] == [0, 0, 1]


def test_of_many_keywords_the_rarer_are_read_in_one_wording(
    collection, encoder, tmp_path, monkeypatch
):
    monkeypatch.setattr(word_vectors, "_FULLY_WORDED", 2)
    monkeypatch.setattr(word_vectors, "_SAVED_AT_ONCE", 2)
    names = ["yellow", "blue", "green", "red"]
    words, texts, encode = collection._words, [], encoder.encode_texts

    def sentences_lean_one_way(some):
        texts.extend(some)
        bare = [text.removeprefix("a photo with ").removesuffix(" in it.") for text in some]
        in_sentence = np.not_equal(bare, some)[:, None]
        return np.where(in_sentence, 0.6 * encode(bare) + 0.1, encode(bare)).astype(np.float32)

    monkeypatch.setattr(encoder, "encode_texts", sentences_lean_one_way)
    monkeypatch.setattr(encoder, "cache_dir", tmp_path)
    collection.add_vectors(
        list(map(path, range(4))), np.eye(DIMENSION)[:4], [names[n:] for n in range(4)]
    )
    expected = words.of_texts(names)
    words._from_one_wording(["warm up"])
    texts.clear()
    vectors = words.of_terms([collection._store.keywords.term(name).id for name in names])
    sentence = "a photo with {} in it.".format
    assert texts == ["red", sentence("red"), "green", *map(sentence, ["green", "blue", "yellow"])]
    np.testing.assert_allclose(vectors, expected, atol=0.01)


def test_an_audit_by_a_vocabulary_matches_only_new_photos_again(photos, tmp_path, monkeypatch):
    monkeypatch.setattr(kept_fits, "QUICK_PHOTOS", 100)
    (tmp_path / "terms.txt").write_text("Colours\n\tRed\n\tGreen\n\tBlue\n")
    photos.index(vocabulary=tmp_path / "terms.txt")
    matched, fits = [], Matcher.fits
    monkeypatch.setattr(Matcher, "fits", lambda *a: matched.append(len(a[2])) or fits(*a))
    photos.audit()
    photos.add_vectors(["/q/blue.jpg"], [np.eye(DIMENSION)[2] + np.eye(DIMENSION)[4] / 2])
    assert "/q/blue.jpg" in {each.path for each in photos.audit() if each.levels[-1] == "Blue"}
    photos.remove_keyword("Colours|Blue", "/q/blue.jpg")
    assert "/q/blue.jpg" not in {each.path for each in photos.audit() if each.levels[-1] == "Blue"}
    assert matched == [PHOTOS - 3, 1]


def test_previews_are_made_for_new_photos_alone_until_a_forget_drops_them(collection, folder):
    def previewed():
        return {os.path.basename(path) for path in collection.keep_previews()}

    write_photo(folder / "a.jpg", "red")
    write_photo(folder / "sub" / "b.jpg", "green")
    collection.index(folder)
    collection.add_vectors(["/elsewhere.jpg"], np.eye(DIMENSION)[:1])
    assert previewed() == {"a.jpg", "b.jpg"}
    write_photo(folder / "c.jpg", "blue")
    collection.index()
    assert previewed() == {"c.jpg"}
    collection.forget(folder / "sub")
    assert previewed() == {"a.jpg", "c.jpg"}
