"""Thumbnails, originals and exports."""

import csv
import io
import os
import sys
import zipfile

import pytest
from colour_world import write_photo
from PIL import ExifTags, Image


def thumbnail(site, name, **parameters):
    return site.http.get(f"/api/photos/{site.id(name)}/thumbnail", params=parameters)


def picture(answer):
    return Image.open(io.BytesIO(answer.raise_for_status().content))


def test_thumbnails_are_upright_bounded_and_bare(serve, folder):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Artist: "private"})
    lying = Image.new("RGB", (1200, 600), "red")
    lying.paste("blue", (0, 0, 600, 600))
    lying.save(folder / "turned.jpg", exif=exif)
    Image.new("RGB", (6000, 100)).save(folder / "wide.png")
    Image.new("RGB", (100, 6000)).save(folder / "tall.png")
    site = serve(folder)

    upright = picture(thumbnail(site, "turned.jpg"))
    assert (upright.size, dict(upright.getexif())) == ((240, 480), {})
    assert upright.getpixel((120, 10)) == pytest.approx((0, 0, 255), abs=5)
    assert picture(thumbnail(site, "wide.png")).size == (960, 16)
    assert picture(thumbnail(site, "tall.png")).height == 480
    assert picture(thumbnail(site, "tall.png", size="large")).height == 1600


def test_heic_and_raw_display(serve, folder, shared_data):
    names = "iphone_7.heic", "canon_eos_6d.dng"
    for name in names:
        (folder / name).write_bytes((shared_data / "formats" / "photoprism" / name).read_bytes())
    site = serve(folder)
    for name in names:
        shown = picture(thumbnail(site, name))
        assert (shown.format, shown.height) == ("JPEG", 480)


def test_a_thumbnail_is_kept_and_outlasts_its_file(own_site):
    first = thumbnail(own_site, "red-1.jpg")
    (own_site.folder / "red-1.jpg").unlink()
    assert thumbnail(own_site, "red-1.jpg").content == first.content
    assert thumbnail(own_site, "red-1.jpg", size="large").status_code == 404
    unchanged = own_site.http.get(first.url, headers={"if-none-match": first.headers["etag"]})
    assert unchanged.status_code == 304


def test_files_that_swap_names_do_not_swap_thumbnails(own_site):
    red, blue, spare = (own_site.folder / f"{name}-1.jpg" for name in ("red", "blue", "spare"))
    for source, target in (red, spare), (blue, red), (spare, blue):
        source.rename(target)
    assert "has changed" in thumbnail(own_site, red.name).json()["detail"]
    own_site.photos.index()
    assert picture(thumbnail(own_site, blue.name)).getpixel((5, 5))[0] > 150


def test_an_export_holds_the_originals_and_a_table_of_text(own_site):
    own_site.decide("red-19.jpg", "=1+1")
    ids = [own_site.id("red-19.jpg"), own_site.id("blue-1.jpg")]
    answer = own_site.http.get("/api/export", params={"id": ids, "format": "zip"})
    archive = zipfile.ZipFile(io.BytesIO(answer.content))
    names = [name + suffix for name in ("001 red-19", "002 blue-1") for suffix in (".jpg", ".xmp")]
    assert archive.namelist() == ["selection.csv", *names]
    assert archive.read("002 blue-1.jpg") == (own_site.folder / "blue-1.jpg").read_bytes()
    rows = list(csv.DictReader(io.StringIO(archive.read("selection.csv").decode("utf-8-sig"))))
    assert [row["keywords"] for row in rows] == ["'=1+1", "Colours|blue"]


def test_only_pictures_leave_the_server(own_site):
    photo = own_site.id("red-1.jpg")
    (own_site.folder / "red-1.jpg").write_text("a private note")
    for url in f"/api/photos/{photo}/original", f"/api/export?id={photo}&format=zip":
        answer = own_site.http.get(url)
        assert answer.status_code == 404
        assert "private note" not in answer.text


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_is_served(serve, folder):
    path = write_photo(folder / os.fsdecode(b'caf\xe9 "\r\nx: y.jpg'))
    site = serve(folder)
    assert site.get("/photos/1")["path"] == str(path)
    original = site.http.get("/api/photos/1/original")
    assert original.content == path.read_bytes()
    assert original.headers["content-disposition"].startswith("attachment;")
    assert "x" not in original.headers
    for form in "csv", "zip":
        assert site.http.get(f"/api/export?id=1&format={form}").status_code == 200
