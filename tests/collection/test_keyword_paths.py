"""A keyword is its whole path."""

from pathlib import Path

import pytest
from colour_world import write_photo

from pictopic.errors import AmbiguousKeyword

TYPED = {
    "a": ["People|Paris", "jet"],
    "b": ["Places|France|Paris", "Places|France|Lyon"],
    "c": ["Animals|Cats|tiger", "car", "cars"],
    "d": ["tiger"],
}


def paths(collection):
    found = {}
    for photo in collection.photos():
        flat = set(photo.keywords) - {levels[-1] for levels in photo.hierarchy}
        found[Path(photo.path).stem] = sorted([*flat, *map("|".join, photo.hierarchy)])
    return found


def stems(found):
    return sorted(Path(each.path).stem for each in found)


@pytest.fixture
def photos(collection, folder):
    for stem, keywords in TYPED.items():
        write_photo(folder / f"{stem}.jpg", keywords=keywords)
    collection.index(folder)
    return collection


def test_a_name_that_fits_two_keywords_finds_both_and_changes_neither(photos, folder):
    assert stems(photos.search("keyword:paris")) == ["a", "b"]
    assert stems(photos.search("keyword:france|paris")) == ["b"]
    assert stems(photos.search("keyword:|tiger")) == ["d"]
    for change in (
        lambda: photos.add_keyword("paris", folder),
        lambda: photos.remove_keyword("paris", folder),
        lambda: photos.merge_keywords("paris", "x"),
        lambda: photos.merge_keywords("jet", "paris"),
        lambda: photos.delete_keyword("paris"),
        lambda: photos.remove_wrong(above=0.5, keyword="paris"),
        lambda: photos.decide_suggestions(accept=True, above=0.5, keyword="paris"),
    ):
        with pytest.raises(AmbiguousKeyword, match=r'"People\|Paris", "Places\|France\|Paris"'):
            change()
    assert photos.history() == []
    photos.remove_keyword("people|paris", folder)
    assert stems(photos.search("keyword:paris")) == ["b"]


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("People|Paris", "Hilton", {"a": ["People|Hilton", "jet"]}),
        ("Cats|tiger", "cats", {"c": ["Animals|Cats", "car", "cars"]}),
        ("tiger", "animals|cats|tiger", {"d": ["Animals|Cats|tiger"]}),
        ("France", "places|EU|France", {"b": ["Places|EU|France|Lyon", "Places|EU|France|Paris"]}),
        ("France", "|France", {"b": ["France|Lyon", "France|Paris"]}),
        ("France", "Places", {"b": ["Places|Lyon", "Places|Paris"]}),
        ("France", "Lyon", {"b": ["Places|France|Lyon", "Places|France|Lyon|Paris"]}),
        ("lyon", "LYON", {"b": ["Places|France|LYON", "Places|France|Paris"]}),
    ],
)
def test_a_merge_moves_one_branch(photos, old, new, changed):
    before = paths(photos)
    assert photos.merge_keywords(old, new) == 1
    assert paths(photos) == before | changed
    photos.undo()
    assert paths(photos) == before


def test_delete_takes_a_branch_from_the_photos_that_have_it_now(photos, folder):
    before = paths(photos)
    assert photos.delete_keyword("France") == 1
    write_photo(folder / "e.jpg", keywords=["Places|France"])
    photos.index()
    assert paths(photos) == before | {"b": [], "e": ["Places|France"]}
    photos.undo()
    assert paths(photos)["b"] == before["b"]


def test_what_was_undone_or_removed_does_not_shape_what_is_typed_next(photos, folder):
    photos.add_keyword("Wrong|OSLO", folder / "d.jpg")
    photos.undo()
    photos.remove_keyword("lyon", folder)
    photos.add_keyword("Oslo", folder / "d.jpg")
    photos.add_keyword("lyon", folder / "d.jpg")
    assert paths(photos)["d"] == ["Oslo", "lyon", "tiger"]


def test_a_new_child_spells_its_parent_as_the_other_children_do(photos, folder):
    for stem in "ef":
        write_photo(folder / f"{stem}.jpg", keywords=["people"])
    photos.index()
    photos.add_keyword("PEOPLE|Anna", folder / "d.jpg")
    photos.merge_keywords("jet", "people|Jet")
    photos.merge_keywords("People|Paris", "People|PARIS")
    found = paths(photos)
    assert found["a"] == ["People|Jet", "People|PARIS"]
    assert found["d"] == ["People|Anna", "tiger"]
    assert found["e"] == ["people"]


def test_a_new_case_reaches_reasons(photos):
    photos.merge_keywords("jet", "Jet")
    assert 'keyword "Jet"' in photos.search("jet")[0].why
    photos.undo()
    assert 'keyword "jet"' in photos.search("jet")[0].why


def test_removing_a_duplicate_does_not_reject_the_keyword_that_it_is_merged_into(photos, folder):
    write_photo(folder / "e.jpg", keywords=["cars"])
    for number in range(10):
        write_photo(folder / f"other{number}.jpg", "blue")
    photos.index()
    photos.remove_keyword("cars", folder / "c.jpg")
    photos.merge_keywords("cars", "car")
    photos.learn()
    assert stems(photos.search("car", cut_off=False)[:2]) == ["c", "e"]


def test_a_tables_bare_name_goes_with_the_files_path(photos, folder, tmp_path):
    (table := tmp_path / "tags.csv").write_text("file,keywords\nb.jpg,lyon\n")
    photos.index(folder, tags=table)
    photos.merge_keywords("lyon", "Lugdunum")
    assert paths(photos)["b"] == ["Places|France|Lugdunum", "Places|France|Paris"]


def test_namesakes_are_learned_suggested_and_accepted_apart(collection, folder):
    for colour, keyword in ("red", "Cars|Ford|Mustang"), ("green", "Animals|Mustang"):
        for number in range(12):
            write_photo(folder / f"{colour}{number}.jpg", colour, keywords=[keyword] * (number > 0))
    collection.index(folder)
    [offer] = collection.suggest(folder / "red0.jpg", top=1)
    [best] = offer.suggestions
    assert (best.keyword, best.levels) == ("Cars|Ford|Mustang", ("Cars", "Ford", "Mustang"))
    assert {"red0", "green0"} <= set(stems(collection.search("mustang")))
    assert collection.synonyms() == []
    collection.decide_suggestions(accept=True, above=0.5)
    assert collection.keywords() == {("Cars", "Ford", "Mustang"): 12, ("Animals", "Mustang"): 12}
