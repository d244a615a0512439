import json

import pytest
from media.photo_files import add_iptc, exif, quadrants, save, xmp
from PIL import PngImagePlugin

from pictopic.media.metadata.reading import read_metadata
from pictopic.media.metadata.xmp import read_sidecar


@pytest.fixture
def jpeg(tmp_path):
    return lambda **options: save(quadrants(), tmp_path / "a.jpg", **options)


def names(metadata):
    return ["|".join(keyword) for keyword in metadata.keywords]


def test_keywords_equal_exiftools_on_real_files(shared_data):
    folder = shared_data / "formats"
    for entry in json.loads((folder / "exiftool_expected.json").read_text()):
        path = folder / entry["SourceFile"]
        lists = [value for tag, value in entry.items() if tag.endswith(("Keywords", ":Subject"))]
        expected = {str(n) for value in lists for n in (value if type(value) is list else [value])}
        found = read_sidecar(path) if path.suffix == ".xmp" else read_metadata(path)
        assert {keyword[-1] for keyword in found.keywords or ()} == expected - {""}, path


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "avif", "heic"])
def test_every_format_gives_its_xmp_and_exif(tmp_path, suffix):
    packet = xmp(dc_subject=["東京", "O'Brien", "snow_owl"])
    options = {"xmp": packet, "exif": exif({0x010F: "Canon", 0x0110: "Canon R5"})}
    if suffix == "png":
        options["pnginfo"] = PngImagePlugin.PngInfo()
        options["pnginfo"].add_itxt("XML:com.adobe.xmp", packet.decode(), zip=True)
    if suffix == "tif":
        options = {"tiffinfo": {700: packet, 0x0110: "Canon R5"}}
    found = read_metadata(save(quadrants(), tmp_path / f"a.{suffix}", **options))
    assert names(found) == ["東京", "O'Brien", "snow_owl"]
    assert (found.camera, found.width, found.height) == ("Canon R5", 96, 64)


def test_all_embedded_keywords_are_merged(jpeg):
    path = jpeg(
        xmp=xmp(
            dc_subject=["Cat", "AC/DC", "Trips/Rome"],
            lr_hierarchicalSubject=["Animals|Cat"],
            digiKam_TagsList=["People/Ann", "AC/DC"],
            MicrosoftPhoto_LastKeywordXMP=["Trips/Rome", "stale"],
        ),
        exif=exif({0x9C9E: "cat;Москва\0".encode("utf-16-le")}),
    )
    add_iptc(path, (25, "Côte d'Azur".encode("latin-1")), (25, "Łódź".encode()))
    assert names(read_metadata(path)) == [
        *("AC/DC", "Trips|Rome", "Animals|Cat", "People|Ann"),
        *("Côte d'Azur", "Łódź", "Москва"),
    ]


def test_spoiled_iptc_copies_add_nothing(jpeg):
    long = "a very long keyword " * 4 + "indeed"
    path = add_iptc(jpeg(xmp=xmp(dc_subject=["東京", long])), (25, b"??"), (25, long.encode()[:64]))
    assert names(read_metadata(path)) == ["東京", long]


def test_an_editors_internal_tags_are_hidden(jpeg):
    packet = xmp(
        dc_subject=["darktable", "format", "nef", "exported", "fox"],
        lr_hierarchicalSubject=["darktable|format|nef", "darktable|exported", "fox"],
        digiKam_TagsList=["_Digikam_Internal_Tags_/Color Label None"],
    )
    assert names(read_metadata(jpeg(xmp=packet))) == ["fox"]


@pytest.mark.parametrize(
    ("content", "expected", "problems"),
    [
        (xmp(dc_subject=["new"]), ["new"], 0),
        (xmp(dc_subject=["new"]).decode().encode("utf-16"), ["new"], 0),
        (xmp(dc_subject=[]), [], 0),
        (xmp(xmp_Rating=2), ["old"], 0),
        (xmp(dc_subject=["new"])[:-30], ["old"], 1),
        (b"", ["old"], 1),
        (b'<!DOCTYPE x [<!ENTITY e "new">]>' + xmp(dc_subject=["&e;"]), ["old"], 1),
    ],
    ids=["list", "utf-16", "emptied", "no list", "cut", "empty", "entity"],
)
def test_a_sidecars_list_outranks_the_embedded_one(jpeg, tmp_path, content, expected, problems):
    sidecar = tmp_path / "a.xmp"
    sidecar.write_bytes(content)
    found = read_metadata(jpeg(xmp=xmp(dc_subject=["old"])), sidecar)
    assert names(found) == expected
    assert [problem.path for problem in found.problems] == [str(sidecar)] * problems


def test_fields_and_their_precedence(jpeg, tmp_path):
    tags = {
        0x010E: "OLYMPUS DIGITAL CAMERA   ",
        0x010F: "NIKON CORPORATION",
        0x0110: "NIKON D70",
        0x8769: {0x9003: "2020:02:29 13:14:15"},
        0x8825: {1: "S", 2: (33.0, 30.0, 0.0), 3: "E", 4: (151.0, 15.0, 0.0)},
    }
    path = jpeg(exif=exif(tags), xmp=xmp(xmp_Rating=4, dc_title=["Dawn"], xmp_CreateDate="2024"))
    add_iptc(path, (5, b"Older title"), (90, b"Sydney"), (101, b"Australia"))
    found = read_metadata(path)
    assert (found.title, found.caption, found.place) == ("Dawn", "", "Sydney, Australia")
    assert (found.camera, found.taken, found.rating) == ("NIKON D70", "2020-02-29T13:14:15", 4)
    assert (found.latitude, found.longitude) == (-33.5, 151.25)

    edits = xmp(
        xmp_Rating=0,
        exif_DateTimeOriginal="1999-12-31T23:59+09:00",
        exif_GPSLatitude="10,30.0N",
        exif_GPSLongitude="20,15,36W",
    )
    (tmp_path / "a.xmp").write_bytes(edits)
    found = read_metadata(path, tmp_path / "a.xmp")
    assert (found.title, found.rating, found.taken) == ("Dawn", 0, "1999-12-31T23:59:00")
    assert (found.latitude, found.longitude) == pytest.approx((10.5, -20.26))


def test_damaged_blocks_do_not_cost_the_photo(jpeg):
    found = read_metadata(jpeg(exif=b"Exif\0\0II*\0\xff\xff\xff\x7f", xmp=b"<x"))
    assert (found.width, len(found.problems)) == (96, 1)
    assert read_metadata(jpeg(exif=exif({0x8769: {0x9003: "0000:00:00 00:00:00"}}))).taken is None
