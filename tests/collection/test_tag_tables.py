from pathlib import Path

import pytest
from colour_world import write_photo

from pictopic.collection.ingest.row_matching import Candidate, match_rows
from pictopic.errors import FileError

PATHS = ["2019/a.jpg", "2020/a.jpg", "2020/Über.JPG", "raw/b.nef", "raw/b.jpg", "top.jpg"]
PHOTOS = [
    Candidate(number, f"/data/pics/{path}", "/data/pics") for number, path in enumerate(PATHS)
]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("/data/pics/2019/a.jpg", ["2019/a.jpg"]),
        ("./2020/a.jpg", ["2020/a.jpg"]),
        ("C:/Users/x/Pictures/2019/a.jpg", ["2019/a.jpg"]),
        ("C:/Users/x/Pictures/top.jpg", ["top.jpg"]),
        ("u\u0308ber.jpg", ["2020/Über.JPG"]),
        ("b", ["raw/b.nef", "raw/b.jpg"]),
        ("b.nef", ["raw/b.nef"]),
        ("2021/a.jpg", []),
        ("2019/Über.JPG", []),
        ("a.jpg", []),
        (".", []),
    ],
)
def test_a_row_names_its_photo(name, expected):
    matches = match_rows([name], PHOTOS)
    assert [PATHS[number] for number in matches.photos[name]] == expected
    assert bool(matches.ambiguous) == (name == "a.jpg")


def test_a_photo_takes_the_closest_of_the_rows_from_a_wider_archive():
    photos = [Candidate(1, "/data/2020/a.jpg", "/data/2020")]
    assert match_rows(["2019/a.jpg", "2020/a.jpg"], photos).photos == {"2020/a.jpg": [1]}
    assert match_rows(["2018/a.jpg", "2019/a.jpg"], photos).photos == {}


def keywords(collection):
    return [photo.keywords for photo in collection.photos()]


@pytest.fixture
def table(tmp_path, folder):
    write_photo(folder / "a.jpg")
    (tmp_path / "tags.csv").write_text("file,keywords\na.jpg,one\nlater.jpg,two\n")
    return tmp_path / "tags.csv"


def test_rows_outlive_their_file_and_wait_for_their_photo(collection, folder, table):
    report = collection.index(folder, tags=table)
    assert report.unmatched_rows == [(str(table), "later.jpg", "matches no photo")]
    table.unlink()
    write_photo(folder / "later.jpg")
    assert collection.index().unmatched_rows == []
    assert keywords(collection) == [["one"], ["two"]]


def test_an_edited_table_is_read_again_even_for_a_renamed_photo(collection, folder, table):
    collection.index(folder, tags=table)
    (folder / "a.jpg").rename(folder / "renamed.jpg")
    table.write_text("file,keywords\na.jpg,three\n")
    collection.index()
    assert keywords(collection) == [["three"]]


def test_a_table_that_has_become_unreadable_loses_nothing(collection, folder, table):
    collection.index(folder, tags=table)
    table.write_bytes(b"")
    assert [Path(path) for path, _ in collection.index().unreadable] == [table]
    assert keywords(collection) == [["one"]]


def test_a_table_applies_only_to_the_folders_it_came_with(collection, folder, table, tmp_path):
    collection.index(folder, tags=table)
    collection.index(write_photo(tmp_path / "second" / "later.jpg").parent)
    assert keywords(collection) == [["one"], []]


def test_a_table_can_be_forgotten(collection, folder, table):
    collection.index(folder, tags=table)
    assert collection.forget(table) == 0
    collection.index()
    assert keywords(collection) == [[]]


def test_a_missing_table_stops_the_run_before_it_starts(collection, folder, table):
    with pytest.raises(FileError, match=r"typo\.csv"):
        collection.index(folder, tags=table.with_name("typo.csv"))
    assert collection.status().photos == 0
