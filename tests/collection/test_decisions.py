import shutil
from pathlib import Path

import pytest
from colour_world import write_photo, xmp

from pictopic import Collection
from pictopic.errors import FileError, PictopicError
from pictopic.media.metadata.reading import read_metadata


@pytest.fixture
def photos(collection, folder):
    write_photo(folder / "a.jpg", keywords=["Plants|Rose", "auto"])
    write_photo(folder / "b.jpg", "blue", keywords=["car", "auto|wheel"])
    collection.index(folder)
    return collection


def keywords(collection):
    return {Path(photo.path).stem: sorted(photo.keywords) for photo in collection.photos()}


def test_decisions_outrank_files_and_outlive_rescans_moves_and_deletion(photos, folder, tmp_path):
    photos.remove_keyword("ROSE", folder / "a.jpg")
    photos.add_keyword("garden", folder / "a.jpg")
    away = (folder / "a.jpg").rename(tmp_path / "away.jpg")
    photos.index()
    away.rename(folder / "moved.jpg")
    (folder / "moved.xmp").write_text(xmp(["rose", "tulip"]))
    shutil.copy(folder / "moved.jpg", folder / "copy.jpg")
    photos.index()
    assert keywords(photos)["moved"] == ["garden", "tulip"]
    assert keywords(photos)["copy"] == ["auto", "garden"]
    assert photos.search("keyword:rose") == []


def test_a_known_keyword_is_added_in_the_owners_form(photos, folder):
    photos.add_keyword("rose", folder)
    assert photos.keywords()[("Plants", "Rose")] == 2


def test_a_merge_holds_for_later_photos_and_at_every_level(photos, folder):
    assert photos.merge_keywords("Auto", into="car") == 2
    write_photo(folder / "c.jpg", keywords=["AUTO"])
    photos.index()
    assert photos.keywords() == {("car",): 3, ("Plants", "Rose"): 1, ("car", "wheel"): 1}
    photos.undo()
    assert keywords(photos) == {"a": ["Rose", "auto"], "b": ["car", "wheel"], "c": ["AUTO"]}


def test_undo_goes_back_one_action_at_a_time(photos, folder):
    states = [keywords(photos)]
    for act in (
        lambda: photos.add_keyword("new", folder),
        lambda: photos.merge_keywords("new", into="auto"),
        lambda: photos.remove_keyword("auto", folder / "a.jpg"),
        lambda: photos.merge_keywords("auto", into="Auto"),
    ):
        act()
        states.append(keywords(photos))
    assert states.pop() == {"a": ["Rose"], "b": ["Auto", "car", "wheel"]}
    while photos.undo():
        assert keywords(photos) == states.pop()
    assert not states


@pytest.mark.parametrize("source", ["export.jsonl", "index/decisions-backup.jsonl"])
def test_decisions_move_to_a_new_index(photos, folder, tmp_path, encoder, source):
    photos.add_keyword("Trips|Oslo", folder / "a.jpg")
    photos.add_keyword("mistake", folder)
    photos.undo()
    with (tmp_path / "index" / "decisions-backup.jsonl").open("a") as backup:
        backup.write('\n{"format": 1, "key": "cut sho')
    photos.merge_keywords("auto", into="car")
    photos.export_decisions(tmp_path / "export.jsonl")
    fresh = Collection.open(tmp_path / "fresh", model=encoder)
    fresh.index(shutil.copytree(folder, tmp_path / "elsewhere"))
    left_out = ["line 5: damaged or cut short"] * ("backup" in source)
    assert fresh.import_decisions(tmp_path / source) == (2, left_out)
    assert fresh.import_decisions(tmp_path / source) == (0, left_out)
    assert fresh.keywords() == photos.keywords()


def test_mistakes_change_nothing(photos, folder, tmp_path):
    with pytest.raises(FileError, match="not in the index"):
        photos.add_keyword("x", [folder / "a.jpg", folder / "typo.jpg"])
    with pytest.raises(PictopicError, match="printable"):
        photos.add_keyword(" ", folder)
    with pytest.raises(PictopicError, match="no photo has"):
        photos.merge_keywords("atuo", into="car")
    (tmp_path / "other.jsonl").write_text('{"id": 1}')
    with pytest.raises(FileError, match="line 1"):
        photos.import_decisions(tmp_path / "other.jsonl")
    assert photos.history() == []


def test_sidecars_carry_the_decisions_to_other_programs(photos, folder, tmp_path, encoder):
    original = (folder / "a.jpg").read_bytes()
    photos.remove_keyword("auto", folder / "a.jpg")
    [change] = photos.write_sidecars().changes
    assert (change.removed, change.sidecar.exists()) == ((("auto",),), False)
    photos.write_sidecars(apply=True)
    photos.add_keyword("garden", folder / "a.jpg")
    assert photos.write_sidecars(apply=True).failed == []
    fresh = Collection.open(tmp_path / "fresh", model=encoder)
    fresh.index(folder)
    assert fresh.keywords() == photos.keywords()
    assert (photos.write_sidecars().changes, (folder / "a.jpg").read_bytes()) == ([], original)


def test_an_edit_by_another_program_is_not_overwritten(photos, folder):
    photos.add_keyword("garden", folder / "a.jpg")
    (folder / "a.xmp").write_text(xmp(["theirs"]))
    assert len(photos.write_sidecars(apply=True).failed) == 1
    assert (folder / "a.xmp").read_text() == xmp(["theirs"])


def test_an_undo_reaches_what_was_written(photos, folder):
    before = keywords(photos)
    photos.remove_keyword("auto", folder)
    photos.add_keyword("mistake", folder)
    photos.write_sidecars(apply=True)
    photos.index()
    photos.undo(), photos.undo()
    assert keywords(photos) == before
    assert len(photos.write_sidecars(apply=True).changes) == 2
    written = read_metadata(folder / "a.jpg", folder / "a.xmp").keywords
    assert {keyword[-1] for keyword in written} == set(before["a"])


def test_a_table_that_was_written_to_sidecars_can_be_forgotten(photos, folder, tmp_path):
    (table := tmp_path / "tags.csv").write_text("file,keywords\na.jpg,garden\n")
    photos.index(folder, tags=table)
    photos.write_sidecars(apply=True)
    photos.forget(table)
    assert "garden" in keywords(photos)["a"]
    assert photos.write_sidecars().changes == []


def test_a_path_is_found_in_either_normal_form(photos, folder):
    write_photo(folder / "cafe\u0301.jpg")
    photos.index()
    assert photos.add_keyword("coffee", folder / "caf\xe9.jpg") == 1
