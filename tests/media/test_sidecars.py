import json
import os
import shutil
import subprocess
from itertools import permutations

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from lxml import etree
from media.photo_files import add_iptc, dng, quadrants, save, xmp

from pictopic.errors import FileError
from pictopic.keywords import make_keyword, merge_keywords
from pictopic.media.metadata.reading import read_metadata
from pictopic.media.sidecars.writer import SidecarWriter
from pictopic.media.walk import walk

TIGER, SKY, BAND = ("Animals", "Cats", "tiger"), ("sky",), ("Music", "AC/DC")
EVERY_LIST = xmp(
    dc_subject=["old", "darktable", "format", "jpg"],
    lr_hierarchicalSubject=["Past|old", "darktable|format|jpg"],
    digiKam_TagsList=["Past/old", "_Digikam_Internal_Tags_/Color Label Red"],
    MicrosoftPhoto_LastKeywordXMP=["Past/old"],
    mediapro_CatalogSets=["Past|old"],
    acdsee_categories="&lt;Categories/&gt;",
)
EDITED = b"""<?xpacket begin="\xef\xbb\xbf" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><!-- a note -->
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" crs:Exposure2012="+0.5">
   <crs:ToneCurve><rdf:Seq><rdf:li>0, 0</rdf:li><rdf:li>255, 255</rdf:li></rdf:Seq></crs:ToneCurve>
  </rdf:Description>
  <rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" dc:format="image/x-raw">
   <dc:subject>
    <rdf:Bag>
     <rdf:li>old</rdf:li>
    </rdf:Bag>
   </dc:subject>
  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>
<?xpacket end="w"?>"""

needs_exiftool = pytest.mark.skipif(not shutil.which("exiftool"), reason="ExifTool is absent")


def jpeg(path, **properties):
    return save(quadrants(), path, xmp=xmp(**properties))


def found(photo):
    return next(each for each in walk(photo.parent).photos if each.path == photo.name)


def metadata(photo):
    sidecar = found(photo).sidecar
    return read_metadata(photo, sidecar and photo.with_name(sidecar))


def write(photo, keywords):
    writer = SidecarWriter()
    if change := writer.plan_sidecar(photo, keywords, found(photo).stamp):
        writer.write_sidecar(change)
    return change


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def exiftool(path):
    output = subprocess.check_output(["exiftool", "-json", "-validate", "-xmp:all", path])
    return json.loads(output)[0]


def test_a_plan_says_what_would_change_and_writes_nothing(folder):
    photo = jpeg(folder / "a.jpg", dc_subject=["sky", "old"])
    writer, stamp, before = SidecarWriter(), found(photo).stamp, contents(folder)
    change = writer.plan_sidecar(photo, [SKY, TIGER], stamp)
    assert (change.sidecar, change.is_new) == (folder / "a.xmp", True)
    assert (change.added, change.removed) == ((TIGER,), (("old",),))
    assert writer.plan_sidecar(photo, [("old",), SKY], stamp) is None
    assert contents(folder) == before


def test_a_new_sidecar_hides_nothing_and_the_photo_is_untouched(folder):
    photo = add_iptc(jpeg(folder / "a.jpg", xmp_Rating=-1), (5, b"Dusk"), (120, b"A <b> &\x0cc"))
    before = photo.read_bytes(), photo.stat().st_mtime_ns
    sidecar = write(photo, [SKY]).sidecar
    alone = read_metadata(jpeg(folder / "bare.jpg"), sidecar)
    assert (alone.title, alone.caption, alone.rating) == ("Dusk", "A <b> & c", -1)
    assert (photo.read_bytes(), photo.stat().st_mtime_ns) == before
    assert write(photo, [SKY]) is None


names = st.sampled_from(["a", "A", "b", "a/b", "old", "Past", "x & <y>", "Hà Nội", "1, 2", "/"])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.lists(names, min_size=1, max_size=3), max_size=5),
    st.sampled_from([None, EVERY_LIST, EDITED, xmp(digiKam_TagsList=["Past/old"]), xmp()]),
)
@example([], None)
@example([], EVERY_LIST)
@example([["format", "wide"]], EVERY_LIST)
def test_exactly_the_keywords_read_back(folder, keywords, existing):
    photo = jpeg(folder / "a.jpg", dc_subject=["embedded"])
    for name in "a.xmp", "a.jpg.xmp":
        (folder / name).unlink(missing_ok=True)
    if existing:
        (folder / "a.jpg.xmp").write_bytes(existing)
    write(photo, keywords)
    assert set(metadata(photo).keywords) == set(merge_keywords(map(make_keyword, keywords)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_everything_else_in_a_sidecar_is_kept(folder, encoding):
    photo, sidecar = jpeg(folder / "a.jpg"), folder / "a.XMP"
    sidecar.write_bytes(EDITED.decode().encode(encoding))
    assert not write(photo, [SKY]).is_new
    trees = [
        etree.fromstring(each) for each in (EDITED.replace(b"old", b"sky"), sidecar.read_bytes())
    ]
    etree.strip_elements(trees[1], "{*}hierarchicalSubject", "{*}TagsList")
    expected, written = (
        etree.tostring(tree.getroottree(), method="c14n").split() for tree in trees
    )
    assert written == expected
    assert sorted(contents(folder)) == ["a.XMP", "a.jpg"]


@needs_exiftool
def test_exiftool_reads_a_new_sidecar(folder):
    photo = jpeg(folder / "a.jpg", dc_title="Hà Nội", dc_description="At dusk", xmp_Rating=4)
    seen = exiftool(write(photo, [TIGER, ("l'été, 夏",)]).sidecar)
    assert seen["Validate"] == "OK"
    assert seen["Subject"] == ["tiger", "l'été, 夏"]
    assert seen["HierarchicalSubject"] == ["Animals|Cats|tiger", "l'été, 夏"]
    assert (seen["Title"], seen["Description"], seen["Rating"]) == ("Hà Nội", "At dusk", 4)


@needs_exiftool
def test_exiftool_finds_every_list_updated_and_internal_tags_kept(folder):
    photo = jpeg(folder / "a.jpg")
    (folder / "a.xmp").write_bytes(EVERY_LIST)
    seen = exiftool(write(photo, [("Cats", "tiger"), SKY]).sidecar)
    assert seen["Subject"] == ["tiger", "sky", "darktable", "format", "jpg"]
    assert seen["HierarchicalSubject"] == ["Cats|tiger", "sky", "darktable|format|jpg"]
    assert seen["TagsList"] == ["Cats/tiger", "sky", "_Digikam_Internal_Tags_/Color Label Red"]
    assert seen["LastKeywordXMP"] == ["Cats/tiger", "sky"]
    assert seen["CatalogSets"] == ["Cats|tiger", "sky"]
    assert etree.fromstring(seen["Categories"]).xpath("//*[@Assigned=1]/text()") == ["tiger", "sky"]


@needs_exiftool
def test_keywords_pass_back_and_forth_with_exiftool(folder):
    photo = jpeg(folder / "a.jpg")
    sidecar = write(photo, [BAND]).sidecar
    edit = ["-subject+=sky", "-xmp:label=Red", "-overwrite_original"]
    subprocess.run(["exiftool", "-q", *edit, sidecar], check=True)
    assert set(metadata(photo).keywords) == {BAND, SKY}
    write(photo, [SKY, TIGER])
    assert (exiftool(sidecar)["Label"], set(metadata(photo).keywords)) == ("Red", {SKY, TIGER})


@needs_exiftool
def test_real_sidecars_lose_nothing(folder, shared_data):
    photo, lists = jpeg(folder / "a.jpg"), {"Subject", "HierarchicalSubject", "TagsList"}
    lists |= {"LastKeywordIPTC"}
    lists |= {"LastKeywordXMP", "CatalogSets", "Categories", "WeightedFlatSubject", "Validate"}
    for sample in sorted((shared_data / "formats").rglob("*.xmp")):
        shutil.copyfile(sample, folder / "a.xmp")
        before = exiftool(folder / "a.xmp")
        after = exiftool(write(photo, [TIGER, BAND]).sidecar)
        assert set(metadata(photo).keywords) == {TIGER, BAND}
        assert {name for name in before | after if before.get(name) != after.get(name)} <= lists


@pytest.mark.parametrize(
    ("neighbour", "photo", "expected"),
    [
        (None, "a.jpg", "a.xmp"),
        ("b.jpg.xmp", "a.jpg", "a.jpg.xmp"),
        (None, "a.dng", "a.xmp"),
        ("b.xmp", "a.jpg", "a.xmp"),
        ("b.jpg.xmp", "a.dng", "a.dng.xmp"),
    ],
)
def test_a_new_sidecar_follows_the_folder(folder, neighbour, photo, expected):
    jpeg(folder / "b.jpg")
    if neighbour:
        (folder / neighbour).write_bytes(xmp())
    path = dng(folder / photo, quadrants()) if "dng" in photo else jpeg(folder / photo)
    assert write(path, [SKY]).sidecar.name == expected


@pytest.mark.parametrize("shared", [None, xmp(dc_subject=["both"], photoshop_City="Huế")])
@pytest.mark.parametrize("plan_first", [True, False])
@pytest.mark.parametrize("order", [*permutations("rj"), "r", "j"])
def test_a_raw_and_its_jpeg_keep_their_own_keywords(folder, shared, plan_first, order):
    photos = {"r": dng(folder / "a.dng", quadrants()), "j": jpeg(folder / "a.jpg", dc_subject="j")}
    if shared:
        (folder / "a.xmp").write_bytes(shared)
    expected = {key: metadata(photo).keywords for key, photo in photos.items()}
    expected |= {key: ((key, "new"),) for key in order}
    stamps, writer = {key: found(photo).stamp for key, photo in photos.items()}, SidecarWriter()
    changes = (writer.plan_sidecar(photos[key], expected[key], stamps[key]) for key in order)
    for change in list(changes) if plan_first else changes:
        writer.write_sidecar(change)
    assert {key: metadata(photo).keywords for key, photo in photos.items()} == expected
    assert metadata(photos["j"]).place == ("Huế" if shared else "")
    assert not (folder / "a.dng.xmp").exists()


@pytest.mark.parametrize("broken", [b"", b"<x:xmpmeta", b"<notes/>", b"<!DOCTYPE a><a/>"])
def test_a_sidecar_that_cannot_be_parsed_is_left_alone(folder, broken):
    photo = jpeg(folder / "a.jpg")
    (folder / "a.xmp").write_bytes(broken)
    before = contents(folder)
    with pytest.raises(FileError, match=r"a\.xmp: .*XMP"):
        write(photo, [SKY])
    assert contents(folder) == before


EDITS = {
    "sidecar edited": lambda folder: (folder / "a.xmp").write_bytes(xmp(dc_subject="theirs")),
    "sidecar added": lambda folder: (folder / "a.jpg.xmp").write_bytes(xmp(dc_subject="theirs")),
    "sidecar deleted": lambda folder: (folder / "a.xmp").unlink(missing_ok=True),
    "photo edited": lambda folder: jpeg(folder / "a.jpg", dc_subject="theirs"),
}


@pytest.mark.parametrize("moment", ["before planning", "after planning", "while writing"])
@pytest.mark.parametrize("edit", EDITS)
def test_another_programs_edit_is_not_overwritten(folder, monkeypatch, edit, moment):
    photo = jpeg(folder / "a.jpg")
    (folder / "a.xmp").write_bytes(EDITED)
    writer, stamp = SidecarWriter(), found(photo).stamp

    def run():
        if moment == "before planning":
            EDITS[edit](folder)
        change = writer.plan_sidecar(photo, [SKY], stamp)
        if moment == "after planning":
            EDITS[edit](folder)
        monkeypatch.setattr(os, "fsync", lambda _: EDITS[edit](folder))
        writer.write_sidecar(change)

    with pytest.raises(FileError, match="changed since the last scan"):
        run()
    assert not any(b"sky" in content for content in contents(folder).values())


def test_a_full_disk_leaves_the_old_sidecar(folder, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    photo = jpeg(folder / "a.jpg")
    (folder / "a.xmp").write_bytes(EDITED)
    before = contents(folder)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FileError, match=r"a\.xmp: No space"):
        write(photo, [SKY])
    assert contents(folder) == before


def test_a_read_only_folder_is_reported(folder, monkeypatch):
    photo = jpeg(folder / "a.jpg")
    monkeypatch.setattr(os, "access", lambda path, mode: path != folder)  # root may write anywhere
    with pytest.raises(FileError, match="folder is read-only"):
        write(photo, [SKY])


def test_a_keyword_that_would_read_back_otherwise_is_refused(folder):
    photo = jpeg(folder / "a.jpg")
    with pytest.raises(FileError, match=r"'a\|b' would not read back"):
        write(photo, [("a|b",)])
    assert list(contents(folder)) == ["a.jpg"]


def test_permissions_and_links_are_kept(folder, tmp_path):
    photo, private, linked = jpeg(folder / "a.jpg"), jpeg(folder / "b.jpg"), tmp_path / "a.xmp"
    linked.write_bytes(EDITED)
    (folder / "a.xmp").symlink_to(linked)
    linked.chmod(0o664)
    private.chmod(0o440)
    assert write(photo, [SKY]).sidecar.is_symlink()
    assert (b"sky" in linked.read_bytes(), linked.stat().st_mode & 0o777) == (True, 0o664)
    assert write(private, [SKY]).sidecar.stat().st_mode & 0o777 == 0o640


def test_a_folder_is_listed_once(folder, monkeypatch):
    for number in range(5):
        jpeg(folder / f"{number}.jpg")
    photos, writer, listed, scandir = walk(folder).photos, SidecarWriter(), [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scandir(path))
    for photo in photos:
        writer.write_sidecar(writer.plan_sidecar(folder / photo.path, [SKY], photo.stamp))
    assert (len(listed), len(list(folder.glob("?.xmp")))) == (1, 5)
