from contextlib import suppress
from pathlib import Path

import pytest
from colour_world import ColourEncoder, write_photo
from hypothesis import given
from hypothesis import strategies as st

from pictopic import Collection
from pictopic.collection import Group
from pictopic.collection.contact_sheet import write_contact_sheet
from pictopic.errors import FileError, QueryError


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    home = tmp_path_factory.mktemp("search")
    folder = home / "pictures"
    write_photo(folder / "rose.jpg", "red", keywords=["Plants|Rose", "red"], rating=5)
    write_photo(folder / "bus.jpg", "red", keywords=["people", "O'Brien"], taken="2019-06-30")
    write_photo(folder / "IcelandTrip" / "1.jpg", "blue", keywords=["Polar Bear"], rating=3)
    write_photo(folder / "IcelandTrip" / "2.jpg", "blue", caption="Two bears asleep in 東京都")
    write_photo(folder / "x.jpg", "green", keywords=["&lt;script&gt;", "C++"], taken="2021-01-01")
    collection = Collection.open(home / "index", model=ColourEncoder(home))
    collection.index(folder)
    return collection


def names(hits):
    return [Path(hit.path).stem for hit in hits]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("blue", {"1", "2"}),
        ("zeppelin", set()),
        ("ROSE", {"rose"}),
        ("plants", {"rose"}),
        ("o'brien", {"bus"}),
        ("c++", {"x"}),
        ("bear", {"1", "2"}),
        ("the polar bear", {"1"}),
        ("東京", {"2"}),
        ("iceland", {"1", "2"}),
        ("red -people", {"rose"}),
        ("iceland -blue", set()),
        ('blue -"polar bear"', {"2"}),
        ("keyword:bear", set()),
        ("keyword:“polar bear”", {"1"}),
        ("keyword:plants|rose", {"rose"}),
        ("red -keyword:plants", {"bus"}),
        ("folder:icelandtrip", {"1", "2"}),
        ("folder:iceland", set()),
        ("after:2019-06-30", {"bus", "x"}),
        ("before:2021", {"bus"}),
        ("rating:3", {"1"}),
        ("rating:3+", {"1", "rose"}),
        ("blue rating:<3", {"2"}),
        ("", set()),
    ],
)
def test_queries(photos, query, expected):
    assert set(names(photos.search(query))) == expected


def test_pixels_and_keywords_add_up_and_each_hit_says_why(photos):
    first, second = photos.search("red")
    assert names([first, second]) == ["rose", "bus"]
    assert (first.why, second.why) == ('keyword "red"; looks like "red"', 'looks like "red"')


def test_the_cut_off_and_the_limit(photos):
    assert len(photos.search("zeppelin", cut_off=False)) == 5
    assert names(photos.search("red", limit=1)) == ["rose"]
    assert photos.search("red", limit=0) == []


def test_an_example_alone_or_with_words(photos, tmp_path):
    example = write_photo(tmp_path / "example.png", "blue")
    assert set(names(photos.search(like=example))) == {"1", "2"}
    assert names(photos.search("polar bear", like=example))[0] == "1"


@pytest.mark.parametrize("query", ["after:soon", "before:2020-13", "rating:many", "x" * 2001])
def test_a_malformed_filter_says_what_is_wrong(photos, query):
    with pytest.raises(QueryError, match=r"not a date|not a rating|characters"):
        photos.search(query)


SIGNS = ['"', "'", ":", "-", " ", "*", "(", "\0", "\udcff", "~", "/", "|", "NEAR", "AND", "red"]
FIELDS = ["keyword:", "folder:", "after:", "rating:", "; DROP TABLE photos;"]


@given(st.lists(st.sampled_from(SIGNS + FIELDS) | st.text(max_size=3), max_size=8).map("".join))
def test_no_query_breaks_the_search(photos, query):
    with suppress(QueryError):
        assert len(photos.search(query)) <= 5
    assert photos.status().photos == 5


def test_a_contact_sheet_shows_markup_as_text(photos, tmp_path):
    groups = [Group("<script>", photos.search("<script>"))]
    write_contact_sheet(tmp_path / "sheet.html", [("<script>", groups)])
    page = (tmp_path / "sheet.html").read_text()
    assert "<script>" not in page
    assert page.count("data:image/jpeg") == 1
    with pytest.raises(FileError, match=r"\.html"):
        write_contact_sheet(tmp_path / "photo.jpg", [])
