from pathlib import Path

import pytest
from colour_world import COLOURS, write_photo

from pictopic import Collection, PictopicError
from pictopic.collection import Ruling
from pictopic.errors import AmbiguousKeyword, FileError

TERMS = """[Colours]
\tWarm
\t\tRed
\t\t\t{Crimson}
\t\t\t{Rubrum vivum}
\t\tYellow
\tGreen
\tBlue
Birds
\tRobin
\tCrane
Machines
\tCrane
"""
RED = "Colours", "Warm", "Red"


@pytest.fixture
def terms(tmp_path):
    (tmp_path / "terms.txt").write_text(TERMS)
    return tmp_path / "terms.txt"


@pytest.fixture
def photos(collection, folder, terms):
    for colour in COLOURS:
        for number in range(3):
            write_photo(folder / f"{colour}-{number}.jpg", colour)
    collection.index(folder, vocabulary=terms)
    return collection


def paths(terms):
    return [term.keyword for term in terms]


def test_a_vocabulary_is_remembered_read_again_and_forgotten(photos, terms):
    assert photos.status().vocabulary_files == [str(terms)]
    assert paths(photos.vocabulary(parent="")) == ["Colours", "Birds", "Machines"]
    assert paths(photos.vocabulary("CRIM")) == ["Colours|Warm|Red"]
    terms.write_text("Sea\n")
    photos.index()
    assert paths(photos.vocabulary()) == ["Sea"]
    terms.unlink()
    assert [problem.path for problem in photos.index().unreadable] == [str(terms)]
    assert paths(photos.vocabulary()) == ["Sea"]
    assert photos.forget(terms) == 0
    assert (photos.vocabulary(), photos.status().photos) == ([], 12)


def test_a_bad_vocabulary_stops_the_run_before_anything_changes(collection, folder, terms):
    write_photo(folder / "a.jpg")
    terms.write_text("{Crimson}\n")
    with pytest.raises(FileError, match="follows no term"):
        collection.index(folder, vocabulary=terms)
    assert collection.status().photos == 0


def test_encoding_goes_on_where_it_was_interrupted(tmp_path, encoder, terms):
    terms.write_text("".join(f"species {number}\n" for number in range(400)))
    seen = []

    def interrupt(stage, done, total):
        if "vocabulary" in stage:
            seen.append(done)
            if len(seen) == 3:
                raise KeyboardInterrupt

    with Collection.open(tmp_path / "index", model=encoder, progress=interrupt) as photos:
        with pytest.raises(KeyboardInterrupt):
            photos.index(vocabulary=terms)
        photos.index(vocabulary=terms)
        photos.index(vocabulary=terms)
    assert seen == [0, 128, 256, 256, 384, 400]


def test_a_name_or_synonym_stands_for_its_term(photos, folder):
    photos.add_keyword("red", folder / "red-0.jpg")
    photos.add_keyword("crimson", folder / "red-1.jpg")
    photos.add_keyword("warm|RED", folder / "red-2.jpg")
    assert photos.keywords() == {RED: 3}
    assert [term.photos for term in photos.vocabulary(parent="colours")] == [3, 0, 0]
    with pytest.raises(AmbiguousKeyword):
        photos.add_keyword("crane", folder / "red-0.jpg")


def test_keywords_outside_are_listed_and_merged_as_one_action(photos, folder):
    given = ["red", "crimson", "Warm|Yellow", "People|Robin", "crane", "holiday", "Colours|Blue"]
    for number, keyword in enumerate(given):
        write_photo(folder / f"more-{number}.jpg", keywords=[keyword])
    photos.index()
    before = photos.keywords()
    assert {e.keyword: (e.into, e.reason, e.sure) for e in photos.outside_vocabulary()} == {
        "red": ("Colours|Warm|Red", "name", True),
        "crimson": ("Colours|Warm|Red", "synonym", True),
        "Warm|Yellow": ("Colours|Warm|Yellow", "name", True),
        "People|Robin": ("Birds|Robin", "name", False),
        "crane": ("Birds|Crane", "name", False),
        "holiday": (None, None, False),
    }
    assert photos.merge_into_vocabulary() == 3
    assert photos.keywords()[RED] == 2
    assert photos.merge_into_vocabulary() == 0
    assert photos.merge_into_vocabulary({"crane": "Machines|Crane"}) == 1
    with pytest.raises(PictopicError, match="not a term"):
        photos.merge_into_vocabulary({"holiday": "Leisure"})
    photos.undo()
    photos.undo()
    assert photos.keywords() == before


def test_the_export_has_the_vocabulary_the_keywords_and_their_synonyms(photos, folder, tmp_path):
    photos.add_keyword("Birds|Owl", folder / "red-0.jpg")
    photos.add_keyword("Oslo, Norway", folder / "red-0.jpg")
    lent = {("Birds", "Owl"): ["Strix"], ("Unused",): ["Idle"]}
    photos._store.vocabularies.set_synonyms("a catalogue", lent)
    assert photos.export_vocabulary(tmp_path / "out.txt") == {"Oslo, Norway": "Oslo Norway"}
    expected = TERMS.replace("Machines", "\tOwl\n\t\t{Strix}\nMachines") + "Oslo Norway\n"
    assert (tmp_path / "out.txt").read_text() == expected


def test_synonyms_work_in_search_and_completion(photos, folder):
    def found(query):
        return sorted(Path(hit.path).name for hit in photos.search(query))

    reds = ["red-0.jpg", "red-1.jpg", "red-2.jpg"]
    photos._store.vocabularies.set_synonyms("a catalogue", {("Pets", "Rex"): ["Canis lupus"]})
    assert found("Rubrum vivum") == reds  # before any photo has the term
    photos.add_keyword("Pets|Rex", folder / "blue-0.jpg")
    photos.add_keyword("Red", folder / "red-0.jpg")
    photos.decide([Ruling(folder / "red-1.jpg", ("crimson",), True)])
    assert "blue-0.jpg" in found("canis lupus")
    assert found("keyword:crimson") == found("keyword:red") == reds[:2]
    assert [(each.levels, each.photos, each.query) for each in photos.complete("a rubr")] == [
        (RED, 1, "a Red")
    ]
    assert [each.levels for each in photos.complete("rob")] == [("Birds", "Robin")]


def offered(photos, path, **options):
    return [each.keyword for each in photos.suggest(path, **options)[0].suggestions]


def test_terms_are_suggested_and_reviewed_before_they_have_examples(photos, folder):
    red = "Colours|Warm|Red"
    assert offered(photos, folder / "red-0.jpg") == [red]
    assert offered(photos, folder / "red-0.jpg", keyword="crimson") == [red]
    assert offered(photos, folder / "red-0.jpg", keyword="Warm") == ["Colours|Warm"]
    assert [each.keyword for each in photos.audit(keyword="red")] == [red] * 3
    assert len(photos.audit()) == 12
    photos.remove_keyword("red", folder / "red-0.jpg")
    photos.remove_keyword("Warm", folder / "yellow-0.jpg")
    assert red not in offered(photos, folder / "red-0.jpg", top=5)
    assert offered(photos, folder / "yellow-0.jpg") == []
    assert photos.decide_suggestions(accept=True, above=0.5, keyword="blue") == 3
    assert photos.keywords() == {("Colours", "Blue"): 3}


def test_a_keyword_outside_is_offered_as_its_term_and_only_once(photos, folder):
    photos.decide([Ruling(folder / f"red-{n}.jpg", ("crimson",), True) for n in (0, 1)])
    assert offered(photos, folder / "red-0.jpg") == []
    assert offered(photos, folder / "red-2.jpg") == ["Colours|Warm|Red"]


def test_a_decision_moves_a_term_for_similar_photos(photos, folder):
    def chance(name, keyword):
        return photos.suggest(folder / name, keyword=keyword, top=1)[0].suggestions[0].probability

    before = chance("green-1.jpg", "Green"), chance("blue-1.jpg", "Robin")
    photos.remove_keyword("Green", folder / "green-0.jpg")
    photos.add_keyword("Robin", folder / "blue-0.jpg")
    assert chance("green-1.jpg", "Green") < before[0] - 0.2
    assert chance("blue-1.jpg", "Robin") > before[1] + 0.2


def test_a_file_of_words_can_be_tried_and_accepted_without_keeping_it(photos, folder, terms):
    photos.forget(terms)
    everything = offered(photos, folder / "red-0.jpg", words=terms, top=30)
    assert everything[0] == "Colours|Warm|Red"
    assert not any(sign in keyword for keyword in everything for sign in "[{")
    assert "Colours" not in everything
    assert photos.decide_suggestions(accept=True, above=0.5, words=terms) == 12
    assert photos.keywords()[RED] == 3


def test_names_of_people_and_places_are_not_guessed_from_looks(photos, folder, terms):
    terms.write_text("People|Anna Red\nPlaces|Blue Ridge\nWorkflow|green\nPaint|yellow\n")
    photos.index()
    assert {each.keyword for each in photos.audit()} == {"Paint|yellow"}
    assert offered(photos, folder / "red-0.jpg", keyword="Anna Red", top=1) == []
    photos.add_keyword("Blue Ridge", folder / "blue-0.jpg")
    photos.set_keyword_kind("Places", "subject")
    assert offered(photos, folder / "blue-1.jpg") == ["Places|Blue Ridge"]
