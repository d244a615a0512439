"""Copies and versions are one picture; frames of a burst are not."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from colour_world import DIMENSION, unit
from media.photo_files import dng, xmp
from scenes import scene, shoot, with_a_bird

from pictopic import Collection
from pictopic.collection.ingest import pictures
from pictopic.collection.ingest.pictures import candidates
from pictopic.media import alignment, miniature


def groups(collection):
    return [
        (each.kind, [Path(path).name for path in each.paths]) for each in collection.duplicates()
    ]


def indexed(collection, folder):
    collection.index(folder)
    return groups(collection)


@pytest.fixture
def family(folder):
    shoot(folder / "web" / "small.jpg", scene(1).resize((120, 80)))
    shoot(folder / "crop.jpg", scene(1).crop((70, 0, 240, 110)))
    shoot(folder / "grey.jpg", scene(1).convert("L"))
    shoot(folder / "full" / "original.jpg", scene(1), "10:00:00")
    shoot(folder / "other.jpg", scene(2))
    return [("version", ["original.jpg", "grey.jpg", "crop.jpg", "small.jpg"])]


def test_versions_and_copies_come_with_the_best_file_first(collection, folder, family):
    shutil.copy(folder / "other.jpg", folder / "other again.jpg")
    assert sorted(indexed(collection, folder)) == [
        ("copy", ["other.jpg", "other again.jpg"]),
        *family,
    ]


def test_frames_from_a_tripod_are_a_burst_however_alike(collection, folder):
    for name, time in ("a", "10:00:00"), ("b", "10:00:02"), ("c", "10:00:04"), ("d", "10:31:07"):
        shoot(folder / f"{name}.jpg", scene(1).point(lambda v, n=name: v + ord(n) - 97), time)
    shoot(folder / "b-web.jpg", scene(1).resize((120, 80)), "10:00:02")
    assert indexed(collection, folder) == [
        ("version", ["b.jpg", "b-web.jpg"]),
        ("burst", ["a.jpg", "b.jpg", "c.jpg"]),
    ]
    pages = [collection.duplicates(limit=1, offset=offset) for offset in range(3)]
    assert pages == [[each] for each in collection.duplicates()] + [[]]


def test_frames_within_one_second_are_told_by_their_numbers(collection, folder):
    shoot(folder / "IMG_0041.jpg", scene(1), "10:00:00")
    shoot(folder / "IMG_0042.jpg", scene(1).point(lambda level: level + 2), "10:00:00")
    shoot(folder / "IMG_0042-BW.jpg", scene(1).convert("L"), "10:00:00")
    assert indexed(collection, folder) == [
        ("version", ["IMG_0042.jpg", "IMG_0042-BW.jpg"]),
        ("burst", ["IMG_0041.jpg", "IMG_0042.jpg"]),
    ]


def test_without_metadata_movement_parts_frames_and_an_export_joins_its_own(collection, folder):
    shoot(folder / "one.jpg", with_a_bird(scene(1), 60))
    shoot(folder / "two.jpg", with_a_bird(scene(1), 140))
    shoot(folder / "web.jpg", with_a_bird(scene(1), 140).resize((120, 80)))
    assert indexed(collection, folder) == [("version", ["two.jpg", "web.jpg"])]


@pytest.mark.parametrize(
    ("name", "taken", "camera"),
    [("b.jpg", "12:00:00", "One"), ("a-edit.jpg", "11:12:13", "One"), ("b.jpg", "11:12:13", "")],
    ids=["another time zone", "a corrected clock", "the time of the export"],
)
def test_a_version_may_have_another_time(collection, folder, name, taken, camera):
    shoot(folder / "a.jpg", scene(1), "10:00:00")
    shoot(folder / name, scene(1).resize((120, 80)), taken, camera)
    assert indexed(collection, folder) == [("version", ["a.jpg", name])]


def test_a_photo_costs_nothing_once_it_is_settled(collection, folder, family, monkeypatch):
    monkeypatch.setattr(miniature, "load_miniature", None)  # embedding has the pixels
    assert indexed(collection, folder) == family
    monkeypatch.setattr(alignment, "agreement", None)
    revision = collection._store.revision
    assert indexed(collection, folder) == family
    assert collection._store.revision == revision
    (folder / "web").rename(folder / "site")
    assert indexed(collection, folder) == family


def test_pictures_follow_files_that_come_and_go(collection, folder, family):
    (folder / "full").rename(away := folder.parent / "full")
    rest = [("version", family[0][1][1:])]
    assert indexed(collection, folder) == rest
    away.rename(folder / "full")
    assert indexed(collection, folder) == family
    collection.forget(folder / "full")
    assert groups(collection) == rest
    shoot(folder / "crop.jpg", scene(3))
    shutil.rmtree(folder / "full")
    assert indexed(collection, folder) == [("version", ["grey.jpg", "small.jpg"])]


def test_a_copy_takes_the_place_of_its_deleted_original(collection, folder):
    original = shoot(folder / "a.jpg", scene(1))
    collection.index(folder)
    shutil.copy(original, folder / "copy.jpg")
    collection.index(folder)
    shoot(folder / "web.jpg", scene(1).resize((120, 80)))
    collection.index(folder)
    original.unlink()
    assert indexed(collection, folder) == [("version", ["copy.jpg", "web.jpg"])]


def test_an_offline_photo_is_matched_and_a_bare_vector_stands_alone(collection, folder, tmp_path):
    shoot(tmp_path / "drive" / "original.jpg", scene(1))
    collection.index(tmp_path / "drive")
    (tmp_path / "drive").rename(tmp_path / "unplugged")
    collection.index()
    collection.add_vectors(["/a.jpg", "/b.jpg"], np.ones((2, DIMENSION)))
    shoot(folder / "web.jpg", scene(1).resize((120, 80)))
    assert indexed(collection, folder) == [("version", ["original.jpg", "web.jpg"])]


@pytest.mark.parametrize("step", pictures.RECIPES)
def test_another_recipe_derives_again_and_embeds_nothing(
    collection, folder, family, monkeypatch, step
):
    collection.index(folder)
    collection._store.database.run("DELETE FROM picture_files")
    monkeypatch.setitem(pictures.RECIPES, step, "next")
    assert collection.index().embedded == 0
    assert groups(collection) == family
    [grey] = collection.ids(folder / "grey.jpg")
    assert np.flatnonzero(collection._snapshots.current().monochrome).tolist() == [grey]


def test_a_stacked_search_counts_pictures(collection, folder, family):
    collection.index(folder)
    every = collection.search("folder:photos")
    stacked = collection.search("folder:photos", stack=True)
    assert (len(every), sorted(len(hit.stack) for hit in stacked)) == (5, [0, 3])
    assert {path for hit in stacked for path in (hit.path, *hit.stack)} == {h.path for h in every}
    pages = [collection.search("folder:photos", stack=True, limit=1, offset=n) for n in range(3)]
    assert pages == [stacked[:1], stacked[1:], []]
    [small] = collection.search("folder:web", stack=True)
    assert [Path(path).name for path in (*small.stack, small.path)] == family[0][1]


@pytest.fixture
def twins(folder):
    dng(folder / "IMG_1.dng", scene(1), preview=scene(1))
    (folder / "IMG_1.xmp").write_bytes(xmp(exif_DateTimeOriginal="2020-06-01T10:00:00"))
    shoot(folder / "IMG_1.jpg", scene(1).point(lambda level: level * 0.9), "10:00:00")
    shoot(folder / "IMG_1-web.jpg", scene(1).resize((120, 80)))
    shoot(folder / "2019" / "IMG_1.jpg", scene(2))


def test_a_raw_is_its_pictures_best_file(collection, folder, twins):
    assert indexed(collection, folder) == [("version", ["IMG_1.dng", "IMG_1.jpg", "IMG_1-web.jpg"])]


@pytest.mark.parametrize("name", ["IMG_1.dng", "IMG_1.jpg"])
def test_a_decision_covers_a_twin_and_no_other_version(collection, folder, twins, name):
    def tagged():
        return {Path(photo.path) for photo in collection.photos() if photo.keywords}

    collection.index(folder)
    both = {folder / "IMG_1.dng", folder / "IMG_1.jpg"}
    assert collection.add_keyword("tiger", folder / name) == 2
    assert tagged() == both
    assert collection.remove_keyword("tiger", sorted(both)) == 2
    assert tagged() == set()
    collection.undo()
    assert tagged() == both


def test_a_large_collection_finds_the_same_look_alikes(tmp_path, encoder, monkeypatch):
    rng = np.random.default_rng(0)
    originals = rng.normal(size=(300, DIMENSION))
    vectors = unit(np.vstack([originals, originals + rng.normal(0, 0.3, originals.shape)]))
    with Collection.open(tmp_path / "index", model=encoder) as photos:
        photos.add_vectors([f"/{number}.jpg" for number in range(600)], vectors)
        ids = np.arange(1, 601)
        for most in 10**9, 0:
            monkeypatch.setattr(candidates, "_EXACT_PRODUCTS", most)
            found = candidates.look_alikes(photos._store.vectors.open(), ids[300:], ids)
            assert (found == ids[:300, None]).any(axis=1).all()


def test_look_alikes_that_do_not_stand_out_are_compared_only_with_older_photos(collection):
    """All are equally far apart, but for the first five, which are as alike as a burst."""
    vectors = np.eye(DIMENSION)[:20]
    vectors[:5] = unit(0.1 * vectors[:5] + np.eye(DIMENSION)[-1])
    vectors[:, 30:50] += np.random.default_rng(0).normal(0, 0.02, (20, 20))
    collection.add_vectors([f"/{number}.jpg" for number in range(20)], vectors)
    stored, ids = collection._store.vectors.open(), np.arange(1, 21)
    together = [set(row) for row in candidates.look_alikes(stored, ids, ids).tolist()]
    assert together[0] == {1, 2, 3, 4, 5}
    assert {len(row) for row in together[5:]} == {3}
    assert len(set(candidates.look_alikes(stored, ids[-1:], ids)[0])) == 9


def test_photos_from_before_miniatures_gain_them_when_their_drive_is_back(
    collection, folder, family, encoder
):
    collection.index(folder)
    for table in "picture_files", "matches", "miniatures":
        collection._store.database.run(f"DELETE FROM {table}")
    collection._store.pictures.unsettle_all(to_compare=True)
    folder.rename(away := folder.with_name("unplugged"))
    assert indexed(collection, folder) == []
    away.rename(folder)
    assert indexed(collection, folder) == family
    assert encoder.images_seen == 5
