"""Decisions of format 1 keep their effect. `make_decisions.py` recorded what that was."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pictopic import Collection


def keywords(photos):
    return {
        Path(photo.path).stem: [sorted(photo.keywords), sorted(map("|".join, photo.hierarchy))]
        for photo in photos.photos()
    }


@pytest.fixture
def home(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("decisions-1.zip"), tmp_path / "released")
    return tmp_path / "released"


def assert_every_step_as_released(photos, home):
    expected = json.loads((home / "states.json").read_text())
    states = [keywords(photos)]
    while photos.undo():
        states.append(keywords(photos))
    assert states == expected
    while photos.redo():
        states.pop()
        assert keywords(photos) == states[-1]
    assert len(states) == 1


def test_in_an_index(home, encoder):
    with Collection.open(home / "index", model=encoder) as photos:
        assert photos.check() == []
        assert_every_step_as_released(photos, home)


def test_in_an_index_whose_written_sidecars_are_read_again(home, encoder):
    with Collection.open(home / "index", model=encoder) as photos:
        assert photos.index(home / "photos").moved == 5
        assert_every_step_as_released(photos, home)


@pytest.mark.parametrize("source", ["export.jsonl", "index/decisions-backup.jsonl"])
def test_in_a_file(home, collection, source):
    collection.index(home / "untouched")
    assert collection.import_decisions(home / source)[1] == []
    assert_every_step_as_released(collection, home)


def test_exported_again(home, collection, encoder):
    with Collection.open(home / "index", model=encoder) as photos:
        photos.export_decisions(home / "again.jsonl")
    collection.index(home / "untouched")
    collection.import_decisions(home / "again.jsonl")
    assert_every_step_as_released(collection, home)


def test_a_repeated_parent_is_no_keyword_even_before_the_next_scan(home, encoder):
    with closing(sqlite3.connect(home / "index" / "catalogue.sqlite")) as catalogue, catalogue:
        catalogue.execute("""INSERT INTO keywords VALUES (1000, '["France"]')""")
        catalogue.execute("INSERT INTO tags SELECT id, 0, 9, 1000, 0 FROM photos")
    with Collection.open(home / "index", model=encoder) as photos:
        with_france = [stem for stem, (names, _) in keywords(photos).items() if "France" in names]
    assert sorted(with_france) == ["a", "c", "d", "e"]  # b has Places|France|Paris
