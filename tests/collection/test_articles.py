import shutil

import pytest
from colour_world import ColourEncoder, write_photo

from pictopic import Collection
from pictopic.collection.contact_sheet import write_article_sheet
from pictopic.collection.search.articles import fit, outline
from pictopic.collection.search.articles.figurative import without_figures
from pictopic.errors import QueryError

RED = "Every visitor stops at the red wall that the painters finished late in the summer."
DULL = "The accounts were approved without a debate, and the meeting closed before nine at night."
GREEN = "Behind the house, a green door leads to the shed in which they kept all their ladders."
ARTICLE = f"{RED}\n\n{DULL}\n\n{GREEN}"


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    home = tmp_path_factory.mktemp("articles")
    folder = home / "photos"
    for number in range(12):
        taken = f"{2010 + number}-06-03T10:00:00"
        place = ["Places|Norway|Bergen"] * (number in (4, 5))
        write_photo(folder / f"red{number}.jpg", "red", keywords=place, taken=taken)
        write_photo(folder / f"green{number}.jpg", "green", rating=5 if number == 7 else None)
        write_photo(folder / f"blue{number}.jpg", "blue", keywords=["Zorblat"] * (number < 9))
    write_photo(folder / "yellow0.jpg", "yellow", keywords=["People|Anna Green", "People|Tom Fox"])
    write_photo(folder / "yellow1.jpg", "yellow", rating=-1)
    shutil.copy(folder / "yellow0.jpg", folder / "yellow2.jpg")
    with Collection.open(home / "index", model=ColourEncoder(home)) as collection:
        collection.index(folder)
        yield collection


def names(found):
    return [each.path.rpartition("/")[2].removesuffix(".jpg") for each in found]


def colours(found):
    return {name.rstrip("0123456789") for name in names(found)}


def test_each_subject_gets_photos_with_its_passage(photos):
    found = photos.match(ARTICLE)
    assert colours(found[:2]) == colours(found) == {"red", "green"}
    assert all(f" {colours([each]).pop()} " in each.passage for each in found)
    assert photos.match(ARTICLE, limit=1) == found[:1]


def test_an_aside_gets_the_subject_of_the_article(photos):
    about_red = [RED.replace("summer", f"year {year}") for year in range(1900, 1909)]
    found = photos.match("\n\n".join([*about_red, GREEN]))
    assert colours(found) == {"red"}


@pytest.mark.parametrize("colour", ["red", "green"])
@pytest.mark.parametrize("start", ["", "Our tour\n\n"])
def test_a_title_or_a_heading_decides_what_a_passage_is_about(photos, start, colour):
    both = "It has a red wall and a green door, and nobody has lived in it for years."
    found = photos.match(f"{start}The {colour} house\n\n{DULL}\n\n{both}")
    assert colours([next(each for each in found if each.passage == both)]) == {colour}


def test_headings_start_sections():
    text = f"Our tour\n\nThe red wall\n\n{RED}\n\n{DULL}\n\nThe green door\n\n{GREEN}"
    assert outline.outline(text) == (
        "Our tour",
        ["The red wall", "The green door"],
        [(f"Our tour The red wall {RED}", 0), (DULL, 0), (f"The green door {GREEN}", 1)],
    )


def test_a_photo_goes_to_its_next_best_passage(photos):
    other = RED.replace("summer", "spring")
    assert {each.passage for each in photos.match(f"{RED}\n\n{other}")[:2]} == {RED, other}


def test_the_lead_picture_comes_first_and_stars_decide_among_equals(photos):
    found = photos.match(GREEN)
    assert names(each for each in found if each.lead) == names(found[:1]) == ["green7"]


def test_a_private_keyword_in_the_text_finds_its_photos(photos):
    found = photos.match("Last week we paid a visit to Zorblat, who was glad to see us.")
    assert colours(found) == {"blue"}
    assert found[0].why == 'keyword "Zorblat"'


def test_a_person_is_found_once_and_the_name_is_no_subject(photos):
    (found,) = photos.match("Last week we paid a visit to Anna green in her new home.")
    assert colours([found]) == {"yellow"}
    assert found.why == 'person:"Anna Green"'
    assert photos.match("Last week we read Anna Karenina aloud.") == []


def test_a_text_on_affairs_keeps_its_names_and_loses_its_figures(photos, monkeypatch):
    monkeypatch.setattr(fit, "is_about_affairs", lambda *_: True)
    assert colours(photos.match("Tom Fox expects shares to fall.")) == {"yellow"}
    assert photos.match("Shares fell in Bergen.") == []


def test_a_place_or_a_date_puts_its_photos_first(photos):
    assert names(photos.match("We saw a red wall in Bergen in June 2015."))[0] == "red5"
    assert names(photos.match("In 2019 we saw a red wall."))[0] == "red9"
    assert set(names(photos.match("We spent a week in Bergen."))) <= {"red4", "red5"}
    assert photos.match("It happened in 2019.") == []


def test_less_likely_photos_follow_on_request(photos, collection):
    assert photos.match(DULL) == photos.match(" ") == collection.match(ARTICLE) == []
    assert not any(each.likely or each.lead for each in photos.match(DULL, less_likely=True))
    likely, more = photos.match(ARTICLE), photos.match(ARTICLE, less_likely=True)
    assert [each for each in more if each.likely] == more[: len(likely)] == likely != more


def test_all_gives_each_picture_once_and_none_that_was_rejected(photos):
    everything = photos.match(ARTICLE, cut_off=False)
    assert len({each.id for each in everything}) == len(everything) == 37
    assert "yellow1" not in names(everything)
    scores = [each.score for each in everything]
    assert scores == sorted(scores, reverse=True)


def test_a_text_past_the_limit_is_refused(photos, monkeypatch):
    monkeypatch.setattr(outline, "MAX_PASSAGES", 2)
    with pytest.raises(QueryError, match="2 passages"):
        photos.match(ARTICLE)


def test_figures_of_speech_are_animals_and_skies():
    text = "Bears, hawks and foxes move the market to the cloud"
    assert without_figures(text) == ", and move the market to the "


def test_the_sheet_shows_the_article_as_text_with_its_photos(photos, tmp_path):
    text = f"A <b>tour</b>\n\n{ARTICLE}"
    found = photos.match(text, less_likely=True)
    write_article_sheet(tmp_path / "sheet.html", [("tour.txt", text, found)])
    sheet = (tmp_path / "sheet.html").read_text()
    assert "<b>" not in sheet
    assert sheet.count("<img") == len(found)
    order = [sheet.index(part) for part in ("Lead picture", RED, DULL, GREEN, "Less likely")]
    assert order == sorted(order)
