import shutil
from pathlib import Path

import pytest
from colour_world import write_photo

from pictopic import Collection
from pictopic.collection import Ruling
from pictopic.collection.ingest import sources
from pictopic.collection.ingest.row_matching import Candidate, match_rows
from pictopic.collection.lightboxes.table import photo_table
from pictopic.errors import FileError, PictopicError

PASSED_ON = "its name has passed to another photo"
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


def by_name(collection):
    return {Path(photo.path).name: photo.keywords for photo in collection.photos()}


def shift(folder, numbers):
    for number in sorted(numbers, reverse=True):
        (folder / f"{number}.jpg").rename(folder / f"{number + 1}.jpg")


@pytest.fixture
def renumbered(collection, folder, tmp_path):
    """Photos 1 to 3 are now 2 to 4. The third had no row, and the row of 4.jpg had no photo."""
    for number in 1, 2, 3:
        write_photo(folder / f"{number}.jpg")
    table = tmp_path / "tags.csv"
    table.write_text("file,keywords\n1.jpg,one\n2.jpg,two\n4.jpg,four\n")
    collection.index(folder, tags=table)
    shift(folder, [1, 2, 3])
    write_photo(folder / "1.jpg", "blue")
    return table


@pytest.mark.parametrize("then", ["nothing", "touched", "given again", "edited"])
def test_rows_stay_with_renumbered_photos(collection, folder, renumbered, then):
    expected = {"1.jpg": [], "2.jpg": ["one"], "3.jpg": ["two"], "4.jpg": []}
    collection.index()
    if then != "nothing":
        renumbered.touch()
    if then == "edited":
        renumbered.write_text(renumbered.read_text().replace("one", "first"))
        expected["2.jpg"] = ["first"]
    report = collection.index(folder, tags=renumbered if then == "given again" else None)
    assert by_name(collection) == expected
    assert [row[1:] for row in report.unmatched_rows] == [("4.jpg", PASSED_ON)]


def test_rows_stay_with_renumbered_photos_on_another_drive(collection, folder, renumbered):
    collection.index()
    copy = shutil.copytree(folder, folder.with_name("copy"))
    shutil.rmtree(folder)
    collection.index(copy)
    collection.forget(folder)
    collection.index()
    assert by_name(collection) == {"1.jpg": [], "2.jpg": ["one"], "3.jpg": ["two"], "4.jpg": []}


def test_the_row_of_a_deleted_photo_is_not_its_successors(collection, folder, table):
    write_photo(folder / "later.jpg")
    collection.index(folder, tags=table)
    (folder / "a.jpg").unlink()
    collection.index()
    write_photo(folder / "a.jpg", "blue")
    assert collection.index().unmatched_rows == [(str(table), "a.jpg", PASSED_ON)]
    assert keywords(collection) == [[], ["two"]]


@pytest.mark.parametrize("scanned_between", [True, False])
def test_a_table_written_anew_means_the_new_names(collection, renumbered, scanned_between):
    if scanned_between:
        collection.index()
    renumbered.write_text("file,keywords\n1.jpg,new\n2.jpg,one; more\n3.jpg,two\n4.jpg,three\n")
    collection.index()
    assert keywords(collection) == [["new"], ["one", "more"], ["two"], ["three"]]


def test_one_photo_can_be_renamed_to_fit_its_row(collection, folder, table):
    typo = write_photo(folder / "latre.jpg")
    collection.index(folder, tags=table)
    typo.rename(folder / "later.jpg")
    collection.index()
    assert by_name(collection)["later.jpg"] == ["two"]


def test_a_copy_that_has_its_own_row_takes_no_other(collection, folder, table):
    collection.index(folder, tags=table)
    shutil.copy(folder / "a.jpg", folder / "later.jpg")
    collection.index()
    assert keywords(collection) == [["one"], ["two"]]


@pytest.mark.parametrize("to_another_drive", [True, False])
def test_a_table_moves_with_its_library(collection, folder, table, to_another_drive):
    table = table.rename(folder / "tags.csv")
    collection.index(folder, tags=table)
    new = folder.with_name("new")
    if to_another_drive:
        shutil.copytree(folder, new), shutil.rmtree(folder)
    else:
        folder.rename(new)
    collection.index(new)
    collection.forget(folder)
    write_photo(new / "later.jpg")
    assert collection.index().status.tables == [str(new / "tags.csv")]
    assert keywords(collection) == [["one"], ["two"]]
    (new / "tags.csv").write_text("file,keywords\na.jpg,three\n")
    collection.index()
    assert keywords(collection) == [["three"], []]


def test_an_unchanged_rescan_matches_nothing_but_still_reports(
    collection, folder, table, monkeypatch
):
    first = collection.index(folder, tags=table)
    collection.add_keyword("three", folder)
    monkeypatch.setattr(sources, "match_rows", None)
    assert collection.index().unmatched_rows == first.unmatched_rows
    assert collection.index(folder, tags=table).unmatched_rows == first.unmatched_rows


def test_encoding_and_column_are_remembered(collection, folder, table):
    table.write_bytes("file,il,tags\na.jpg,Muğla,sky\n".encode("cp1254"))
    collection.index(folder, tags=table, encoding="cp1254", column="il")
    table.write_bytes("file,il,tags\na.jpg,dağ,sky\n".encode("cp1254"))
    collection.index()
    assert keywords(collection) == [["dağ"]]
    table.touch()
    collection.index(folder, tags=table)
    assert keywords(collection) == [["dağ"]]
    with pytest.raises(PictopicError, match="name the keyword table that the encoding is for"):
        collection.index(folder, encoding="cp1250")


def test_a_guessed_encoding_is_reported_once(collection, folder, table):
    assert collection.index(folder, tags=table).guessed_encodings == []
    table.write_bytes("file,tags\na.jpg,Łódź\n".encode("cp1250"))
    [guess] = collection.index().guessed_encodings
    assert guess == (str(table), "read as Windows-1250, which gives Łódź")
    assert collection.index().guessed_encodings == []
    assert collection.index(folder, tags=table, encoding="cp1250").guessed_encodings == []


def test_the_csv_of_photos_reads_back_whole(collection, folder, tmp_path, encoder):
    lists = [["Places|France|Paris", "People|Paris", "sky"], ["=1+1", "a; b"], ["Doe, Jo"], ["-5"]]
    paths = [write_photo(folder / f"{number}.jpg") for number in range(len(lists))]
    collection.index(folder)
    collection.decide(
        Ruling(path, name, True) for path, names in zip(paths, lists, strict=True) for name in names
    )
    (tmp_path / "list.csv").write_bytes(photo_table(list(collection.photos())))
    with Collection.open(tmp_path / "second", model=encoder) as second:
        second.index(folder, tags=tmp_path / "list.csv")
        assert second.keywords() == collection.keywords()
        assert list(map(set, keywords(second))) == list(map(set, keywords(collection)))
