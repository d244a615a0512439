"""An index upgrades itself on opening, and derived data follows what it was derived from."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from colour_world import COLOURS, DIMENSION, write_photo

from pictopic import Collection
from pictopic.collection.state import subjects
from pictopic.errors import StoreError
from pictopic.store import migrations

KILLED_BEFORE_THE_COMMIT = """
import os, sys
from pictopic import Collection
from pictopic.store import database

migrate = database.migrate
database.migrate = lambda connection: (migrate(connection), os._exit(9))
Collection.open(sys.argv[1])
"""


def dump(index):
    with closing(sqlite3.connect(index / "catalogue.sqlite")) as catalogue:
        tables = catalogue.execute("SELECT sql FROM sqlite_schema ORDER BY name").fetchall()
        return catalogue.execute("PRAGMA user_version").fetchone()[0], tables


@pytest.fixture
def released(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("index-1.zip"), tmp_path / "released")
    return tmp_path / "released"


def test_the_steps_are_numbered_in_order():
    numbers = [int(step.name[:2]) for step in migrations.STEPS]
    assert numbers == list(range(1, migrations.FORMAT_VERSION + 1))


def test_a_migrated_index_has_the_tables_of_a_new_one_and_embeds_nothing(
    released, collection, encoder
):
    with Collection.open(released, model=encoder) as photos:
        assert photos.check() == []
        assert photos.index().embedded == encoder.images_seen == 0
    assert dump(released) == dump(collection.folder)


def test_a_kill_during_the_migration_leaves_the_old_index(released, encoder):
    before = dump(released)
    killed = subprocess.run([sys.executable, "-c", KILLED_BEFORE_THE_COMMIT, released])
    assert (killed.returncode, dump(released)) == (9, before)
    with Collection.open(released, model=encoder) as photos:
        assert (photos.status().photos, len(photos.history())) == (24, 3)


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(StoreError, match=r"needs SQLite 3\.35"):
        Collection.open(tmp_path)


def test_another_general_vocabulary_gives_the_scores_of_a_new_index(
    collection, folder, encoder, tmp_path, monkeypatch
):
    def scores(index):
        with Collection.open(index, model=encoder) as photos:
            if not photos.status().photos:
                photos.index(folder)
            return {hit.path: hit.score for hit in photos.search("red", cut_off=False)}

    for number, colour in enumerate([*COLOURS] * 2):
        write_photo(folder / f"{number}.jpg", colour)
    before = scores(collection.folder)
    monkeypatch.setattr(subjects, "general_vocabulary", lambda: ["green", "texture", "sofa"])
    after = scores(collection.folder)
    assert encoder.images_seen == 8
    assert after == pytest.approx(scores(tmp_path / "new"), abs=0.1)
    assert after != pytest.approx(before, abs=0.1)


def test_an_open_reader_sees_a_vector_that_was_replaced(collection, encoder):
    red, green = np.eye(DIMENSION)[:2]
    collection.add_vectors(["/a.jpg", "/b.jpg"], [red, green])
    with Collection.open(collection.folder, model=encoder) as reader:
        before = reader.search("red", cut_off=False)
        collection.add_vectors(["/a.jpg", "/b.jpg"], [green, red])
        after = reader.search("red", cut_off=False)
    assert [os.path.basename(hit.path) for hit in after] == ["b.jpg", "a.jpg"]
    assert [hit.score for hit in after] == pytest.approx([hit.score for hit in before])


def test_a_forgotten_photos_id_is_not_given_again(collection, tmp_path):
    collection.index(write_photo(tmp_path / "old" / "a.jpg").parent)
    [forgotten] = collection.ids(tmp_path / "old")
    collection.forget(tmp_path / "old")
    collection.index(write_photo(tmp_path / "new" / "b.jpg").parent)
    assert collection.ids(tmp_path / "new") == [forgotten + 1]
    assert len(collection.search("red")) == 1
