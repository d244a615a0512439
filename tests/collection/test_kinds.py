"""A small working archive: 24 shoots of 25 photos, of which half are keyworded."""

from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from colour_world import DIMENSION, unit, write_photo

from pictopic import Collection
from pictopic.errors import PictopicError
from pictopic.relevance.model import RelevanceModel

SHOOTS, FRAMES = 24, 25
NUMBERS = range(SHOOTS * FRAMES)
SUBJECTS = [f"code {letter}" for letter in "abcdef"]
CLIENTS = ["acme", "meridian", "larkspur"]
DICE = np.random.default_rng(0).random((len(NUMBERS), 4))
STRAY = 100


def path(number):
    return f"/p/job{number // FRAMES}/{number}.jpg"


def shown(number):
    return sorted({int(die * len(SUBJECTS)) for die in DICE[number, :2]})


def client(number):
    return CLIENTS[number // FRAMES % 3]


def typed(number):
    keywords = [SUBJECTS[each] for each in shown(number)] + [
        client(number + FRAMES * (number == STRAY))
    ]
    keywords += ["to print"] * int(DICE[number, 2] < 0.2)
    keywords += ["People|Ann Lee"] * (shown(number) == [0])
    return [] if number % 2 else keywords


def add(collection, keywords=typed, numbers=NUMBERS):
    vectors = np.random.default_rng(1).normal(0, 0.1, (len(NUMBERS), DIMENSION))
    vectors[:, 32:] = 0
    for number in NUMBERS:
        vectors[number, np.add(shown(number), 8)] += 1
    start = datetime(2020, 1, 1)
    taken = [start + timedelta(days=n // FRAMES * 20, minutes=n % FRAMES) for n in numbers]
    paths = list(map(path, numbers))
    collection.add_vectors(paths, unit(vectors[numbers]), list(map(keywords, numbers)), taken)
    return collection


@pytest.fixture
def photos(collection):
    return add(collection)


def sure(photos, names=(*SUBJECTS, *CLIENTS)):
    return {
        (int(Path(offer.path).stem), each.keyword)
        for offer in photos.suggest(at_least=0.8)
        for each in offer.suggestions
        if each.keyword in names
    }


def kinds(photos):
    return {each.keyword: each.kind for each in photos.list_keywords()}


def test_kinds_are_told_from_evidence_and_headings(collection):
    assert kinds(add(collection, lambda number: [*typed(number), "imported"])) == {
        **dict.fromkeys(SUBJECTS, "subject"),
        **dict.fromkeys(CLIENTS, "occasion"),
        **dict.fromkeys(["to print", "imported"], "housekeeping"),
        "People|Ann Lee": "person",
    }


@pytest.mark.parametrize(
    ("keyword", "share", "kind"),
    [
        ("blog", lambda number: 0.55 if number < 300 else 0.2, "occasion"),
        ("portfolio", lambda number: 0.85, "occasion"),
        ("portfolio", lambda number: 1, "housekeeping"),
        ("places", lambda number: 0.4, "occasion"),
        ("Kyoto", lambda number: 0.02, "occasion"),
        ("reunion 2020", lambda number: 0.02, "occasion"),
        ("clouds", lambda number: 0.3, "subject"),
    ],
)
def test_a_keyword_that_looks_do_not_explain_may_still_be_suggested(
    collection, keyword, share, kind
):
    def keywords(number):
        return typed(number) and typed(number) + [keyword] * int(DICE[number, 3] < share(number))

    assert kinds(add(collection, keywords))[keyword] == kind
    offers = collection.suggest(keyword=keyword, top=1)
    assert any(offer.suggestions for offer in offers) == (kind != "housekeeping")


def test_subjects_follow_looks_and_occasions_follow_shoots(photos):
    bare = NUMBERS[1::2]
    subjects = {(number, SUBJECTS[each]) for number in bare for each in shown(number)}
    assert len(sure(photos, SUBJECTS) ^ subjects) < 0.05 * len(subjects)
    assert sure(photos, CLIENTS) <= {(number, client(number)) for number in NUMBERS}
    assert len(sure(photos, CLIENTS)) > 0.98 * len(bare)


def test_people_and_housekeeping_are_found_only_where_typed(photos):
    for name in "Ann Lee", "to print":
        assert not any(offer.suggestions for offer in photos.suggest(keyword=name, top=1))
        assert not any("inferred" in hit.why for hit in photos.search(name, cut_off=False))


def test_the_evidence_is_named(photos):
    wrong = [each for each in photos.audit() if each.problem == "wrong"]
    assert [(each.path, each.keyword, each.evidence) for each in wrong] == [
        (path(STRAY), "larkspur", "none of the 12 other keyworded photos of its shoot has it")
    ]
    (offered,) = photos.suggest(path(1), keyword="acme")[0].suggestions
    assert offered.evidence == "same shoot as 13 photos with it"
    why = next(hit.why for hit in photos.search("acme") if hit.path == path(1))
    assert why == 'inferred "acme" (99%); same shoot as 13 photos with it'


@pytest.mark.parametrize(
    "has_preset",
    [lambda number: True, lambda number: DICE[number, 3] < 0.5, lambda number: number < 300],
    ids=["all", "any half", "first half"],
)
def test_a_preset_changes_no_suggestions(photos, has_preset):
    before = sure(photos)
    add(photos, lambda number: typed(number) + ["imported"] * int(has_preset(number)))
    assert len(before & sure(photos)) > 0.95 * len(before)


def test_a_decision_speaks_for_its_own_keyword_alone(photos):
    others = *SUBJECTS[1:], *CLIENTS[1:]
    before = sure(photos, others)
    photos.remove_keyword("to print", "/p")
    for keyword in SUBJECTS[0], CLIENTS[0]:
        assert photos.decide_suggestions(accept=True, above=0.8, keyword=keyword) > 50
    assert len(before & sure(photos, others)) > 0.95 * len(before)


def test_keywording_one_shoot_needs_no_full_learning(collection, monkeypatch):
    add(collection, lambda number: typed(number) * (number < NUMBERS[-FRAMES])).learn()
    monkeypatch.delattr(RelevanceModel, "fit")
    add(collection, numbers=NUMBERS[-FRAMES:])
    assert (NUMBERS[-1], CLIENTS[-1]) in sure(collection)


def test_the_owners_kind_follows_merges_and_is_undone_and_exported(photos, encoder, tmp_path):
    photos.set_keyword_kind("acme", "Housekeeping")
    assert not sure(photos, ["acme"])
    photos.merge_keywords("acme", "Firms|Acme Ltd")
    assert kinds(photos)["Firms|Acme Ltd"] == "housekeeping"
    photos.export_decisions(tmp_path / "decisions.jsonl")
    with Collection.open(tmp_path / "other", model=encoder) as other:
        add(other).import_decisions(tmp_path / "decisions.jsonl")
        assert kinds(other)["Firms|Acme Ltd"] == "housekeeping"
    photos.undo(), photos.undo()
    assert kinds(photos)["acme"] == "occasion"
    with pytest.raises(PictopicError, match="choose from subject"):
        photos.set_keyword_kind("acme", "client")


def test_a_kind_holds_for_a_branch_unless_a_keyword_has_its_own(collection):
    add(collection, lambda number: [f"Old|{name}" for name in typed(number)[:1]])
    collection.set_keyword_kind("code a", "subject")
    collection.set_keyword_kind("Old", "person")
    assert [kinds(collection)[f"Old|code {letter}"] for letter in "ab"] == ["subject", "person"]


def test_a_keyword_past_the_cap_is_learned_when_taught_or_asked_about(collection, monkeypatch):
    monkeypatch.setattr("pictopic.collection.state.examples.MAX_KEYWORDS", 9)
    monkeypatch.setattr("pictopic.collection.state.examples.MIN_KEYWORDS", 9)
    alike = [[n for n in NUMBERS if shown(n) == pair] for pair in ([1, 2], [3, 4])]
    add(collection, lambda number: typed(number) + ["asked"] * (number in alike[0][:8]))
    assert collection.learn().not_yet >= 2
    collection.add_keyword("taught", map(path, alike[1][:8]))
    for keyword, numbers in zip(["asked", "taught"], alike, strict=True):
        offers = [each for each in collection.suggest(keyword=keyword, top=1) if each.suggestions]
        offers.sort(key=lambda offer: -offer.suggestions[0].probability)
        best = {offer.path for offer in offers[:10]}
        assert len(best.intersection(map(path, numbers))) >= 8


def test_everyday_subjects_stay_beside_a_few_keywords(collection):
    vectors = np.random.default_rng(0).normal(0, 0.05, (40, DIMENSION)) + np.eye(DIMENSION)[4]
    vectors[:, 32:] = 0
    collection.add_vectors(list(map(path, range(40))), vectors, [["mine"]] + [[]] * 39)
    assert collection.suggest(path(5), top=1)[0].suggestions[0].levels[-1] == "texture"


def test_versions_of_a_picture_suggest_one_anothers_keywords(collection, folder):
    for number in range(12):
        write_photo(folder / f"{number}.jpg", "green", keywords=["green"])
    original = write_photo(folder / "red.jpg", keywords=["heron", "People|Ann Lee"])
    (folder / "copy.jpg").write_bytes(
        original.read_bytes().replace(b"heron", b"egret").replace(b"Ann Lee", b"Bo Holm")
    )
    collection.index(folder)
    offered = {each.keyword: each.evidence for each in collection.suggest(original)[0].suggestions}
    assert offered["egret"] == "another version of the picture has it"
    assert "Bo Holm" not in offered


@pytest.mark.parametrize("taken", [["yesterday"], []])
def test_bad_capture_times_are_refused(collection, taken):
    with pytest.raises(PictopicError, match="capture time"):
        collection.add_vectors(["/a.jpg"], np.ones((1, DIMENSION)), taken=taken)


def test_looks_alone_order_an_occasion_but_do_not_offer_it(collection):
    vectors = np.random.default_rng(1).normal(0, 0.1, (200, DIMENSION))
    vectors[:50, 8] += 1
    keywords = [[f"Places|{'fjord' if n < 50 else 'town'}"] * (n % 2) for n in range(200)]
    collection.add_vectors([f"/{n}.jpg" for n in range(200)], unit(vectors), keywords)
    offers = [each for each in collection.suggest(keyword="fjord", top=1) if each.suggestions]
    offers.sort(key=lambda offer: -offer.suggestions[0].probability)
    assert {offer.path for offer in offers[:25]} == {f"/{n}.jpg" for n in range(0, 50, 2)}
    assert not any(offer.suggestions for offer in collection.suggest(keyword="fjord"))
    assert not any("inferred" in hit.why for hit in collection.search("fjord"))


@pytest.mark.real_model
def test_places_and_names_are_told_by_how_they_read(tmp_path):
    """None has enough photos for evidence, and the gazetteer has none of these places."""
    expected = {"Yosemite": "occasion", "Coney Island": "occasion", "Ingrid Nordahl": "person"}
    vectors = unit(np.random.default_rng(0).normal(size=(60, 768)))
    keywords = [["tiger", *list(expected)[number : number + 1]] for number in range(30)]
    taken = [datetime(2020, 1, 1) + timedelta(minutes=number) for number in range(60)]
    with Collection.open(tmp_path / "real") as photos:
        photos.add_vectors(list(map(path, range(60))), vectors, keywords + [[]] * 30, taken)
        assert expected.items() <= kinds(photos).items()
