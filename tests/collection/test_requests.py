"""How a request is read, and what it then finds."""

import re
from contextlib import suppress
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from colour_world import COLOURS, ColourEncoder, xmp
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from pictopic import Collection
from pictopic.collection import quote
from pictopic.collection.search.request import lexicon
from pictopic.collection.search.request.syntax import tokens
from pictopic.errors import QueryError

BERGEN, NAIROBI = (60.39, 5.32), (-1.29, 36.82)
NAMESPACES = (
    'xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/"'
    ' xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" xmlns:dc='
)


def write(path, colour, *, size=(64, 48), position=None, camera=None, fields=None, **typed):
    path.parent.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(list(path.name.encode()))
    pixels = rng.normal(COLOURS[colour or "red"], 8, (*size[::-1], 3)).clip(0, 255)
    image, exif = Image.fromarray(pixels.astype(np.uint8)), Image.Exif()
    if position:
        north, east = position
        gps = {1: "NS"[north < 0], 2: (abs(north), 0, 0), 3: "E", 4: (east, 0, 0)}
        exif.get_ifd(0x8825).update(gps)
    if camera:
        exif[0x0110] = camera
    extra = "".join(f"<{name}>{value}</{name}>" for name, value in (fields or {}).items())
    packet = xmp(**typed).replace("xmlns:dc=", NAMESPACES)
    packet = packet.replace("</rdf:Description>", f"{extra}</rdf:Description>")
    (image if colour else image.convert("L")).save(path, xmp=packet.encode(), exif=exif)


def listed(name):
    return f"<rdf:Bag><rdf:li>{name}</rdf:li></rdf:Bag>"


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    home = tmp_path_factory.mktemp("editor")
    top = home / "pictures"
    tromso = {"photoshop:City": "Tromsø", "photoshop:Country": "Norway"}
    anna = {"Iptc4xmpExt:PersonInImage": listed("Anna Berg")}
    credit = {"dc:creator": listed("Maria Rossi"), "dc:rights": listed("CC BY"), "xmp:Label": "Red"}
    north, south, odd = top / "north", top / "south", top / "odd"
    june = {"taken": "2019-06-14", "position": BERGEN}
    write(
        north / "IMG_0042.jpg", "red", keywords=["horses", "people"], rating=5, fields=anna, **june
    )
    write(north / "IMG_0042-Edit.jpg", None, **june)
    write(north / "IMG_2012.jpg", "blue", keywords=["horses", "polar bear"], taken="2019-12-01",
          position=NAIROBI, fields=tromso, size=(48, 64), rating=-1)  # fmt: skip
    write(north / "swim.jpg", "blue", taken="2020-05-02", fields=anna, rating=3)
    write(south / "lion.jpg", "red", keywords=["lion", "no people"], taken="2012-03-04",
          position=NAIROBI, fields=credit, camera="NIKON D850", rating=4)  # fmt: skip
    write(south / "scan.webp", "green", keywords=["2012", "horses", "Acme Travel", "type:slide"],
          taken="2023-01-01", size=(48, 48))  # fmt: skip
    awkward = ["«Le Monde»", '12" vinyl', "Tour 2019", "no entry", "People|May"]
    write(odd / "a|b" / "names.jpg", "yellow", keywords=awkward)
    scripts = ["Đà Nẵng", "Łódź", "Kadıköy", "Αθήνα", "ёлка", "京都", "紅葉", "chợ"]
    write(
        odd / "scripts.jpg", "yellow", keywords=scripts, caption="제주도에서 찍은 사진, 杭州の断桥"
    )
    with Collection.open(home / "index", model=ColourEncoder(home)) as collection:
        collection.index(top)
        yield collection


def names(hits):
    return [Path(hit.path).stem for hit in hits]


def reading(photos, text):
    return " ".join(each.as_ for each in photos.find(text, limit=0).understood)


YEAR = date.today().year
READINGS = {
    "photos from Norway in June 2019": "place:Norway date:2019-06",
    "red on 14th of June, 2019": "date:2019-06-14",
    "red 14.06.2019": "date:2019-06-14",
    "03/04/2012": "date:2012-04-03 OR date:2012-03-04",
    "red between 2017 and March 2020": "date:2017-01..2020-03",
    "November to February 2020": "date:2019-11..2020-02",
    "red 2018-19": "date:2018..2019",
    "red after 2019": "after:2020",
    "red since June 2019": "after:2019-06",
    "red until 2019": "before:2020",
    "red in the 90s": "date:1990..1999",
    "winter 2020": "date:2019-12..2020-02 OR date:2020-12",
    "winter 2019/20": "date:2019-12..2020-02",
    "2019/20": "date:2019..2020",
    "2nd quarter 2019": "date:2019-04..2019-06",
    "red, portrait not landscape": "orientation:portrait",
    "lion opener, vertical, text will run across the sky": (
        'orientation:portrait prefer:"text will run across the sky"'
    ),
    "the week of 14 June 2019": "date:2019-06-10..2019-06-20",
    "Maria's Kenya work": "creator:Maria place:Kenya",
    "2018+": "after:2018",
    "red <=2018": "before:2019",
    "up to and including 2017": "before:2018",
    "circa 2018": "date:2017..2019",
    "late 2010s": "date:2016..2019",
    "Jul-Sep 2018": "date:2018-07..2018-09",
    "June/July 2019": "date:2019-06 OR date:2019-07",
    "summer 2018 or 2019": "date:2018-06..2018-08 OR date:2019-06..2019-08",
    "20190614": "date:2019-06-14",
    "14-Jun-2019": "date:2019-06-14",
    "2012, 2019, 2020": "date:2012 OR date:2019 OR date:2020",
    "2012, in December": "date:2012 date:*-12",
    "Kenya, Norway": "place:Kenya OR place:Norway",
    "Kenya & Norway": "place:Kenya OR place:Norway",
    "Kenya/Norway": "place:Kenya OR place:Norway",
    "Bergen, Norway": "place:Bergen place:Norway",
    "Norway,2019 (portrait)": "place:Norway date:2019 orientation:portrait",
    "red - landscape": "orientation:landscape",
    "lion, horses or polar bear": "lion OR horses OR polar bear",
    "a lion, a tiger, or a zebra in snow": "a lion OR a tiger OR a zebra",
    "lions/tigers": "lions OR tigers",
    "red, don’t want people": "-people",
    "red dont show horses/lion": "-horses -lion",
    "red excl. people": "-people",
    "red, people should not be visible": "-people",
    "red without too much snow": "-snow",
    "non-rejected": "-is:rejected",
    "4★ and up": "rating:4+",
    "rating>=4": "rating:4+",
    "still to be keyworded": "is:untagged",
    "maria's shots": "creator:maria",
    "nikon files of a lion": "camera:nikon",
    "red, headline goes top left": 'prefer:"headline goes top left"',
    "Polarbear": "polar bear",
    "Danang": "Đà Nẵng",
    "red in December": "date:*-12",
    "red from last year": f"date:{YEAR - 1}",
    "red 2012 and 2019": "date:2012 OR date:2019",
    "red in May": "date:*-05",
    "May": "person:May",
    "lions may roar": "",
    "Tour 2019": "",
    "red without people": "-people",
    "red, no people or horses": "-people -horses",
    "red with nobody in it": "-people",
    'blue but not "polar bear"': '-"polar bear"',
    "red not in Norway or Kenya": "-place:Norway -place:Kenya",
    "red without Anna Berg": '-person:"Anna Berg"',
    "no entry": "",
    "cachorro no parque": "",
    "a red man climbs a steep wall with no shirt while others watch": "",
    "vertical shot of a red door with room for a headline": (
        'orientation:portrait prefer:"with room for a headline"'
    ),
    "red, ideally in snow": 'prefer:"in snow"',
    "red in landscape format": "orientation:landscape",
    "red landscape": "",
    "town square": "",
    "square photos": "orientation:square",
    "black and white": "is:monochrome",
    "b&w horses": "is:monochrome",
    "a black and white dog": "",
    "photos without keywords": "is:untagged",
    "at least three stars": "rating:3+",
    "rated 4 or 5": "rating:4 OR rating:5",
    "five star hotel": "",
    "labelled red": "label:red",
    "raw files over 20 MP": "type:raw megapixels:>20",
    "raw fish": "",
    "in the south folder": "folder:south",
    "latest horses": "sort:newest",
    "red by Maria Rossi": 'creator:"Maria Rossi"',
    "photos of Anna": "person:Anna",
    "shot on a Nikon": "camera:Nikon",
    "lion or polar bear": "lion OR polar bear",
    "rating: 5": "rating:5",
    "first quarter of 2019": "date:2019-01..2019-03",
    "between Jan and Jun 2022": "date:2022-01..2022-06",
    "Sept '18": "date:2018-09",
    "14-16 June 2019": "date:2019-06-14..2019-06-16",
    "June and July 2019": "date:2019-06 OR date:2019-07",
    "Norway, 2018 or 2019": "place:Norway date:2018 OR date:2019",
    "Tromso 2019 vertical no people 3 stars": (
        "place:Tromsø date:2019 orientation:portrait -people rating:3"
    ),
    "Kenyan lions": "place:Kenya OR Kenyan",
    "lions in Africa": "place:Africa",
    "European horses": "place:Europe OR European",
    "Asian elephant": "",
    "lions, South Africa": "",
    "no people lion": "-people",
    "lion, no people walking": '-"people walking"',
    "frames 40 to 45": "name:40..45",
    "photos 2018-2020": "date:2018..2020",
    "IMG_0042-2": "name:IMG_0042-2",
    "Ana Berg": 'person:"Anna Berg"',
    "hosres": "horses",
    "Acme Travle": "Acme Travel",
    "red in Norwya": "place:Norway",
    "houses": "",
    "Hosen": "",
    "horser på stranden": "",
    "meeting at 10:30 note:this game:over": "",
}


@pytest.mark.parametrize("text", READINGS)
def test_readings(photos, text):
    assert reading(photos, text) == READINGS[text]


FOUND = {
    "could you find me some photos taken in Norway": "IMG_0042 IMG_0042-Edit IMG_2012",
    "what did we shoot on our Kenya trip?": "lion",
    "which photos still haven't been keyworded?": "IMG_0042-Edit swim",
    "I'm after a lion, please": "lion",
    "hi, could I get a few lion options asap? thx": "lion",
    "how many photos from Kenya do we have?": "lion",
    "Kenya - 2012 - urgent": "lion",
    "top 10 lion": "lion",
    "Nairobi de Kenya, cheers": "lion",
    "lion but definitely no horses, upright if you have them": "lion",
    "photos from Europe": "IMG_0042 IMG_0042-Edit IMG_2012",
    "place:africa": "lion",
    "horses not in Europe": "scan",
    "IMG_0040-0045": "IMG_0042 IMG_0042-Edit",
    "IMG_0043 to IMG_2012": "IMG_2012",
    "DSC_0040-0045": "",
    "horses, frames 1-100": "IMG_0042",
    "place:bergen": "IMG_0042 IMG_0042-Edit",
    "place:vestland": "IMG_0042 IMG_0042-Edit",
    "Kenya": "lion",  # not the photo whose typed place says otherwise
    "Tromso": "IMG_2012",
    'place:"tromso, norway"': "IMG_2012",
    "horses 2019": "IMG_0042 IMG_2012",
    "horses 2012": "scan",
    "horses 2015": "",
    "date:*-12..*-03": "IMG_2012 lion scan",
    "red without people is:colour": "lion",
    "black and white": "IMG_0042-Edit",
    "untagged photos": "IMG_0042-Edit swim",
    "keyword:lion OR keyword:horses -type:webp": "IMG_0042 IMG_2012 lion",
    "green OR keyword:lion": "lion scan",
    "polar bear OR lion": "IMG_2012 lion",
    "orientation:portrait": "IMG_2012",
    "megapixels:<1 type:webp": "scan",
    "megapixels:12+": "",
    "creator:rossi rights:cc camera:d850 label:RED": "lion",
    "person:anna": "IMG_0042 swim",
    "name:img_*2.jpg": "IMG_0042 IMG_2012",
    "IMG_9999.jpg": "",
    "IMG_0042 rating:3+": "IMG_0042",
    "type:slide": "scan",
    "is:rejected": "IMG_2012",
    "folder:a|b": "names",
    "keyword:lodz": "scripts",
    "keyword:chó": "",
    **{f"keyword:{quote(name)}": "names" for name in ("«Le Monde»", '12" vinyl', "People|May")},
    **dict.fromkeys(("da nang", "kadikoy", "αθηνα", "елка", "京都の紅葉", "제주도"), "scripts"),
    **dict.fromkeys(("杭州断桥", "제주도에서는"), "scripts"),
}


@pytest.mark.parametrize("text", FOUND)
def test_hits(photos, text):
    assert sorted(names(photos.search(text))) == FOUND[text].split()


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("IMG_0042", "IMG_0042 IMG_0042-Edit"),
        ("img_0042.JPG", "IMG_0042"),
        ("0042", "IMG_0042"),
        ("frame 42", "IMG_0042"),
        ("north/swim.jpg", "swim"),
        ("2012", "IMG_2012 scan lion"),
        ("Anna Berg in blue", "swim IMG_0042"),
        ("horses, ideally square", "scan"),
    ],
)
def test_what_comes_first(photos, text, first):
    assert names(photos.search(text))[: len(first.split())] == first.split()


@pytest.mark.parametrize(
    ("sort", "order"),
    [
        ("newest", "swim IMG_0042 lion IMG_2012"),
        ("oldest", "lion IMG_0042 swim IMG_2012"),
        ("rating", "IMG_0042 lion swim IMG_2012"),
    ],
)
def test_rejected_photos_are_marked_and_come_last_in_any_order(photos, sort, order):
    hits = photos.search("-rating:0", sort=sort)
    assert names(hits) == order.split()
    assert [hit.rejected for hit in hits] == [False, False, False, True]
    assert photos.search("-rating:0", sort=sort, offset=2, limit=2) == hits[2:]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("orientaton:portrait", "Did you mean orientation:portrait"),
        ("tag:lion", "Did you mean keyword:lion"),
        ("orientation:round", "landscape, portrait or square"),
        ("is:blue", "monochrome"),
        ("type:doc", "not a type"),
        ("megapixels:many", "12+"),
        ("date:2019-13", "not a date"),
        (" ".join(["red OR blue"] * 6), "alternatives"),
    ],
)
def test_a_mistyped_filter_gets_a_message(photos, text, message):
    with pytest.raises(QueryError, match=message):
        photos.search(text)


def test_an_exclusion_ends_before_a_date_even_if_no_photo_has_one(collection, folder):
    write(folder / "a.jpg", "red", keywords=["people"])
    collection.index(folder)
    assert reading(collection, "red without people since 2020") == "-people"


def test_a_continent_holds_the_keywords_of_its_countries(collection, folder):
    write(folder / "a.jpg", "red", keywords=["Places|USA|Georgia"])
    write(folder / "b.jpg", "blue", keywords=["Places|Georgia|Tbilisi"])
    collection.index(folder)
    assert names(collection.search("photos from North America")) == ["a"]
    assert names(collection.search("photos from Asia")) == ["b"]


def test_a_word_finds_its_plural_but_not_all_that_has_its_stem(collection, folder):
    write(folder / "a.jpg", "red", keywords=["Animals", "old trains", "ponies", "beach"])
    collection.index(folder)
    for word in ("animal", "train", "pony", "beaches", "anime", "training"):
        is_typed = any("keyword" in hit.why for hit in collection.search(word))
        assert is_typed == (word not in ("anime", "training"))


def test_a_foreign_word_is_corrected_only_if_the_model_does_not_know_it(
    collection, folder, encoder
):
    def encode_texts(texts, known=encoder.encode_texts):
        return known([re.sub("garen|xqzvt|bnmbnm|gfdsa|ploiku|jhgkl", "qqqqq", t) for t in texts])

    encoder.encode_texts = encode_texts
    write(folder / "a.jpg", "red", keywords=["garden", "water"])
    collection.index(folder)
    assert (reading(collection, "garen"), reading(collection, "vater")) == ("garden", "")


def test_a_remark_on_the_job_drops_no_photo(collection, folder, encoder):
    def encode_texts(texts, known=encoder.encode_texts):
        return known([re.sub(f"full-res|{'|'.join(lexicon._JOB)}", "job", t) for t in texts])

    encoder.encode_texts = encode_texts
    write(folder / "a.jpg", "red", taken="2019-06-14")
    write(folder / "b.jpg", "red", taken="2019-06-14", keywords=["approved"])
    collection.index(folder)
    assert reading(collection, "full-res, 2019") == "prefer:full-res date:2019"
    assert sorted(names(collection.search("full-res, 2019"))) == ["a", "b"]
    assert reading(collection, "approved, 2019") == reading(collection, "red, 2019") == "date:2019"
    assert reading(collection, "full-res") == ""


def test_a_part_can_be_removed_or_taken_literally(photos):
    place, exclusion, rating = photos.find("red in Norway, no people rating:4+").understood
    assert (place.text, place.without) == ("in Norway", "red no people rating:4+")
    assert reading(photos, exclusion.literally) == "place:Norway rating:4+"
    assert rating.literally is None
    assert photos.find("hosres without people in 2019", literal=True).understood == []


def test_the_total_and_the_facets_cover_all_pages(photos):
    found = photos.find("after:2000", limit=1, facets=True)
    counts = {
        name: {v.name: v.count for v in values} for name, values in vars(found.facets).items()
    }
    assert (len(found.hits), found.total) == (1, 6)
    assert counts == {
        "date": {"2023": 1, "2020": 1, "2019": 3, "2012": 1},
        "place": {"Norway": 3, "Kenya": 1},
        "folder": {"north": 4, "south": 2},
        "person": {"Anna Berg": 2},
        "orientation": {"landscape": 4, "portrait": 1, "square": 1},
    }


@pytest.mark.parametrize("text", ["-is:rejected", "2019", "Bergen", "folder:odd", "name:nothing"])
def test_a_facet_finds_as_many_as_it_counted(photos, text):
    for values in vars(photos.find(text, facets=True).facets).values():
        for value in values:
            assert photos.find(f"{text} {value.filter}").total == value.count


@pytest.mark.parametrize(
    ("text", "completed"),
    [
        ('blue -"polar b', 'blue -"polar bear"'),
        ("white polar b", "white polar bear"),
        ("keyword:lod", "keyword:Łódź"),
        ("in troms", "in Tromsø"),
        ("person:ann", 'person:"Anna Berg"'),
        ("京都の紅", "京都の紅葉"),
        ("viny", '"12"" vinyl"'),
    ],
)
def test_completion(photos, text, completed):
    assert photos.complete(text)[0].query == completed


def test_a_photo_shows_the_place_of_its_coordinates(photos):
    (photo,) = photos.photos([photos.search("lion")[0].id])
    assert (photo.city, photo.country) == ("Nairobi", "Kenya")


@given(st.text(st.sampled_from('"«»“|- \\:aOR') | st.characters(), min_size=1).filter(str.strip))
def test_any_name_can_be_quoted(name):
    read = [(each.field, each.value) for each in tokens(f"keyword:{quote(name)} x")]
    assert read == [("keyword", name), (None, "x")]


WORDS = sorted({word for text in (*READINGS, *FOUND) for word in text.split()} | {"OR", ",", "§"})


@given(st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join))
def test_no_order_of_words_breaks_the_reading(photos, text):
    with suppress(QueryError):
        found = photos.find(text)
        assert found.total == len(found.hits)
        assert all(each.text in text for each in found.understood)
        photos.complete(text)
