"""Adding and forgetting folders, tables and catalogues through the API."""

import pytest
from catalogue_files import Lightroom
from colour_world import write_photo

from pictopic.web.upkeep import Sources


def test_only_the_tokens_holder_adds_and_not_when_read_only(site, serve, folder):
    body = {"kind": "folder", "path": str(folder)}
    for server, headers, status in (
        (site, {"authorization": ""}, 401),
        (serve(folder, read_only=True), {}, 403),
    ):
        assert server.http.post("/api/sources", json=body, headers=headers).status_code == status
        listing = server.http.get(
            "/api/sources/choices", params={"folder": folder}, headers=headers
        )
        assert listing.status_code == status
        old = {"path": str(folder)}
        answer = server.http.post("/api/sources/forget", json=old, headers=headers)
        assert answer.status_code == status


@pytest.mark.parametrize(
    ("kind", "name", "cause"),
    [
        ("folder", "absent", "no such folder"),
        ("folder", "notes.md", "is a file"),
        ("table", "notes.md", "a table's name ends in"),
        ("table", "absent.csv", "absent.csv"),
        ("catalogue", "notes.md", "notes.md"),
        ("vocabulary", "notes.md", "a vocabulary ends in"),
        ("vocabulary", "absent.ttl", "absent.ttl"),
        ("folder", None, "give the whole path"),
    ],
)
def test_a_bad_source_is_refused_at_once(site, folder, kind, name, cause):
    (folder / "notes.md").write_text("file,keywords\n")
    path = str(folder / name) if name else "Pictures"
    answer = site.http.post("/api/sources", json={"kind": kind, "path": path})
    assert (answer.status_code, cause in answer.json()["detail"]) == (400, True)


def test_choices_are_folders_tables_and_catalogues(site, folder):
    write_photo(folder / "trip" / "one.jpg")
    for name in "tags.CSV", "Archive.lrcat", "diary.md", ".hidden.csv":
        (folder / name).touch()
    listing = site.get("/sources/choices", folder=folder)
    assert [each["kind"] for each in listing["results"]] == ["catalogue", "table", "folder"]
    assert listing["parent"] == str(folder.parent)


def test_a_catalogue_describes_the_folders(serve, folder, tmp_path):
    write_photo(folder / "one.jpg")
    with Lightroom(tmp_path / "Archive.lrcat") as catalogue:
        catalogue.add("one.jpg", ["harbour"])
    site = serve(folder)
    site.post("/sources", kind="catalogue", path=str(catalogue.path))
    site.wait_until(lambda status: status["catalogues"] and not status["activity"])
    assert site.keywords_of("one.jpg") == ["harbour"]


def test_a_changed_table_is_news(serve, folder):
    write_photo(folder / "one.jpg")
    (table := folder / "tags.csv").write_text("file,keywords\none.jpg,harbour\n")
    site = serve(folder)
    site.post("/sources", kind="table", path=str(table))
    before = site.wait_until(lambda status: status["tables"] and not status["activity"])
    table.write_text("file,keywords\none.jpg,quay\n")
    site.upkeep.add(Sources())
    site.wait_until(lambda status: status["changes"] > before["changes"])
    assert (site.upkeep.report.retagged, site.keywords_of("one.jpg")) == (1, ["quay"])
