import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from catalogue_files import Lightroom, run
from colour_world import write_photo

from pictopic.errors import FileError
from pictopic.media.catalogues import reading
from pictopic.media.catalogues.database import read_database


def by_name(collection):
    return {Path(photo.path).name: photo for photo in collection.photos()}


def found(collection, query):
    return [Path(hit.path).name for hit in collection.search(query)]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def writable_copy(source, target):
    if source.is_file():
        return Path(shutil.copyfile(source, target))
    for path in filter(Path.is_file, source.rglob("*")):
        (copy := target / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return target


@pytest.fixture
def lrcat(tmp_path):
    (tmp_path / "lightroom").mkdir()
    return tmp_path / "lightroom" / "Mine #1 100%.lrcat"


@pytest.mark.parametrize("real_tables", [False, True])
def test_lightroom_gives_all_its_fields(collection, folder, lrcat, real_tables, request):
    schema = None
    if real_tables:
        samples = request.getfixturevalue("shared_data") / "catalogues"
        schema = (samples / "lightroom" / "version-11-schema.sql").read_text()
        schema = "PRAGMA synchronous = OFF;" + schema.replace("CREATE TABLE sqlite_", "-- ")
    for name in "a.jpg", "b.png", "b.jpg", "c.jpg":
        write_photo(folder / "2019" / name, "blue")
    with Lightroom(lrcat, schema=schema) as catalogue:
        catalogue.keyword("People|Ann Lee", "person")
        catalogue.keyword("Animals|polar bear", synonyms=["Ursus maritimus"])
        keywords = ["Animals|polar bear", "People|Ann Lee"]
        texts = {"caption": "On the floe", "title": "Ice & fur", "creator": "Bo"}
        place = {"location": "Pier", "city": "Tromsø", "country": "Norway", "position": (69.6, 19)}
        master = catalogue.add("2019/a.jpg", keywords, stars=4.0, label="Rot", **texts, **place)
        catalogue.add("2019/a.jpg", ["crop"], copy_of=master, stars=1, caption="Another")
        catalogue.add("2019/b.png", ["pair"], beside="JPG,xmp", pick=-1.0, stars=2)
        catalogue.add("2019/c.jpg", caption="OLYMPUS DIGITAL CAMERA")
        catalogue.add("2019/lost.jpg", ["x"])
        catalogue.add("2019/clip.mp4", ["x"])
    report = collection.index(folder, catalogue=lrcat)
    a, b, pair, c = (by_name(collection)[name] for name in ("a.jpg", "b.png", "b.jpg", "c.jpg"))
    assert a.keywords == ["polar bear", "Ann Lee", "crop"]
    assert (a.hierarchy[0], a.people) == (("Animals", "polar bear"), ["Ann Lee"])
    assert (a.title, a.caption, a.creator) == ("Ice & fur", "On the floe", "Bo")
    assert (a.rating, a.label, a.latitude) == (4, "red", 69.6)
    assert (a.place, a.city) == ("Pier, Tromsø, Norway", "Tromsø")
    assert (b.keywords, b.rating, pair.keywords, c.caption) == (["pair"], -1, ["pair"], "")
    assert [row[1:] for row in report.unmatched_rows] == [
        ("D:/Pictures/2019/lost.jpg", "matches no photo")
    ]
    assert (report.unknown_versions, report.status.catalogues) == ([], [str(lrcat)])
    for query in "floe", "Ursus maritimus", "Tromso", "Ann Lee":
        assert found(collection, query)[:1] == ["a.jpg"]


def test_the_catalogue_wins_and_the_file_comes_back(collection, folder, lrcat, tmp_path):
    write_photo(folder / "a.jpg", keywords=["own"], caption="zebra", rating=1)
    with Lightroom(lrcat) as catalogue:
        catalogue.add("a.jpg", ["first"], caption="walrus", stars=5)
    with Lightroom(tmp_path / "later.lrcat") as later:
        later.add("a.jpg", ["second"], stars=3)

    def state():
        [photo] = collection.photos()
        return photo.keywords, photo.caption, photo.rating

    collection.index(folder, catalogue=[lrcat, later.path])
    assert state() == (["own", "first", "second"], "walrus", 3)
    write_photo(folder / "a.jpg", keywords=["new"], caption="okapi", rating=2)
    shutil.copy(folder / "a.jpg", folder / "copy.jpg")
    collection.index()
    assert by_name(collection)["copy.jpg"].caption == "walrus"
    (folder / "copy.jpg").unlink()
    collection.index()
    assert state() == (["new", "first", "second"], "walrus", 3)
    collection.forget(later.path)
    assert state() == (["new", "first"], "walrus", 5)
    run(lrcat, "UPDATE AgLibraryIPTC SET caption = NULL; DELETE FROM AgLibraryKeywordImage")
    collection.index()
    assert state() == (["new"], "okapi", 5)
    assert len(collection._store.words.find("caption", "walrus")) == 0
    assert len(collection._store.words.find("caption", "okapi")) > 0


@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
def test_an_open_catalogue_is_read_and_left_as_it_is(collection, folder, lrcat, journal):
    write_photo(folder / "a.jpg")
    with Lightroom(lrcat) as catalogue:
        catalogue.add("a.jpg", ["before"])
    with closing(sqlite3.connect(lrcat, isolation_level=None)) as program:
        program.executescript(
            f"PRAGMA journal_mode = {journal}; PRAGMA locking_mode = EXCLUSIVE;"
            "UPDATE AgLibraryKeyword SET name = 'saved' WHERE name = 'before';"
            "PRAGMA cache_size = 1; BEGIN EXCLUSIVE;"
            "UPDATE AgLibraryKeyword SET name = 'unsaved' WHERE name = 'saved';"
            "UPDATE AgLibraryIPTC SET copyright = zeroblob(500000);"  # spills to the disk
        )
        before = files_in(lrcat.parent)
        collection.index(folder, catalogue=lrcat)
        assert files_in(lrcat.parent) == before
        assert by_name(collection)["a.jpg"].keywords == ["saved"]
        program.executescript("UPDATE AgLibraryIPTC SET copyright = NULL")
        collection.index()
        assert by_name(collection)["a.jpg"].keywords == ["unsaved"]
    before = files_in(lrcat.parent)
    collection.index()
    assert files_in(lrcat.parent) == before


def test_an_unchanged_catalogue_is_not_opened(collection, folder, lrcat, monkeypatch):
    write_photo(folder / "a.jpg")
    with Lightroom(lrcat) as catalogue:
        catalogue.add("a.jpg")
        catalogue.add("later.jpg", ["late"], stars=2)
    collection.index(folder, catalogue=lrcat)
    monkeypatch.setattr(reading, "read_database", None)
    write_photo(folder / "later.jpg")
    collection.index(folder, catalogue=lrcat)
    lrcat.unlink()
    collection.index()
    later = by_name(collection)["later.jpg"]
    assert (later.keywords, later.rating) == (["late"], 2)


def test_stars_follow_photos_that_lightroom_renumbers(collection, folder, lrcat):
    with Lightroom(lrcat) as catalogue:
        for name, stars in ("1", 1), ("2", 5):
            write_photo(folder / f"{name}.jpg")
            catalogue.add(f"{name}.jpg", ["same"], stars=stars)
    collection.index(folder, catalogue=lrcat)
    for old, new in ("1", "x"), ("2", "1"), ("x", "2"):
        (folder / f"{old}.jpg").rename(folder / f"{new}.jpg")
        run(lrcat, f"UPDATE AgLibraryFile SET baseName = '{new}' WHERE baseName = '{old}'")
    collection.index()
    assert [photo.rating for photo in collection.photos()] == [5, 1]


def test_a_namesake_from_another_folder_is_not_taken(collection, folder, lrcat):
    for name in "a.jpg", "b.jpg":
        write_photo(folder / "2020" / name)
    with Lightroom(lrcat) as catalogue:
        catalogue.add("2020/a.jpg", ["right"])
        catalogue.add("2019/b.jpg", ["wrong"])
    report = collection.index(folder / "2020", catalogue=lrcat)
    assert [photo.keywords for photo in collection.photos()] == [["right"], []]
    assert [row.name for row in report.unmatched_rows] == ["D:/Pictures/2019/b.jpg"]


@pytest.mark.parametrize(("taken", "keywords"), [("2020", ["theirs"]), ("2019", [])])
def test_dates_tell_a_renamed_folder_from_another(collection, folder, lrcat, taken, keywords):
    write_photo(folder / "a.jpg", taken="2020-05-01T10:00:00")
    with Lightroom(lrcat) as catalogue:
        catalogue.add("trip/a.jpg", ["theirs"], taken=f"{taken}-05-01T10:00:00.42")
    collection.index(folder, catalogue=lrcat)
    assert by_name(collection)["a.jpg"].keywords == keywords


def test_a_change_during_the_reading_starts_it_again(lrcat):
    run(lrcat, "CREATE TABLE notes (text)")

    def read(connection):
        if not (rows := connection.execute("SELECT length(text) FROM notes").fetchall()):
            run(lrcat, "INSERT INTO notes VALUES (zeroblob(9000))")
        return rows

    assert read_database(str(lrcat), read) == [(9000,)]


def test_a_log_that_grows_all_the_time_is_read(lrcat, monkeypatch):
    with closing(sqlite3.connect(lrcat, isolation_level=None)) as program:
        program.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)")

        def copy_while_it_writes(source, target, copy=shutil.copyfile):
            program.execute("INSERT INTO notes VALUES ('more')")
            copy(source, target)

        monkeypatch.setattr(shutil, "copyfile", copy_while_it_writes)
        rows = read_database(
            str(lrcat), lambda each: each.execute("SELECT * FROM notes").fetchall()
        )
    assert rows == [("more",), ("more",)]


def test_an_unknown_version_is_reported(collection, folder, lrcat):
    write_photo(folder / "a.jpg")
    with Lightroom(lrcat, version="9900000") as catalogue:
        catalogue.add("a.jpg", ["kept"])
    [problem] = collection.index(folder, catalogue=lrcat).unknown_versions
    assert "version 99 of Lightroom" in problem.reason
    run(lrcat, "ALTER TABLE AgLibraryKeywordImage RENAME TO Other")
    [problem] = collection.index().unreadable
    assert "version 99" in problem.reason
    assert "AgLibraryKeywordImage" in problem.reason
    assert by_name(collection)["a.jpg"].keywords == ["kept"]


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.mkdir(), "it is a folder"),
        (lambda path: path.write_text("file,keywords\n" * 20), "not a database"),
        (lambda path: run(path, "CREATE TABLE notes (text)"), "no catalogue of a known program"),
        (
            lambda path: run(
                path, "CREATE TABLE film_rolls (id); CREATE TABLE db_info (key, value)"
            ),
            "data.db",
        ),
    ],
)
def test_a_bad_catalogue_stops_the_run(collection, folder, lrcat, make, reason):
    write_photo(folder / "a.jpg")
    make(lrcat)
    with pytest.raises(FileError, match=reason):
        collection.index(folder, catalogue=lrcat)
    assert collection.status().photos == 0


def test_a_real_catalogue_of_lightroom_5(collection, folder, lrcat, shared_data):
    writable_copy(shared_data / "catalogues" / "lightroom" / "version-5.lrcat", lrcat)
    write_photo(folder / "_MAX3047.jpg")
    report = collection.index(folder, catalogue=lrcat)
    assert (len(report.unmatched_rows), report.unknown_versions) == (3, [])
    with closing(sqlite3.connect(lrcat)) as database:
        [(creator,)] = database.execute("SELECT value FROM AgInternedIptcCreator")
    assert by_name(collection)["_MAX3047.jpg"].creator == creator


def test_a_real_database_of_digikam(collection, folder, tmp_path, shared_data):
    samples = shared_data / "catalogues" / "digikam"
    database = writable_copy(samples / "schema-10.db", tmp_path / "digikam4.db")
    run(
        database,
        """UPDATE Tags SET pid = 22 WHERE name = 'Normandy';
        INSERT INTO Tags (id, pid, name) VALUES (50, 21, 'Ann'), (51, 21, 'Unknown');
        INSERT INTO TagProperties VALUES (50, 'person', 'Ann'), (51, 'unknownPerson', NULL);
        DELETE FROM ImageTags WHERE imageid = 1;
        INSERT INTO ImageTags VALUES (1, 12), (1, 23), (1, 50), (1, 51), (3, 17);
        INSERT INTO ImageProperties VALUES (1, 'city', 'Caen'), (1, 'country', 'France');
        UPDATE ImageInformation SET rating = 4 WHERE imageid = 1;
        UPDATE Images SET status = 3 WHERE id = 2;""",
    )
    write_photo(folder / "Calvados_Drouin" / "20210806_165143.jpg")
    write_photo(folder / "Deauville" / "IMG39991.JPG")
    empty = writable_copy(samples / "schema-16-empty.db", tmp_path / "empty.db")
    report = collection.index(folder, catalogue=[tmp_path, empty])
    assert (report.unmatched_rows, report.unknown_versions) == ([], [])
    first, marina = collection.photos()
    assert (first.keywords, first.people) == (["Normandy", "Ann"], ["Ann"])
    assert first.hierarchy[0] == ("France", "Normandy")
    assert (first.title, first.rating, first.label) == ("The Distillery", 4, "purple")
    assert (first.place, marina.rating, marina.label) == ("Caen, France", -1, "")
    assert "Marina" in marina.keywords


@pytest.mark.skipif(not shutil.which("darktable-cli"), reason="darktable is not installed")
def test_a_library_that_darktable_made(collection, folder, tmp_path):
    photo = write_photo(folder / "a.jpg", keywords=["Animals|fox"], caption="At dusk", rating=3)
    settings = tmp_path / "darktable"
    library = settings / "library.db"
    command = ["darktable-cli", photo, tmp_path / "out.jpg", "--core", "--library", library]
    command += ["--configdir", settings, "--cachedir", tmp_path / "cache"]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    write_photo(photo)
    run(
        library,
        "INSERT INTO color_labels VALUES (1, 2); INSERT INTO tagged_images VALUES (1, 90, 0)",
    )
    run(settings / "data.db", "INSERT INTO tags VALUES (90, 'darktable|locations|Wood|Den', '', 0)")
    collection.index(folder, catalogue=library)
    [read] = collection.photos()
    assert (read.keywords, read.caption, read.rating) == (["fox"], "At dusk", 3)
    assert (read.label, read.place) == ("green", "Den, Wood")
    run(library, "UPDATE images SET datetime_taken = 63082281600000000")
    [entry] = reading.read_catalogue(str(library), "darktable")[0].photos.values()
    assert entry.details["day"] == 20000101
    run(settings / "data.db", "UPDATE tags SET name = 'Animals|vixen' WHERE name = 'Animals|fox'")
    collection.index()
    assert next(collection.photos()).hierarchy == [("Animals", "vixen")]


@pytest.fixture
def library(folder, shared_data):
    [sample] = (shared_data / "catalogues" / "apple").glob("*.photoslibrary")
    library = writable_copy(sample, folder / "Photos Library.photoslibrary")
    for original in library.glob("originals/*/*"):
        write_photo(original)
    return library


def test_an_apple_library_is_found_and_followed(collection, folder, library):
    before = files_in(library)
    report = collection.index(folder)
    assert (report.added, report.unmatched_rows, report.unknown_versions) == (5, [], [])
    assert files_in(library) == before
    wall, *others = collection.photos()
    assert (wall.title, wall.caption) == ("Living Wall", "Wall of plants at Botanical Garden")
    assert [photo.rating for photo in others] == [None, 5, 5, None]
    assert [photo.keywords for photo in others] == [[], [], ["travel"], ["travel"]]
    assert (others[-1].city, others[0].latitude) == ("San Juan Capistrano", None)
    library = library.rename(folder / "Renamed.photoslibrary")
    run(library / "database" / "Photos.sqlite", "DELETE FROM Z_1KEYWORDS")
    assert len(collection.index().status.catalogues) == 1
    assert collection.keywords() == {}


def test_what_apple_photos_hides_is_left_out(collection, folder, library):
    database = library / "database" / "Photos.sqlite"
    with closing(sqlite3.connect(database)) as connection:  # they call Apple's own functions
        triggers = connection.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        connection.executescript("".join(f"DROP TRIGGER {name};" for (name,) in triggers))
    wall = next(library.glob("originals/1/*"))
    write_photo(wall.with_name(f"{wall.stem}_4.png"))
    run(
        database,
        """UPDATE ZASSET SET ZHIDDEN = 1 WHERE ZDIRECTORY = 'B';
        INSERT INTO ZPERSON (Z_PK, ZFULLNAME) VALUES (1, 'Ann');
        INSERT INTO ZDETECTEDFACE (ZPERSONFORFACE, ZASSETFORFACE)
        SELECT 1, Z_PK FROM ZASSET WHERE ZDIRECTORY = '1';""",
    )
    assert collection.index(folder).added == 5
    assert [photo.people for photo in collection.photos()][:3] == [["Ann"], ["Ann"], []]
    run(database, "UPDATE ZASSET SET ZHIDDEN = 0, ZTRASHEDSTATE = ZDIRECTORY = '1'")
    for _ in "changed", "unchanged":
        collection.index()
        assert [Path(photo.path).parent.name for photo in collection.photos()] == list("3BEF")


def test_folders_are_labels_until_that_is_ended(collection, folder):
    for path in "cat/a.jpg", "dog/pug/b.jpg", "top.jpg":
        write_photo(folder / path)
    collection.index(folder, folder_labels=True)
    assert set(collection.keywords()) == {("cat",), ("dog", "pug")}
    os.renames(folder / "cat" / "a.jpg", folder / "fox" / "a.jpg")
    moved = folder.rename(folder.with_name("moved"))
    status = collection.index(moved).status
    assert set(collection.keywords()) == {("fox",), ("dog", "pug")}
    assert (status.tables, status.catalogues) == ([], [])
    assert str(moved) in status.labelled_folders
    collection.index(folder_labels=False)
    assert collection.keywords() == {}
