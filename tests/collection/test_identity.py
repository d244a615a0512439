"""Each photo keeps its own keywords, from decisions and tables, whatever befalls its file."""

import os
import shutil

import pytest
from colour_world import write_photo
from PIL import ExifTags, Image

A, B = {"garden", "mine"}, {"sea"}


@pytest.fixture
def scan(collection, folder, tmp_path):
    """Indexes a.jpg and trip/b.jpg. The function scans, and gives the keywords by path."""

    def scan(*folders):
        collection.index(*folders)
        return {
            os.path.relpath(photo.path, folder).replace(os.sep, "/"): set(photo.keywords)
            for photo in collection.photos()
        }

    write_photo(folder / "a.jpg", "red")
    write_photo(folder / "trip" / "b.jpg", "blue")
    (tmp_path / "tags.csv").write_text("file,keywords\na.jpg,garden\nb.jpg,sea\n")
    collection.index(folder, tags=tmp_path / "tags.csv")
    collection.add_keyword("mine", folder / "a.jpg")
    return scan


def shoot(path, colour, second):
    exif = Image.Exif()
    exif[ExifTags.Base.Model] = "X100"
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2020:05:01 12:00:{second}"
    Image.new("RGB", (64, 48), colour).save(path, exif=exif)


@pytest.mark.parametrize("source_goes", ["first", "with the last scan", "afterwards"])
@pytest.mark.parametrize("lengths", [[0], [20], [-300], [0, -600, -300]])
def test_a_move_caught_half_way(scan, collection, folder, lengths, source_goes):
    source, target = folder / "a.jpg", folder / "trip" / "moved.jpg"
    whole = source.read_bytes()
    if source_goes == "first":
        source.unlink()
    for length in lengths:
        target.write_bytes(whole[:length])
        scan()
    target.write_bytes(whole)
    if source_goes == "afterwards":
        scan()
    source.unlink(missing_ok=True)
    assert scan() == {"trip/moved.jpg": A, "trip/b.jpg": B}
    assert collection.status().failed == []


@pytest.mark.parametrize("keep", [shutil.copy, shutil.copy2, os.rename])
@pytest.mark.parametrize("kept", ["a_orig.jpg", "_orig/a.jpg"])
def test_an_edit_beside_its_original(scan, folder, encoder, kept, keep):
    (folder / kept).parent.mkdir(exist_ok=True)
    keep(folder / "a.jpg", folder / kept)
    write_photo(folder / "a.jpg", "green")
    encoder.images_seen = 0
    assert scan() == {"a.jpg": A, kept: A, "trip/b.jpg": B}
    assert encoder.images_seen == 1


def test_an_edit_that_is_taken_back_keeps_what_was_decided_since(scan, collection, folder):
    shutil.copy(folder / "a.jpg", folder / "spare.jpg")
    write_photo(folder / "a.jpg", "green")
    scan()
    collection.add_keyword("later", folder / "a.jpg")
    shutil.copy(folder / "spare.jpg", folder / "a.jpg")
    assert scan() == {"a.jpg": A | {"later"}, "spare.jpg": A, "trip/b.jpg": B}


@pytest.mark.parametrize("moved", ["c.jpg", "trip/a.jpg"])
def test_another_photo_that_takes_a_name_gets_nothing(scan, folder, moved):
    (folder / "a.jpg").rename(folder / moved)
    write_photo(folder / "a.jpg", "green")
    assert scan() == {"a.jpg": set(), moved: A, "trip/b.jpg": B}


@pytest.mark.parametrize("deleted_first", [True, False])
@pytest.mark.parametrize(("second", "expected"), [(10, {"shot"}), (11, set())])
def test_capture_time_tells_an_edit_from_another_shot(
    scan, collection, folder, second, expected, deleted_first
):
    shoot(folder / "c.jpg", "red", 10)
    scan()
    collection.add_keyword("shot", folder / "c.jpg")
    if deleted_first:
        (folder / "c.jpg").unlink()
        scan()
    shoot(folder / "c.jpg", "blue", second)
    assert scan()["c.jpg"] == expected


@pytest.mark.parametrize(
    ("names", "second", "followed"),
    [
        (["trip/c.jpg"], 10, ["trip/c.jpg"]),
        (["harbour.jpg"], 10, ["harbour.jpg"]),
        (["trip/c.jpg", "trip/d.jpg"], 10, ["trip/c.jpg"]),
        (["trip/d.jpg", "trip/e.jpg"], 10, []),
        (["trip/c.jpg"], 11, []),
    ],
)
def test_a_photo_both_moved_and_edited(scan, collection, folder, names, second, followed):
    shoot(folder / "c.jpg", "red", 10)
    scan()
    collection.add_keyword("kept", folder / "c.jpg")
    (folder / "c.jpg").unlink()
    for name, colour in zip(names, ["blue", "green"], strict=False):
        shoot(folder / name, colour, second)
    assert [path for path, keywords in scan().items() if "kept" in keywords] == followed
    assert names[0] in [os.path.relpath(hit.path, folder) for hit in collection.search("blue")]


def test_a_photo_copied_over_another_brings_its_own_keywords(scan, folder):
    shutil.copy(folder / "a.jpg", folder / "trip" / "b.jpg")
    assert scan() == {"a.jpg": A, "trip/b.jpg": A}


@pytest.mark.parametrize("copy", [shutil.copy, shutil.copy2])
@pytest.mark.parametrize("how", ["renamed", "to another drive", "folders renamed"])
def test_identical_copies_are_not_shuffled(scan, collection, folder, copy, how):
    for number in reversed(range(20)):
        (folder / f"client {number}").mkdir()
        copy(folder / "trip" / "b.jpg", folder / f"client {number}" / "b.jpg")
        scan() if number % 7 == 0 else None
    for number in range(20):
        collection.add_keyword(f"sold {number}", folder / f"client {number}")
    expected, new = scan(), folder.with_name("new")
    if how == "folders renamed":
        for number in range(20):
            (folder / f"client {number}").rename(folder / f"job {99 - number}")
            expected[f"job {99 - number}/b.jpg"] = expected.pop(f"client {number}/b.jpg")
        assert scan() == expected
        return
    if how == "renamed":
        folder.rename(new)
    else:
        shutil.copytree(folder, new, copy_function=copy), shutil.rmtree(folder)
    scan(new)
    collection.forget(folder)
    assert scan() == {f"../new/{path}": keywords for path, keywords in expected.items()}


@pytest.mark.parametrize("leaves_mount_point", [True, False])
def test_a_backup_does_not_replace_a_drive_that_is_away(
    scan, collection, folder, encoder, leaves_mount_point
):
    backup = shutil.copytree(folder, folder.with_name("backup"))
    away = folder.rename(folder.with_name("unplugged"))
    if leaves_mount_point:
        folder.mkdir()
    encoder.images_seen = 0
    both = {"a.jpg": A, "trip/b.jpg": B, "../backup/a.jpg": A, "../backup/trip/b.jpg": B}
    assert scan(backup) == both
    status = collection.status()
    assert (status.folders, status.offline) == ([str(backup), str(folder)], 2)
    away.replace(folder)
    assert (scan(), collection.status().offline, encoder.images_seen) == (both, 0, 0)
    collection.forget(backup)
    assert scan() == {"a.jpg": A, "trip/b.jpg": B}


def test_a_forgotten_subfolder_stays_out_until_it_is_named(scan, collection, folder):
    collection.add_keyword("chosen", folder / "trip")
    assert collection.forget(folder / "trip") == 1
    write_photo(folder / "trip" / "deeper" / "c.jpg")
    assert scan() == scan(folder) == {"a.jpg": A}
    assert scan(folder / "trip" / "deeper") == scan() == {"a.jpg": A, "trip/deeper/c.jpg": set()}
    back = {"a.jpg": A, "trip/b.jpg": B | {"chosen"}, "trip/deeper/c.jpg": set()}
    assert scan(folder / "trip") == scan() == back
    assert [os.path.basename(hit.path) for hit in collection.search("blue")] == ["b.jpg"]
