"""What is read of files reaches the catalogue and its searches."""

import shutil
from pathlib import Path

import pytest
from colour_world import write_photo
from media.photo_files import quadrants, save, xmp

from pictopic.media.apple_library import is_in_apple_library
from pictopic.media.metadata.xmp import read_sidecar
from pictopic.store import photos as photo_store


def typed(collection, words):
    """The names of the photos in which a search finds all these words written."""
    hits = collection.search(words)
    reasons = words.split()[-1], "passes the filters"  # a name is read as a filter
    return sorted(Path(hit.path).name for hit in hits if any(why in hit.why for why in reasons))


def test_people_creator_and_comments_are_found_by_their_words(collection, folder):
    packet = xmp(Iptc4xmpExt_PersonInImage=["Orla Quist"], dc_creator=["Ines"], xmp_Label="Red")
    save(quadrants(), folder / "a.jpg", xmp=packet, comment="Before the regatta")
    write_photo(folder / "b.jpg")
    collection.index(folder)
    photo, _ = collection.photos()
    assert (photo.people, photo.label, photo.keywords) == (["Orla Quist"], "red", [])
    for words in ("Orla Quist", "Ines", "regatta"):
        assert typed(collection, words) == ["a.jpg"]


def test_pictures_that_are_not_read_are_counted(collection, folder):
    write_photo(folder / "trip" / "a.jpg")
    for name in ("a.xcf", "trip/b.XCF", "trip/c.exr", "notes.txt"):
        (folder / name).write_bytes(b"data")
    assert collection.index(folder).status.unread_formats == {"xcf": 2, "exr": 1}
    (folder / "trip" / "c.exr").unlink()
    collection.index(folder / "trip")
    assert collection.status().unread_formats == {"xcf": 2}
    collection.forget(folder)
    assert collection.status().unread_formats == {}


@pytest.mark.parametrize(
    ("library", "originals"), [("A.photoslibrary", "originals"), ("B.aplibrary", "Masters")]
)
def test_only_the_originals_of_an_apple_library_are_indexed(collection, folder, library, originals):
    original = write_photo(folder / library / originals / "A" / "a.jpg")
    write_photo(folder / library / "resources" / "derivatives" / "masters" / "a_1.jpg", "blue")
    collection.index(folder)
    assert [photo.path for photo in collection.photos()] == [str(original)]
    assert is_in_apple_library(original)
    assert not is_in_apple_library(folder / "a.jpg")


def test_a_newer_reader_reads_again_and_disturbs_nothing(collection, folder, encoder, monkeypatch):
    save(quadrants(), folder / "a.jpg", xmp=xmp(dc_subject=["old", "otter"], dc_creator=["Ines"]))
    collection.index(folder)
    (photo,) = collection.photos()
    collection.remove_keyword("old", photo.path)
    collection.write_sidecars(apply=True)
    collection._store.photos.update([photo.id], creator="")
    encoder.images_seen = 0
    collection.index()
    assert next(collection.photos()).creator == ""

    monkeypatch.setattr(photo_store, "READER_VERSION", photo_store.READER_VERSION + 1)
    assert collection.index().updated == encoder.images_seen == 0
    (photo,) = collection.photos()
    assert (photo.creator, photo.keywords) == ("Ines", ["otter"])
    collection.undo()
    assert sorted(next(collection.photos()).keywords) == ["old", "otter"]


def test_parents_go_with_their_keyword(collection, folder):
    photo = save(quadrants(), folder / "a.jpg")
    flat, paths = ["Places", "Norway", "Bergen", "quay"], ["Places|Norway|Bergen", "quay"]
    (sidecar := folder / "a.xmp").write_bytes(xmp(dc_subject=flat, lr_hierarchicalSubject=paths))
    collection.index(folder)
    collection.remove_keyword("Bergen", photo)
    collection.write_sidecars(apply=True)
    assert set(read_sidecar(sidecar).keywords) == {("quay",)}
    assert next(collection.photos()).keywords == ["quay"]


def test_the_shared_cases(shared_data, collection, folder):
    cases = shared_data.parent / "cases"
    shutil.copytree(cases, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    status = collection.index(folder).status
    assert (status.failed, status.warnings) == ([], [])
    photos = list(collection.photos())

    def of(case, field):
        return [getattr(each, field) for each in photos if folder / case in Path(each.path).parents]

    raw_and_jpeg = "raw_sidecar_hides_jpeg_keywords"
    assert of(raw_and_jpeg, "keywords") == [["unsorted"], ["lighthouse", "portfolio"]]
    assert of(raw_and_jpeg, "rating") == [1, 5]
    assert of("xmp_with_a_bad_end", "keywords") == [["otter"]] * 3
    assert of("iptc_code_pages", "keywords") == [["Třeboň"], ["富士山"], ["Байкал"]]
    assert of("joined_keywords", "keywords") == [["heron", "reed", "dawn"]] * 3
    assert of("parent_names_outlive_their_keyword", "keywords") == [["quay", "Bergen"]]
    assert of("face_names", "people") == [["Orla Quist"]] * 3
    assert typed(collection, "regatta") == ["a.jpg", "b.jpg", "c.jpg", "d.jpg"]
    assert of("boilerplate_captions", "caption") == [""] * 5
    assert [taken[:7] for taken in of("google_takeout", "taken")] == ["2016-06"] * 2
    assert typed(collection, "christening") == typed(collection, "Ines Varga") == ["a.jpg", "b.jpg"]
    assert [taken[:10] for taken in of("date_only_in_the_name", "taken")] == ["2018-06-14"] * 3
    assert of("sidecar_date_in_utc", "taken") == ["2020-12-31T22:30:00"]
    assert len(of("jpeg_without_end_marker", "id")) == 3
    assert len(of("formats_passed_over_in_silence", "id")) == 5
    assert len(of("apple_photos_library", "id")) == 1
