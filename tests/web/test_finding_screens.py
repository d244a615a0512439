"""Requests, filters, stacks and keeping one's place, in Chromium."""

import re
import shutil

import pytest
from colour_world import write_photo, xmp
from PIL import Image
from playwright.sync_api import expect
from web_pages import expect_only, photos

ODD_KEYWORDS = {
    "green-20.jpg": "«Le Monde»",
    "green-21.jpg": "Le Monde",
    "green-22.jpg": '12" vinyl',
    "green-23.jpg": "Places|France|Paris",
    "green-24.jpg": "Paris",
}
CREDITS = "<dc:creator>Maria Rossi</dc:creator><dc:rights>CC BY 4.0</dc:rights></rdf:Description>"


@pytest.fixture(scope="module")
def archive(serving, world, tmp_path_factory):
    folder = shutil.copytree(world, tmp_path_factory.mktemp("archive") / "photos")
    for name, keyword in ODD_KEYWORDS.items():
        write_photo(folder / name, "green", keywords=[keyword])
    write_photo(folder / "blue-bear.jpg", "blue", keywords=["Animals|polar bear", "Animals|seal"])
    write_photo(folder / "trip" / "red-rejected.jpg", rating=-1)
    shutil.copy(folder / "blue-bear.jpg", folder / "trip" / "blue-bear copy.jpg")
    credits = xmp().replace("</rdf:Description>", CREDITS).encode()
    Image.new("RGB", (32, 96), "yellow").save(folder / "yellow-tall.jpg", xmp=credits)
    with serving(folder) as site:
        yield site


@pytest.fixture(scope="module")
def crowd(serving, colour_encoder, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("empty")) as site:
        names = [f"{colour} {number}" for colour in ("red", "blue") for number in range(260)]
        vectors = colour_encoder.encode_texts(names)
        site.photos.add_vectors([f"/gone/{name}.jpg" for name in names], vectors)
        yield site


def test_a_request_is_corrected_counted_and_shown_as_chips(archive, visit):
    page = visit(archive, "/?q=greeen+in+2019&rating=1%2B")
    expect(page.get_by_text("Showing results for green.")).to_be_visible()
    expect(page.locator(".tally")).to_have_text("1 photo")
    expect(page.locator(".chips .chip")).to_have_text(["Date: 2019", "Stars: 1+"])
    page.get_by_role("link", name="Remove Date: 2019").click()
    expect(page.locator(".tally")).to_have_text("16 photos")
    page.get_by_role("link", name="Search for “greeen” instead").click()
    expect(page.get_by_role("combobox", name="Search photos")).to_have_value('"greeen"')

    page.get_by_role("combobox", name="Search photos").fill('-"polar b')
    page.get_by_role("option", name="polar bear").click()
    expect(page.get_by_role("link", name="Remove Without polar bear")).to_be_visible()


def test_filters_have_counts_and_results_are_sorted(archive, visit):
    page = visit(archive, "/?q=red")
    page.get_by_role("button", name="Filters").click()
    page.get_by_role("link", name="Leave out Rejected 1").click()
    expect(page.get_by_role("link", name="Remove Not rejected")).to_be_visible()
    page.get_by_role("link", name="Leave out 2019").click()
    page.get_by_label("Order").select_option("newest")
    expect(photos(page).first).to_have_attribute("alt", "red-18.jpg")
    expect(page.get_by_label("Order")).to_be_focused()
    page.get_by_role("link", name="2017 1").click()
    expect(photos(page)).to_have_count(1)
    expect_only(page, "red-17")
    page.goto("/?folder=trip")
    expect(page.locator(".tile.rejected .tag")).to_have_text("Rejected")


def test_a_stack_opens_and_duplicates_are_listed(archive, visit):
    page = visit(archive, "/?keyword=seal")
    expect(photos(page)).to_have_count(1)
    page.get_by_role("button", name="Open the stack of 2 files").click()
    expect(photos(page)).to_have_count(2)
    page.locator(".tile > a").first.press("s")
    expect(photos(page)).to_have_count(1)
    page.keyboard.press("Enter")
    page.get_by_role("dialog").get_by_role("button", name="blue-bear copy.jpg").click()
    expect(page.get_by_role("heading", name="blue-bear copy.jpg")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Stack", exact=True).click()
    expect(page.locator(".tally")).to_have_text("2 photos")

    page.goto("/duplicates?kind=copy")
    expect(page.locator(".duplicate h2")).to_have_text(["2 identical files"])
    expect_only(page, "blue-bear")
    page.get_by_role("link", name="Versions").click()
    expect(page.get_by_role("heading", name="No duplicates")).to_be_visible()


def test_a_keyword_of_the_tree_leads_to_as_many_photos_as_it_says(archive, visit):
    page = visit(archive, "/explore")
    tree = page.get_by_role("navigation", name="Keywords")
    for heading in "Animals", "Places", "France":
        tree.get_by_text(heading, exact=True).click()
    for name, keyword in (ODD_KEYWORDS | {"blue-bear": "Animals|All of Animals"}).items():
        *parents, text = keyword.split("|")
        links = tree.locator(f"{'li ' * len(parents)}li a" if parents else "a:not(li li a)")
        links.filter(has=page.get_by_text(text, exact=True)).last.click()
        expect(page.locator(".tally")).to_have_text("1 photo")
        expect_only(page, name)
        page.go_back()


@pytest.mark.parametrize("width", [390, 1024])
def test_a_narrow_tile_can_be_ticked_and_shows_its_credits(archive, visit, width):
    page = visit(archive, "/?q=name:tall", viewport={"width": width, "height": 700})
    photos(page).hover()
    tick = page.locator(".tile .mark")
    box = tick.bounding_box()
    page.mouse.click(box["x"] + box["width"] - 3, box["y"] + box["height"] / 2)
    expect(tick).to_have_attribute("aria-pressed", "true")
    page.locator(".tile > a").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("CreatorMaria RossiRightsCC BY 4.0")


def test_a_finger_can_tick_a_tile(archive, visit):
    phone = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
    tick = visit(archive, "/?q=name:tall", **phone).locator(".tile .mark")
    tick.tap()
    expect(tick).to_have_attribute("aria-pressed", "true")


def test_results_keep_their_place(crowd, visit):
    page = visit(crowd, "/?q=red", viewport={"width": 1280, "height": 720})
    expect(page.locator(".tally")).to_have_text("260 photos")
    further = page.get_by_role("button", name="Show less likely ones")
    while not further.count():
        page.mouse.wheel(0, 100_000)
    further.scroll_into_view_if_needed()
    last = page.locator('.tile[aria-posinset="260"]')
    top = last.bounding_box()["y"]
    further.click()
    expect(photos(page, "blue").first).to_be_attached()
    assert last.bounding_box()["y"] == pytest.approx(top, abs=2)

    last.click()
    expect(page.get_by_role("heading", name="Why it matched")).to_be_visible()
    page.keyboard.press("Escape")
    expect(last.locator("a")).to_be_focused()
    assert last.bounding_box()["y"] == pytest.approx(top, abs=2)

    last.click()
    page.reload()
    expect(page.get_by_role("heading", name="Why it matched")).to_be_visible()
    page.get_by_role("button", name="Next photo").click()
    expect(page.get_by_role("heading", name=re.compile("^blue"))).to_be_visible()
    page.keyboard.press("Escape")
    page.set_viewport_size({"width": 800, "height": 720})
    expect(last).to_have_css("height", re.compile(r"^1\d\dpx"))
    expect(last).to_be_in_viewport()


def test_scenes_stay_through_an_edit(own_site):
    before = own_site.get("/scenes")
    own_site.post("/keywords/merge", keywords=["green"], into="lawn")
    own_site.photos.learn()
    assert own_site.get("/scenes") == before
    assert own_site.get("/scenes", fresh=True) != before
