"""Undo and redo, also after sidecars were written, and a catalogue older than its backup."""

import shutil
from pathlib import Path

import pytest
from colour_world import write_photo, xmp

from pictopic import Collection

BEFORE = {"a": ["car", "old"], "b": ["cars"]}
AFTER = {"a": ["automobile", "new"], "b": ["car"]}


def keywords(collection):
    return {Path(photo.path).stem: sorted(photo.keywords) for photo in collection.photos()}


def decide(photos, folder):
    photos.merge_keywords("car", "automobile")
    photos.merge_keywords("cars", "car")
    photos.remove_keyword("old", folder / "a.jpg")
    photos.add_keyword("new", folder / "a.jpg")


def undo_all(photos):
    while photos.undo():
        pass


@pytest.fixture
def photos(collection, folder):
    for stem, typed in BEFORE.items():
        write_photo(folder / f"{stem}.jpg", keywords=typed)
    collection.index(folder)
    return collection


@pytest.fixture
def written(photos, folder):
    decide(photos, folder)
    assert len(photos.write_sidecars(apply=True).changes) == 2
    return photos


def test_undo_works_after_a_write_and_a_move_or_a_copy(written, folder):
    files = list(folder.iterdir())
    (folder / "trip").mkdir()
    for file in files:
        shutil.copy(file, folder / "trip" / file.name.replace("b.", "copy."))
    for file in folder.glob("a.*"):
        file.unlink()
    written.index()
    assert keywords(written) == AFTER | {"copy": ["car"]}
    undo_all(written)
    assert keywords(written) == BEFORE | {"copy": ["cars"]}
    assert len(written.write_sidecars(apply=True).changes) == 3


def test_an_outside_edit_adds_and_removes_only_what_it_changed(written, folder):
    (folder / "a.jpg.xmp").write_text(xmp(["new", "theirs"]))
    (folder / "b.jpg.xmp").write_text(xmp(["car"], rating=3))
    written.index()
    assert keywords(written) == {"a": ["new", "theirs"], "b": ["car"]}
    undo_all(written)
    assert keywords(written) == {"a": ["old", "theirs"], "b": ["cars"]}


def test_an_undone_keyword_that_left_the_sidecar_can_be_typed_again(written, folder):
    written.undo()
    for typed in ["automobile"], ["automobile", "new"]:
        (folder / "a.jpg.xmp").write_text(xmp(typed))
        written.index()
        assert keywords(written)["a"] == typed


@pytest.mark.parametrize("source", ["export.jsonl", "index/decisions-backup.jsonl"])
def test_an_import_applies_no_merge_twice(written, folder, tmp_path, encoder, source):
    written.export_decisions(tmp_path / "export.jsonl")
    with Collection.open(tmp_path / "fresh", model=encoder) as fresh:
        fresh.index(folder)
        fresh.import_decisions(tmp_path / source)
        assert keywords(fresh) == AFTER
        undo_all(fresh)
        assert keywords(fresh) == BEFORE


def test_every_client_can_redo_until_something_else_is_decided(photos, folder, encoder):
    decide(photos, folder)
    history = photos.history()
    undo_all(photos)
    with Collection.open(photos.folder, model=encoder) as other:
        assert other.history(undone=True) == history
        assert [other.redo() for _ in range(5)] == [*history, None]
    assert keywords(photos) == AFTER
    photos.undo()
    photos.add_keyword("other", folder)
    assert (photos.redo(), photos.check()) == (None, [])


def test_undo_tells_how_many_photos_change_and_passes_over_forgotten_ones(photos, folder, tmp_path):
    photos.add_keyword("car", folder)
    photos.index(away := write_photo(tmp_path / "away" / "c.jpg").parent)
    photos.add_keyword("lost", away)
    photos.forget(away)
    while (change := photos.step_back()).action.label == "add lost":
        assert change.photos == 0
    assert (change.action.label, change.photos) == ("add car", 1)


@pytest.mark.parametrize("decides_on", [False, True])
def test_check_brings_an_older_catalogue_up_to_its_backup(folder, tmp_path, encoder, decides_on):
    index, catalogue = tmp_path / "own", tmp_path / "own" / "catalogue.sqlite"
    for stem, typed in BEFORE.items():
        write_photo(folder / f"{stem}.jpg", keywords=typed)
    with Collection.open(index, model=encoder) as photos:
        photos.index(folder)
        photos.add_keyword("mistake", folder)
    older = catalogue.read_bytes()
    with Collection.open(index, model=encoder) as photos:
        photos.undo()
        decide(photos, folder)
        photos.index(write_photo(folder / "c.jpg").parent)
        photos.add_keyword("late", folder / "c.jpg")
    catalogue.write_bytes(older)
    with Collection.open(index, model=encoder) as photos:
        if decides_on:
            photos.add_keyword("car", folder / "a.jpg")
        assert [(each.part, each.repaired) for each in photos.check()] == [("catalogue", True)]
        photos.index()
        again = {"a": ["automobile", "car", "new"]} if decides_on else {}
        assert keywords(photos) == AFTER | {"c": ["late"]} | again
        assert photos.check() == []


def test_check_does_not_follow_a_backup_that_lacks_an_undo(photos, folder):
    backup = photos.folder / "decisions-backup.jsonl"
    photos.add_keyword("mistake", folder)
    older = backup.read_bytes()
    photos.undo()
    photos.add_keyword("new", folder / "a.jpg")
    backup.write_bytes(older)
    assert [each.part for each in photos.check()] == ["backup"]
    assert keywords(photos) == BEFORE | {"a": ["car", "new", "old"]}
    assert photos.check() == []
