import csv
import io
import shutil
import zipfile

import pytest
from colour_world import write_photo

from pictopic import PictopicError
from pictopic.media.metadata.reading import read_metadata

NAMES = "red.jpg", "green.jpg", "blue.jpg"
CREDITS = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF
 xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description
 xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:creator><rdf:Seq><rdf:li>A &lt;b&gt;Studio</rdf:li></rdf:Seq></dc:creator>
<dc:rights><rdf:Alt><rdf:li xml:lang="x-default">CC BY 4.0</rdf:li></rdf:Alt></dc:rights>
</rdf:Description></rdf:RDF></x:xmpmeta>"""


@pytest.fixture
def photos(collection, folder):
    for name in NAMES:
        write_photo(folder / "shoot" / name, name.removesuffix(".jpg"))
    (folder / "shoot" / "red.xmp").write_text(CREDITS)
    collection.index(folder)
    collection.add_to_lightbox("Cover", [folder / "shoot" / name for name in NAMES])
    return collection


def held(photos, folder):
    return [each.path.removeprefix(f"{folder}/") for each in photos.photos(ids(photos))]


def ids(photos):
    return photos.lightbox("cover").ids


def test_a_lightbox_keeps_its_order_and_holds_a_photo_once(photos):
    red, green, blue = ids(photos)
    assert photos.add_to_lightbox(" COVER ", red).ids == [red, green, blue]
    assert photos.order_lightbox("Cover", [blue]).ids == [blue, red, green]
    assert photos.remove_from_lightbox("Cover", [red]).ids == [blue, green]
    assert photos.order_lightbox("Cover", [red, green]).ids == [green, blue]
    photos.add_to_lightbox("Back", [])
    assert photos.rename_lightbox("Cover", "COVER").name == "COVER"
    photos.delete_lightbox("cover")
    assert [each.name for each in photos.lightboxes()] == ["Back"]


def test_bad_input_is_named_and_changes_nothing(photos, tmp_path):
    before = [photos.add_to_lightbox("Back", []), photos.lightbox("Cover")]
    for cause, attempt in {
        'no lightbox "Covers"': lambda: photos.order_lightbox("Covers", []),
        "already a lightbox": lambda: photos.rename_lightbox("Back", "cover"),
        "printable": lambda: photos.add_to_lightbox(" ", []),
        "id 999": lambda: photos.add_to_lightbox("New", [1, 999]),
        "not as 'jpg'": lambda: photos.export_lightbox("Cover", "jpg"),
        "end in .zip": lambda: photos.export_lightbox("Cover", "zip").write(tmp_path / "a.jpg"),
    }.items():
        with pytest.raises(PictopicError, match=cause):
            attempt()
    assert photos.lightboxes() == before


def test_it_follows_a_move_also_one_that_was_scanned_half_way(photos, folder):
    (folder / "shoot").rename(folder / "moved")
    photos.index()
    assert held(photos, folder) == [f"moved/{name}" for name in NAMES]
    shutil.copytree(folder / "moved", folder / "copied")
    photos.index()
    shutil.rmtree(folder / "moved")
    photos.index()
    assert held(photos, folder) == [f"copied/{name}" for name in NAMES]


def test_it_outlasts_forgetting_the_old_copy_of_a_library(photos, folder, tmp_path):
    photos.index(shutil.copytree(folder, tmp_path / "drive"))
    photos.forget(folder)
    assert held(photos, tmp_path) == [f"drive/shoot/{name}" for name in NAMES]


def test_a_deleted_photo_is_named_and_has_its_place_when_it_returns(photos, folder, tmp_path):
    before, green = ids(photos), folder / "shoot" / "green.jpg"
    green.rename(tmp_path / "bin.jpg")
    photos.index()
    assert [each.path for each in photos.lightbox("Cover").gone] == [str(green)]
    assert b"Left out: green.jpg" in b"".join(photos.export_lightbox("Cover", "html"))
    (tmp_path / "bin.jpg").rename(green)
    photos.index()
    assert ids(photos) == before


def test_an_archive_has_sidecars_and_credits_and_names_what_it_lacks(photos, folder, tmp_path):
    photos.add_keyword("Desk|Cover", folder / "shoot" / "red.jpg")
    (folder / "shoot" / "green.jpg").unlink()  # and no scan has seen it yet
    (folder / "shoot" / "blue.xmp").write_text("<broken")
    photos.export_lightbox("Cover", "zip").write(tmp_path / "cover.zip")
    with zipfile.ZipFile(tmp_path / "cover.zip") as archive:
        archive.extractall(out := tmp_path / "out")
        assert archive.namelist()[1:-1] == ["001 red.jpg", "001 red.xmp", "002 blue.jpg"]
    sent = read_metadata(out / "001 red.jpg", out / "001 red.xmp")
    assert (sent.keywords, sent.rights) == ((("Desk", "Cover"),), "CC BY 4.0")
    table, left_out = (
        list(csv.DictReader(io.StringIO((out / name).read_text("utf-8-sig"))))
        for name in ("selection.csv", "left out.csv")
    )
    assert (table[0]["creator"], table[0]["rights"]) == ("A <b>Studio", "CC BY 4.0")
    assert [row["file"] for row in left_out] == ["green.jpg", "blue.xmp"]


def test_a_contact_sheet_shows_credits_as_text_and_no_folder(photos, folder):
    sheet = b"".join(photos.export_lightbox("Cover", "html")).decode()
    assert sheet.count("<img") == 3
    assert "A &lt;b&gt;Studio" in sheet
    assert folder.name + "/" not in sheet
