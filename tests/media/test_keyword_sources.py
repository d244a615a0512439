"""Which keywords a photo has, where its sidecar, XMP and IPTC are flawed or disagree."""

import hashlib

import pytest
from media.photo_files import add_iptc, dng, exif, quadrants, save, xmp

from pictopic.media.metadata.ownership import is_sidecar_of
from pictopic.media.metadata.reading import read_metadata


@pytest.fixture
def jpeg(tmp_path):
    return lambda **options: save(quadrants(), tmp_path / "a.jpg", **options)


def names(photo, sidecar=None):
    return ["|".join(keyword) for keyword in read_metadata(photo, sidecar).keywords]


@pytest.mark.parametrize(
    ("claims", "owners"),
    [
        ({"photoshop_SidecarForExtension": "DNG"}, "dng"),
        ({"photoshop_SidecarForExtension": "JPEG", "crs_RawFileName": "a.dng"}, "jpg"),
        ({"photoshop_SidecarForExtension": "CR2"}, ""),
        ({"crs_RawFileName": "before renaming.DNG"}, "dng"),
        ({"xmpMM_DerivedFrom": "a.dng"}, "dng"),
        ({"dc_format": "image/jpeg", "crs_RawFileName": "a.dng"}, "jpg"),
        ({"dc_format": "image/x-raw"}, "dng"),
        ({"crs_RawFileName": "a.nef"}, "dng jpg"),
        ({}, "dng jpg"),
    ],
)
def test_a_sidecar_belongs_to_the_file_that_it_names(jpeg, tmp_path, claims, owners):
    photos = [dng(tmp_path / "a.dng", quadrants()), jpeg(xmp=xmp(dc_subject=["own"]))]
    for name in ("a.xmp", "a.jpg.xmp"):
        (tmp_path / name).write_bytes(xmp(dc_subject=["beside"], **claims))
    readers = [photo for photo in photos if names(photo, tmp_path / "a.xmp") == ["beside"]]
    assert [photo.suffix[1:] for photo in readers] == owners.split()
    assert is_sidecar_of(tmp_path / "a.jpg.xmp", photos[1])


SOUND = xmp(dc_subject=["otter", "R&amp;D", "Côte"], dc_title=["Title"])
FLAWED = {
    "cut trailer": SOUND + b'<?xpacket end="w"',
    "leftover": SOUND + b'<?xpacket end="w"?>li></rdf:Bag></x:xmpmeta>\xff\0',
    "junk before": b"\xef\xbb\xbfXMP\0<?xml version='1.0'?>" + SOUND,
    "undeclared": SOUND.replace(b"xmlns:dc=", b"xmlns:other="),
    "unknown prefix": SOUND.replace(b"<rdf:Description", b'<rdf:Description my:own="1"'),
    "ampersand": SOUND.replace(b"&amp;", b"&"),
    "controls": SOUND.replace(b"Title", b"Ti\0t\x0ble&#x1;"),
    "code page": SOUND.decode().encode("cp1252"),
}


@pytest.mark.parametrize("flaw", FLAWED)
def test_flawed_xmp_reads_like_sound_xmp(jpeg, tmp_path, flaw):
    (sidecar := tmp_path / "a.xmp").write_bytes(FLAWED[flaw])
    sound = read_metadata(jpeg(xmp=SOUND))
    assert sound.keywords == (("otter",), ("R&D",), ("Côte",))
    assert read_metadata(jpeg(xmp=FLAWED[flaw])) == sound
    assert read_metadata(jpeg(), sidecar) == sound


def test_a_cut_packet_gives_its_whole_keywords_and_is_reported(jpeg):
    packet = xmp(dc_subject=["otter", "riverbank"])
    found = read_metadata(jpeg(xmp=packet[: packet.index(b"bank")]))
    assert (found.keywords, len(found.problems)) == ((("otter",),), 1)


@pytest.mark.parametrize(
    ("name", "copy"),
    [
        ("Байкал", "Байкал".encode("cp1251")),
        ("Plzeň", "Plzeň".encode("cp1250")),
        ("富士山", "富士山".encode("shift-jis")),
        ("Třeboň", b"Trebon"),
        ("Café", "Café".encode().decode("latin-1").encode()),
        ("富士山" * 9, ("富士山" * 9).encode()[:64]),
    ],
)
def test_a_spoiled_copy_in_iptc_is_no_second_keyword(jpeg, name, copy):
    assert names(add_iptc(jpeg(xmp=xmp(dc_subject=[name])), (25, copy))) == [name]


@pytest.mark.parametrize(
    ("code_page", "words"),
    [
        ("cp1252", "España,Tromsø,forêt,à la mer,Genève,Noël,Straße,Molière,Åland,© Jörg,l’été"),
        ("cp1250", "Třeboň,Łódź,Győr,Wrocław"),
        ("cp1251", "Байкал,лес"),
        ("cp1253", "Αθήνα"),
        ("cp1254", "Kadıköy"),
        ("cp932", "富士山,東京タワー"),
        ("gbk", "杭州西湖断桥"),
        ("cp949", "제주도"),
    ],
)
def test_iptc_alone_is_read_in_its_code_page(jpeg, code_page, words):
    for word in words.split(","):
        assert names(add_iptc(jpeg(), (25, word.encode(code_page)))) == [word]


@pytest.mark.parametrize(
    ("digest", "keywords", "caption"),
    [
        (None, ["in XMP", "Places|Łódź", "in IPTC"], "XMP"),
        (lambda block: hashlib.md5(block).digest(), ["in XMP", "Places|Łódź"], "XMP"),
        (lambda block: hashlib.md5(b"earlier").digest(), ["in IPTC", "Places|Łódź"], "IPTC"),
    ],
    ids=["no digest", "in step", "IPTC edited since"],
)
def test_the_digest_tells_whether_xmp_or_iptc_holds(jpeg, digest, keywords, caption):
    packet = xmp(
        dc_subject=["in XMP", "Łódź"], lr_hierarchicalSubject=["Places|Łódź"], dc_description="XMP"
    )
    records = (25, b"?\xf3d?"), (25, b"in IPTC"), (120, b"IPTC"), (80, b"Ann")
    photo = add_iptc(jpeg(xmp=packet), *records, digest=digest)
    found = read_metadata(photo)
    assert (names(photo), found.caption, found.creator) == (keywords, caption, "Ann")


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (["heron,reed"], ["heron", "reed"]),
        (["heron, reed, dawn"], ["heron", "reed", "dawn"]),
        (["Paris, France; Seine;"], ["Paris, France", "Seine"]),
        (["Smith, John"], ["Smith, John"]),
        (["1,000 Islands"], ["1,000 Islands"]),
        (["Bath, Maine, USA", "ship"], ["Bath, Maine, USA", "ship"]),
    ],
)
def test_a_list_in_one_entry_is_parted(jpeg, entries, expected):
    assert names(add_iptc(jpeg(), *((25, entry.encode()) for entry in entries))) == expected
    assert names(jpeg(xmp=xmp(dc_subject=entries))) == expected
    assert names(jpeg(exif=exif({0x9C9E: ";".join(entries).encode("utf-16-le")}))) == expected


def test_other_lists_tell_a_joined_list_from_a_name(jpeg):
    photo = add_iptc(jpeg(xmp=xmp(dc_subject=["heron", "reed"])), (25, b"reed, heron"))
    assert names(photo) == ["heron", "reed"]
    name = ["Bath, Maine, USA"]
    photo = jpeg(xmp=xmp(dc_subject=name, lr_hierarchicalSubject=name))
    assert names(add_iptc(photo, (25, name[0].encode()))) == name


def test_repeated_parents_are_no_keywords_of_their_own(jpeg):
    paths = ["Places|Norway|Bergen", "Boats", "Boats|Ferry"]
    packet = xmp(dc_subject=["Places", "norway", "Bergen", "quay"], lr_hierarchicalSubject=paths)
    photo = jpeg(xmp=packet, exif=exif({0x9C9E: "Places;quay".encode("utf-16-le")}))
    assert names(add_iptc(photo, (25, b"Norway"), (25, b"Bergen"))) == ["quay", *paths]
