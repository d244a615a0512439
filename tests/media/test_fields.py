"""All that is read of a photo besides its keywords."""

import json
import shutil
import subprocess
from datetime import datetime

import pytest
from media.photo_files import add_iptc, exif, quadrants, save, xmp
from PIL import PngImagePlugin

from pictopic.media.metadata.boilerplate import is_boilerplate
from pictopic.media.metadata.dates import date_in_name
from pictopic.media.metadata.reading import read_metadata
from pictopic.media.takeout_names import takeout_name
from pictopic.media.walk import stamp_of, walk

NOON = 1465646400  # 2016-06-11 12:00 UTC


@pytest.fixture
def read(tmp_path):
    def read(name="a.jpg", sidecar=None, iptc=(), **options):
        photo = save(quadrants(), tmp_path / name, **options)
        if iptc:
            add_iptc(photo, *iptc)
        if sidecar:
            (tmp_path / "a.xmp").write_bytes(sidecar)
        return read_metadata(photo, sidecar and tmp_path / "a.xmp")

    return read


@pytest.mark.skipif(not shutil.which("exiftool"), reason="needs ExifTool")
def test_what_exiftool_writes_is_read(tmp_path):
    photo = save(quadrants(), tmp_path / "a.jpg")
    tags = [
        "-XMP-mwg-rs:RegionInfo={RegionList=[{Name=Ann,Type=Face},{Name=Rex,Type=Pet}]}",
        "-XMP-MP:RegionInfoMP={Regions=[{PersonDisplayName=Bo}]}",
        "-XMP-iptcExt:PersonInImage=Cy",
        "-XMP-iptcExt:PersonInImageWDetails={PersonName=Di}",
        "-XMP-iptcExt:LocationShown={Sublocation=Pier,City=Dover}",
        "-XMP-iptcExt:LocationShown={City=Calais,CountryName=France}",
        "-IPTC:Country-PrimaryLocationName=England",
        "-XMP-dc:Creator=Eve",
        "-XMP-dc:Creator=Flo",
        "-EXIF:Copyright=© Eve",
        "-EXIF:UserComment=東京の夜",
        "-XMP-digiKam:ColorLabel=4",
    ]
    subprocess.run(["exiftool", "-q", *tags, photo], check=True)
    found = read_metadata(photo)
    assert sorted(found.people) == ["Ann", "Bo", "Cy", "Di"]
    assert found.place == "Pier, Dover, England; Calais, France"
    assert (found.creator, found.rights, found.label) == ("Eve; Flo", "© Eve", "green")
    assert (found.comment, found.keywords) == ("東京の夜", ())


def test_a_sidecars_faces_replace_the_embedded_ones(read):
    region = '<rdf:Description mwg-rs:Name="Ann" mwg-rs:Type="Face"/>'
    regions = f"<mwg-rs:RegionList><rdf:Bag><rdf:li>{region}</rdf:li></rdf:Bag></mwg-rs:RegionList>"
    embedded = xmp(Iptc4xmpExt_PersonInImage=["Bo", "bo"])
    assert read(xmp=embedded, sidecar=xmp(xmp_Rating=1)).people == ("Bo",)
    assert read(xmp=embedded, sidecar=xmp(**{"mwg-rs_Regions": regions})).people == ("Ann",)


def png_text(**texts):
    info = PngImagePlugin.PngInfo()
    for key, text in texts.items():
        info.add_text(key.replace("_", " "), text)
    return {"name": "a.png", "pnginfo": info}


@pytest.mark.parametrize(
    "options",
    [
        {"comment": "régate"},
        {"name": "a.gif", "comment": "régate"},
        png_text(Comment="régate"),
        {"xmp": xmp(exif_UserComment=["régate"])},
        {"xmp": xmp(dc_title=["Sunday"], photoshop_Headline="régate")},
        {"exif": exif({0x8769: {0x9286: b"ASCII\0\0\0r\xe9gate  "}})},
        {"exif": exif({0x8769: {0x9286: b"UNICODE\0" + "régate".encode("utf-16-le")}})},
        {"exif": exif({0x8769: {0x9286: b"UNICODE\0" + "régate".encode("utf-16-be")}})},
        {"exif": exif({0x9C9F: "régate".encode("utf-16-le")})},
        {"exif": exif({0x010E: "Sunday", 0x9C9C: "régate".encode("utf-16-le")})},
    ],
)
def test_comments(read, options):
    assert read(**options).comment == "régate"


def test_data_in_a_comment_is_no_comment(read):
    assert read(comment=b"ab\x01\x02", exif=exif({0x8769: {0x9286: bytes(9) + b"x"}})).comment == ""


def test_boilerplate_is_told_from_captions():
    stock = [
        *("binary comment", "DCF 1.0", "EPSON DSC picture", "Minolta DSC", "GE DIGITAL CAMERA"),
        *("ACME DIGITAL CAMERA", "Exif_JPEG_420", "KODAK Digital Still Camera", "SAMSUNG"),
        *("CREATOR: gd-jpeg v1.0 (using IJG JPEG v62), quality = 90", "Lavc58.54.100"),
        *("File written by Adobe Photoshop¨ 5.0", "filter: 0; mode: 8; touch: -1.0; x", "***"),
    ]
    typed = ["Fuji", "My first digital camera", "Canon at the fort", "Picture 3", "1987", "東京"]
    typed += ["Fuji 2019", "Made in Jasper", "Madeleine by the adobe wall"]
    assert [text for text in stock + typed if not is_boilerplate(text)] == typed


def test_credits_come_from_the_first_block_that_has_them(read):
    camera = exif({0x013B: "Camera owner", 0x8298: "(c) Owner"})
    found = read(exif=camera, iptc=[(80, b"Ann"), (80, b"Bo")])
    assert (found.creator, found.rights) == ("Ann; Bo", "(c) Owner")
    found = read(**png_text(Author="Cy", Copyright="CC0"))
    assert (found.creator, found.rights) == ("Cy", "CC0")


@pytest.mark.parametrize(
    ("properties", "label"),
    [
        ({"xmp_Label": "Rot"}, "red"),
        ({"xmp_Label": "To print"}, "To print"),
        ({"xmp_Label": "To print", "photoshop_LabelColor": "blue"}, "blue"),
        ({"darktable_colorlabels": ["0"]}, "red"),
        ({"digiKam_ColorLabel": 0}, ""),
        ({"xmp_Label": ""}, ""),
        ({"xmp_Rating": 1}, "green"),
    ],
)
def test_colour_labels(read, properties, label):
    assert read(xmp=xmp(xmp_Label="Green"), sidecar=xmp(**properties)).label == label


def test_a_place_is_put_together_from_blocks_that_agree(read):
    blocks = {"xmp": xmp(photoshop_City="Bergen"), "iptc": [(90, b"bergen"), (101, b"Norway")]}
    found = read(sidecar=xmp(Iptc4xmpCore_Location="Bryggen"), **blocks)
    assert (found.place, found.city, found.country) == (
        "Bryggen, Bergen, Norway",
        "Bergen",
        "Norway",
    )
    assert read(sidecar=xmp(photoshop_City="Paris"), **blocks).place == "Paris"


@pytest.mark.parametrize("latitude", ["33.5", "-33.5", "33,30S", "-33,30"])
def test_the_hemisphere_may_stand_apart(read, latitude):
    sides = {"exif_GPSLatitudeRef": "S", "exif_GPSLongitudeRef": "W"}
    found = read(sidecar=xmp(exif_GPSLatitude=latitude, exif_GPSLongitude="70.25", **sides))
    assert (found.latitude, found.longitude) == (-33.5, -70.25)


@pytest.mark.parametrize(
    ("zone", "stated", "taken"),
    [
        ("-08:00", "2021-01-01T06:30:00Z", "2020-12-31T22:30:00"),
        ("", "2021-01-01T06:30:00.000+00:00", "2020-12-31T22:30:00"),
        ("-08:00", "2021-01-01T07:30:00+01:00", "2020-12-31T22:30:00"),
        ("-08:00", "2021-01-01T06:41:00Z", "2020-12-31T22:41:00"),
        ("", "2020-12-31", "2020-12-31T22:30:00"),
        ("", "2020-12-31T23:30:00+01:00", "2020-12-31T23:30:00"),
        ("-08:00", "1975", "1975-01-01T00:00:00"),
    ],
)
def test_a_sidecars_date_is_given_in_local_time(read, zone, stated, taken):
    camera = exif({0x8769: {0x9003: "2020:12:31 22:30:00", 0x9011: zone}})
    assert read(exif=camera, sidecar=xmp(exif_DateTimeOriginal=stated)).taken == taken


@pytest.mark.parametrize(
    "options",
    [
        png_text(Creation_Time="Thu, 14 Jun 2018 10:15:00 +0200"),
        {"iptc": [(62, b"20180614"), (63, b"101500+0200")]},
        {"exif": exif({0x0132: "2018:06:14 10:15:00"})},
        {"name": "IMG_20180614_101500.jpg", "exif": exif({0x0132: "2024:01:01 00:00:00"})},
        {"name": "20240101.jpg", "exif": exif({0x8769: {0x9003: "2018:06:14 10:15:00"}})},
    ],
)
def test_lesser_sources_of_the_date(read, options):
    assert read(**options).taken == "2018-06-14T10:15:00"


def test_the_day_of_an_edit_is_no_date(read):
    assert read(exif=exif({0x0131: "GIMP 2.4.5", 0x0132: "2018:06:14 10:15:00"})).taken is None


def test_dates_in_names():
    timed = [
        *("Screenshot_20180614-221500", "signal-2018-06-14-221500", "PXL_20180614_221500123"),
        *("IMG20180614221500", "Screenshot 2018-06-14 at 10.15.00 PM", "2018-06-14 22.15.00"),
        *("photo_2018-06-14_22-15-00", "Bildschirmfoto 2018-06-14 um 22.15.00"),
    ]
    assert {date_in_name(name + ".jpg") for name in timed} == {datetime(2018, 6, 14, 22, 15)}
    for name in ("IMG-20180614-WA0003.jpg", "2018-06-14 Party.jpg", "20180614_0042.jpg"):
        assert date_in_name(name) == datetime(2018, 6, 14)
    assert date_in_name(f"FB_IMG_{NOON}000.jpg").timestamp() == NOON
    numbered = [
        "20181345",
        "2018061412_a1b2c3",
        "19990101f3",
        "20180614-0000-4000-8000-" + "0" * 12,
    ]
    assert [name for name in [*numbered, "20990101", "IMG_2018"] if date_in_name(name)] == []


@pytest.mark.parametrize(
    ("photo", "name"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("a(1).jpg", "a.jpg.supplemental-metadata(1).json"),
        ("a-edited.jpg", "a.jpg.json"),
        ("PXL_20230101_101500123.MP.jpg", "PXL_20230101_101500123.MP.jpg.supplemental-met.json"),
        ("x" * 47 + ".jpg", "x" * 46 + ".json"),
        ("a(2).jpg", None),
    ],
)
def test_takeouts_names(photo, name):
    assert takeout_name(photo, {name, "a.jpg.json", "metadata.json"}.__contains__) == name


def test_takeout(read, tmp_path):
    camera = exif({0x8769: {0x9003: "2016:06:11 17:30:00"}})
    plain = read(exif=camera)
    stamp = walk(tmp_path).photos[0].stamp
    (beside := tmp_path / "a.jpg.json").write_text('{"description": "not from Google"}')
    assert read_metadata(tmp_path / "a.jpg") == plain
    record = {
        "description": "Christening",
        "photoTakenTime": {"timestamp": str(NOON)},
        "people": [{"name": "Ann"}],
        "geoData": {"latitude": 0.0, "longitude": 0.0},
        "geoDataExif": {"latitude": 19.0, "longitude": 72.8},
    }
    beside.write_text(json.dumps(record))
    assert stamp != walk(tmp_path).photos[0].stamp == stamp_of(tmp_path / "a.jpg", None)
    found = read(exif=camera)
    assert (found.caption, found.people, found.latitude) == ("Christening", ("Ann",), 19.0)
    assert found.taken == "2016-06-11T17:30:00"
    assert read().taken == datetime.fromtimestamp(NOON).isoformat()
    beside.write_text(json.dumps(record)[:-9])
    assert [problem.path for problem in read().problems] == [str(beside)]
