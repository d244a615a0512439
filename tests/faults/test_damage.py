"""Damaged files, an index from a newer version, and what `check` makes of them."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress

import numpy as np
import pytest
from colour_world import DIMENSION, write_photo

from pictopic import Collection
from pictopic.encoders import load_encoder
from pictopic.errors import FileError, StoreError


def overwrite(path, filler):
    data = bytearray(path.read_bytes())
    start, length = len(data) // 2, len(data) // 4
    data[start : start + length] = filler(length)
    path.write_bytes(data)


DAMAGE = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "zeroed": lambda path: overwrite(path, bytes),
    "scrambled": lambda path: overwrite(path, np.random.default_rng(0).bytes),
}
each_damage = pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)


def checked(archive):
    with archive.open() as photos:
        return [(damage.part, damage.repaired) for damage in photos.check()]


def sql(archive, *statements):
    with closing(sqlite3.connect(archive.index / "catalogue.sqlite")) as catalogue, catalogue:
        for statement in statements:
            catalogue.execute(statement)


@each_damage
@pytest.mark.parametrize("mend", ["check", "index"])
def test_vectors_are_made_again(decided, damage, mend):
    expected = decided.state()
    damage(decided.index / "vectors.bin")
    with decided.open() as photos, pytest.raises(StoreError, match="pictopic check"):
        photos.search("red")
    assert checked(decided) == [("vectors", True)] if mend == "check" else decided.scan().embedded
    assert (decided.state(), checked(decided)) == (expected, [])


def test_a_vector_with_no_file_stays_reported_until_it_is_added_again(collection):
    def add():
        collection.add_vectors(["/elsewhere/a.jpg"], np.eye(DIMENSION)[:1], [["rose"]])

    add()
    (collection.folder / "vectors.bin").unlink()
    for _ in range(2):
        assert [damage.repaired for damage in collection.check()] == [False]
    assert [photo.keywords for photo in collection.photos()] == [["rose"]]
    add()
    assert collection.check() == []


@each_damage
def test_learning_is_done_again(decided, damage):
    expected = decided.state()
    damage(max((decided.index / "learned").iterdir(), key=lambda path: path.stat().st_size))
    with decided.open() as photos, suppress(StoreError):
        photos.search("red"), photos.status(), photos.audit()  # at worst, a message
    assert set(checked(decided)) <= {("learning", True)}
    assert (decided.state(), checked(decided)) == (expected, [])


@each_damage
def test_the_backup_is_made_whole(decided, damage):
    damage(decided.index / "decisions-backup.jsonl")
    assert checked(decided) == [("backup", True)]
    assert (decided.recovered(), checked(decided)) == (decided.keywords(), [])


def test_a_damaged_line_of_a_backup_is_named_and_the_rest_imported(decided):
    backup = shutil.copy(decided.index / "decisions-backup.jsonl", decided.home)
    with open(backup, "r+b") as file:
        file.write(b"\n\0\x81\xff")
    with decided.open(decided.home / "new") as photos:
        photos.index(decided.folder, tags=decided.table)
        assert photos.import_decisions(backup) == (2, ["line 2: damaged or cut short"])


@each_damage
def test_decisions_outlive_the_catalogue(decided, damage):
    shutil.copy(decided.photo(0), decided.folder / "copy.jpg")
    write_photo(decided.photo(3), "blue")
    decided.scan()
    decided.photo(3).rename(decided.folder / "edited, then moved.jpg")
    decided.scan()
    expected = decided.keywords()
    expected[str(decided.folder / "copy.jpg")].remove("garden")  # the table names the original
    damage(decided.index / "catalogue.sqlite")
    try:
        with decided.open() as photos:
            [message] = [damage.problem for damage in photos.check() if not damage.repaired]
    except StoreError as error:
        message = str(error)
    assert "pictopic keyword import" in message
    assert decided.recovered() == expected


def test_a_recovery_folder_by_folder_keeps_the_order_of_decisions(decided):
    with decided.open() as photos:
        photos.add_keyword("draft", decided.photo(1))
        photos.remove_keyword("draft", decided.folder)
    with decided.open(decided.home / "new") as photos:
        for season in "autumn", "spring":
            photos.index(decided.folder / season, tags=decided.table)
            photos.import_decisions(decided.index / "decisions-backup.jsonl")
    assert decided.keywords(decided.home / "new") == decided.keywords()


def test_an_export_cannot_replace_the_backup(decided):
    with decided.open() as photos, pytest.raises(FileError, match="automatic backup"):
        photos.export_decisions(decided.index / "decisions-backup.jsonl")


def test_the_full_text_index_is_rebuilt(decided):
    sql(decided, "DELETE FROM photo_words_data WHERE id > 10")
    assert checked(decided) == [("catalogue", True)]
    with decided.open() as photos:
        assert len(photos.search("spring")) == 10


def test_an_index_from_a_newer_version_is_left_untouched(decided):
    sql(decided, "PRAGMA user_version = 99")
    before = {path: path.read_bytes() for path in decided.index.glob("*.*")}
    with pytest.raises(StoreError, match="upgrade pictopic"):
        Collection.open(decided.index)
    assert {path: path.read_bytes() for path in before} == before


@pytest.fixture(scope="module")
def converted(tiny_model, tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PICTOPIC_CACHE", str(cache))
        encoder = load_encoder(str(tiny_model))
        found = encoder.cache_dir, encoder.encode_texts(["dog"])
        del encoder  # Windows would not let its files be converted again
        yield found


@pytest.mark.parametrize("pattern", ["image-int8*", "text-int8*", "token*", "*.npz", "model.json"])
def test_a_converted_model_is_converted_again(converted, tiny_model, collection, folder, pattern):
    files, dog = converted
    with Collection.open(collection.folder, model=tiny_model) as photos:
        write_photo(folder / "a.jpg")
        photos.index(folder)
    for path in files.glob(pattern):
        DAMAGE["scrambled"](path)
        os.utime(path, (0, 0))  # a failing disk leaves no trace in a file's time
    with Collection.open(collection.folder) as photos:
        assert all(damage.repaired for damage in photos.check())
        assert photos.search(like=folder / "a.jpg")[0].path == str(folder / "a.jpg")
        assert photos.check() == []
    np.testing.assert_array_equal(load_encoder(str(tiny_model)).encode_texts(["dog"]), dog)


@pytest.mark.parametrize(("name", "time"), [("tokenizer.model", 0), ("tokens.npy", 2**32)])
def test_a_text_model_that_fails_or_was_written_to_mends_itself(converted, tiny_model, name, time):
    files, dog = converted
    content = (files / name).read_bytes()
    (files / name).write_bytes(content[:200] + bytes(len(content) - 200))
    os.utime(files / name, (time, time))
    np.testing.assert_array_equal(load_encoder(str(tiny_model)).encode_texts(["dog"]), dog)


def test_the_command(pictopic, tiny_model, folder, tmp_path):
    write_photo(folder / "a.jpg")
    pictopic("index", folder, "--model", tiny_model)
    assert pictopic("check") == "The index is sound.\n"
    (tmp_path / "index" / "vectors.bin").unlink()
    assert "pictopic check" in pictopic("search", "red", status=1)
    away = folder.rename(tmp_path / "unplugged")
    pictopic("check", status=1)
    away.rename(folder)
    assert pictopic("index") == "1 photo: 1 embedded\n"
    (tmp_path / "index" / "vectors.bin").unlink()
    assert [(each["part"], each["repaired"]) for each in pictopic.json("check")] == [
        ("vectors", True)
    ]
