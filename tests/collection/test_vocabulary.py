import pytest
from colour_world import COLOURS, write_photo

from pictopic import Collection, PictopicError
from pictopic.errors import AmbiguousKeyword, FileError

TERMS = """[Colours]
\tWarm
\t\tRed
\t\t\t{Crimson}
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
