import os
import shutil
import sqlite3
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from colour_world import DIMENSION, ColourEncoder, write_photo, xmp

from pictopic import Collection
from pictopic.errors import FileError, ModelError, PictopicError, StoreError


def listing(collection):
    return {Path(photo.path).name: photo.keywords for photo in collection.photos()}


def found(collection, query):
    return sorted(Path(hit.path).name for hit in collection.search(query))


@pytest.fixture
def indexed(collection, folder, encoder, tmp_path):
    write_photo(folder / "a.jpg", "red", keywords=["Rose"])
    write_photo(folder / "trip" / "b.jpg", "blue")
    table = tmp_path / "tags.csv"
    table.write_text("file,keywords\na.jpg,garden\nb.jpg,sea\n")
    collection.index(folder, tags=table)
    encoder.images_seen = 0
    return collection


def test_indexing_leaves_the_photo_folder_as_it_was(collection, folder):
    photo = write_photo(folder / "a.jpg")
    before = photo.read_bytes(), photo.stat().st_mtime_ns
    assert collection.index(folder).added == 1
    assert list(folder.iterdir()) == [photo]
    assert (photo.read_bytes(), photo.stat().st_mtime_ns) == before


def test_an_unchanged_rescan_does_nothing(indexed, encoder):
    report = indexed.index()
    assert (report.added, report.updated, report.moved, report.removed) == (0, 0, 0, 0)
    assert encoder.images_seen == 0
    assert listing(indexed) == {"a.jpg": ["Rose", "garden"], "b.jpg": ["sea"]}


def test_moved_and_copied_photos_keep_everything(indexed, folder, encoder):
    (folder / "trip" / "b.jpg").rename(folder / "moved.jpg")
    shutil.copy(folder / "a.jpg", folder / "trip" / "copy.jpg")
    report = indexed.index(folder)
    assert (report.moved, report.added, report.removed, encoder.images_seen) == (1, 1, 0, 0)
    assert listing(indexed)["moved.jpg"] == ["sea"]
    assert listing(indexed)["copy.jpg"] == ["Rose", "garden"]
    assert found(indexed, "red") == ["a.jpg", "copy.jpg"]


def test_a_renamed_root_is_the_same_collection(indexed, folder, encoder):
    before = listing(indexed)
    renamed = folder.rename(folder.with_name("archive"))
    status = indexed.index(renamed).status
    assert (status.photos, status.offline, status.folders) == (2, 0, [str(renamed)])
    assert (listing(indexed), encoder.images_seen) == (before, 0)


def test_photos_that_swap_names_keep_their_own_keywords(indexed, folder, encoder):
    a, b, spare = folder / "a.jpg", folder / "trip" / "b.jpg", folder / "spare"
    a.rename(spare), b.rename(a), spare.rename(b)
    indexed.index()
    assert listing(indexed) == {"a.jpg": ["sea"], "b.jpg": ["Rose", "garden"]}
    assert (found(indexed, "red"), encoder.images_seen) == (["b.jpg"], 0)


def test_new_metadata_needs_no_new_vector_but_new_pixels_do(indexed, folder, encoder):
    write_photo(folder / "a.jpg", "red", keywords=["Tulip"])
    assert (indexed.index().updated, encoder.images_seen) == (1, 0)
    write_photo(folder / "a.jpg", "green", keywords=["Tulip"])
    assert (indexed.index().updated, encoder.images_seen) == (1, 1)
    assert listing(indexed)["a.jpg"] == ["Tulip", "garden"]
    assert (found(indexed, "green"), found(indexed, "red")) == (["a.jpg"], [])


def test_a_sidecar_edited_alone_is_noticed(indexed, folder):
    (folder / "a.xmp").write_text(xmp(["Peony"]))
    indexed.index()
    assert listing(indexed)["a.jpg"] == ["Peony", "garden"]
    assert found(indexed, "keyword:rose") == []


def test_a_deleted_photo_goes_and_can_return(indexed, folder, encoder, tmp_path):
    away = (folder / "trip" / "b.jpg").rename(tmp_path / "b.jpg")
    report = indexed.index()
    assert (report.removed, report.status.photos, report.status.offline) == (1, 1, 0)
    assert found(indexed, "sea") == found(indexed, "blue") == []
    away.rename(folder / "back.jpg")
    indexed.index()
    assert (listing(indexed)["back.jpg"], encoder.images_seen) == (["sea"], 0)


@pytest.mark.parametrize("leaves_mount_point", [True, False])
def test_an_unmounted_drive_is_offline(indexed, folder, encoder, leaves_mount_point):
    before = listing(indexed)
    drive = folder.rename(folder.with_name("unplugged"))
    if leaves_mount_point:
        folder.mkdir()
    assert indexed.index(folder).status.offline == 2
    assert [hit.offline for hit in indexed.search("blue")] == [True]
    drive.replace(folder)
    assert indexed.index(folder).status.offline == 0
    assert (listing(indexed), encoder.images_seen) == (before, 0)


def test_a_linked_drive_goes_offline_alone(indexed, folder, tmp_path):
    write_photo(tmp_path / "drive" / "c.jpg")
    (folder / "link").symlink_to(tmp_path / "drive")
    indexed.index()
    (tmp_path / "drive").rename(tmp_path / "unplugged")
    status = indexed.index().status
    assert (status.photos, status.offline) == (3, 1)


def test_nested_roots_list_each_photo_once(indexed, folder):
    indexed.index(folder / "trip")
    assert indexed.index().status.photos == 2
    assert indexed.index(folder.parent).status.photos == 2


def test_bad_files_are_reported_and_the_rest_keep_their_vectors(collection, folder):
    for number, colour in enumerate(["red", "green", "blue"]):
        write_photo(folder / f"{number}.jpg", colour)
    whole = (folder / "1.jpg").read_bytes()
    (folder / "1.jpg").write_bytes(whole[:-300])
    (folder / "empty.jpg").touch()
    status = collection.index(folder).status
    assert [Path(path).name for path, reason in status.failed if reason] == ["1.jpg", "empty.jpg"]
    assert (found(collection, "red"), found(collection, "blue")) == (["0.jpg"], ["2.jpg"])
    (folder / "1.jpg").write_bytes(whole)
    assert len(collection.index().status.failed) == 1
    assert found(collection, "green") == ["1.jpg"]


def test_odd_names_are_listed_and_found(collection, folder):
    names = [unicodedata.normalize("NFD", "café.jpg"), os.fsdecode(b"\xff\xfe.jpg"), "a\nb.jpg"]
    for name in names:
        write_photo(folder / name)
    collection.index(folder)
    assert sorted(listing(collection)) == found(collection, "red") == sorted(names)
    assert found(collection, "café") == names[:1]


def test_keywords_are_searchable_before_embedding_and_a_rerun_resumes(tmp_path, folder, encoder):
    for number in range(3):
        write_photo(folder / f"{number}.jpg", keywords=[f"k{number}"])

    def interrupt(stage, done, total):
        if stage == "Embedding":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Collection.open(tmp_path / "index", model=encoder, progress=interrupt).index(folder)
    photos = Collection.open(tmp_path / "index", model=encoder)
    assert (found(photos, "k1"), photos.status().awaiting_embedding) == (["1.jpg"], 3)
    assert photos.index().embedded == 3


def test_forgetting_drops_one_folder_only(indexed, folder):
    assert indexed.forget(folder / "trip") == 1
    assert listing(indexed) == {"a.jpg": ["Rose", "garden"]}
    assert [Path(hit.path).name for hit in indexed.search("sea", cut_off=False)] == ["a.jpg"]
    with pytest.raises(FileError, match="not a folder, keyword table"):
        indexed.forget(folder.with_name("phot"))


def test_an_index_can_move(indexed, tmp_path, encoder):
    indexed.close()
    moved = (tmp_path / "index").rename(tmp_path / "elsewhere")
    assert found(Collection.open(moved, model=encoder), "blue") == ["b.jpg"]


def test_two_models_are_never_mixed(indexed, tmp_path, folder):
    other = ColourEncoder(tmp_path)
    other.identity = "other weights"
    write_photo(folder / "new.jpg")
    with pytest.raises(ModelError, match="cannot be mixed"):
        Collection.open(tmp_path / "index", model=other).index(folder)
    assert indexed.status().photos == 2


def test_a_newer_format_is_refused(indexed, tmp_path):
    sqlite3.connect(tmp_path / "index" / "catalogue.sqlite").execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="upgrade pictopic"):
        Collection.open(tmp_path / "index")


def test_a_second_writer_is_told_to_wait(tmp_path, folder, encoder, collection):
    write_photo(folder / "a.jpg")

    def write_meanwhile(stage, done, total):
        with pytest.raises(StoreError, match="another pictopic"):
            collection.index(folder)

    first = Collection.open(tmp_path / "index", model=encoder, progress=write_meanwhile)
    assert first.index(folder).embedded == 1


def test_a_mistyped_folder_is_an_error(collection, folder):
    with pytest.raises(FileError, match="no such folder"):
        collection.index(folder / "typo")


def test_added_vectors_need_no_files_and_outlive_a_scan(collection, folder):
    vectors = np.eye(DIMENSION)[[0, 2]] * 3
    collection.add_vectors([folder / "x.jpg", folder / "y.jpg"], vectors, [["Plants|Rose"], []])
    collection.index(folder)
    assert listing(collection) == {"x.jpg": ["Rose"], "y.jpg": []}
    assert found(collection, "blue") == ["y.jpg"]


def test_a_file_whose_vector_was_added_is_not_embedded_until_it_changes(
    collection, folder, encoder
):
    collection.add_vectors([write_photo(folder / "x.jpg", "blue")], np.eye(DIMENSION)[[2]])
    collection.index(folder)
    assert encoder.images_seen == 0
    write_photo(folder / "x.jpg", "red")
    collection.index(folder)
    assert found(collection, "red") == ["x.jpg"]


@pytest.mark.parametrize(
    ("vectors", "cause"),
    [
        (np.ones((2, DIMENSION)), "1 paths need 1 vectors"),
        (np.ones((1, 5)), "dimensions"),
        (np.full((1, DIMENSION), np.nan), "not finite"),
    ],
)
def test_bad_vectors_are_refused(collection, vectors, cause):
    with pytest.raises(PictopicError, match=cause):
        collection.add_vectors(["x.jpg"], vectors)
    assert collection.status().photos == 0
