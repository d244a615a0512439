"""Search, the photo view, Explore and Match, in Chromium."""

import io
import re
import zipfile

from colour_world import write_photo
from playwright.sync_api import expect
from web_pages import expect_only, photos

SEND_FILE = """([type, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "example.png"));
  const event = type === "paste"
    ? new ClipboardEvent(type, { clipboardData: data, bubbles: true })
    : new DragEvent(type, { dataTransfer: data, bubbles: true });
  document.body.dispatchEvent(event);
}"""


def test_a_search_is_completed_filtered_and_kept_in_the_address(site, visit):
    page = visit(site)
    page.get_by_role("combobox", name="Search photos").fill("gre")
    page.get_by_role("option", name="green").click()
    expect(page.get_by_text("20 photos")).to_be_visible()
    expect_only(page, "green")

    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Since").fill("2015-01-01")
    page.get_by_role("button", name="Apply").click()
    expect(photos(page)).to_have_count(5)
    page.reload()
    expect(photos(page, "green")).to_have_count(5)
    page.get_by_role("link", name="Remove Since").click()
    expect(page).to_have_url(f"{site.origin}/?q=green")


def test_results_are_grouped_and_steered_by_keys(site, visit):
    page = visit(site)
    page.get_by_role("button", name="Group").click()
    expect(page.locator(".group h2")).to_have_count(4)
    page.locator(".tile > a").first.focus()
    colour = photos(page).first.get_attribute("alt").partition("-")[0]
    page.keyboard.press("m")
    expect(page.get_by_role("link", name="Remove More like")).to_be_visible()
    expect_only(page, colour)
    page.locator(".tile > a").first.press("ArrowRight")
    page.keyboard.press("l")
    expect(page).to_have_url(re.compile(r"like=\d+&unlike=\d+"))


def test_an_image_is_dropped_or_pasted_and_words_are_added(site, visit, folder):
    page = visit(site)
    expect(photos(page).first).to_be_visible()
    for way, colour in ("drop", "yellow"), ("paste", "blue"):
        image = write_photo(folder / "example.png", colour).read_bytes()
        page.evaluate(SEND_FILE, [way, list(image)])
        expect_only(page, colour)
    page.get_by_role("combobox", name="Search photos").fill("before 2003")
    page.keyboard.press("Enter")
    expect(photos(page)).to_have_count(3)
    expect_only(page, "blue")
    page.reload()
    expect(page.get_by_role("heading", name="The image is gone")).to_be_visible()


def test_the_grid_scrolls_without_end_and_keeps_its_place(serve, folder, visit, colour_encoder):
    site = serve(folder)
    vectors = colour_encoder.encode_texts([f"red {number}" for number in range(1000)])
    site.photos.add_vectors([f"/gone/{number}.jpg" for number in range(1000)], vectors)
    page = visit(site)
    while not page.get_by_text("That is all").count():
        page.mouse.wheel(0, 100_000)
    page.keyboard.press("End")
    expect(photos(page, "999.jpg")).to_be_in_viewport()
    assert page.locator(".tile").count() < 60

    page.get_by_role("link", name="Teach").click()
    page.go_back()
    expect(photos(page, "999.jpg")).to_be_in_viewport()


def test_the_photo_view_explains_and_edits(own_site, visit):
    page = visit(own_site, "/?q=green+after:2018")
    photos(page, "green-19").click()
    view = page.get_by_role("dialog")
    expect(view).to_contain_text('looks like "green"', ignore_case=True)
    expect(view).to_contain_text("1 June 2019")
    expect(view.locator(".squares img")).to_have_count(9)
    view.get_by_role("button", name="green", exact=True).click()
    expect(view.locator(".region")).to_have_text("green")

    view.get_by_role("button", name="Accept green").click()
    expect(view.get_by_role("button", name="Remove green")).to_be_visible()
    page.keyboard.press("k")
    page.keyboard.type("old mill\n")
    expect(view.get_by_role("link", name="old mill")).to_be_visible()
    assert own_site.keywords_of("green-19.jpg") == ["green", "old mill"]
    view.get_by_role("button", name="Undo").click()
    expect(view.get_by_role("link", name="old mill")).to_be_hidden()
    assert own_site.keywords_of("green-19.jpg") == ["green"]

    with page.expect_download() as original:
        view.get_by_role("button", name="Download the original").click()
    assert original.value.suggested_filename == "green-19.jpg"
    view.get_by_role("button", name=re.compile("(Next|Previous) photo")).click()
    expect(view.get_by_role("heading", name="green-18.jpg")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="green-18.jpg")).to_be_focused()


def test_explore_leads_to_a_scene_and_to_a_keyword(site, visit):
    page = visit(site, "/explore")
    page.locator(".cover", has_text="yellow").click()
    expect_only(page, "yellow")
    page.go_back()
    tree = page.get_by_role("navigation", name="Keywords")
    tree.get_by_text("Colours", exact=True).click()
    page.get_by_role("link", name="Match").click()
    page.go_back()
    tree.get_by_role("link", name="green 17").click()
    expect(page.get_by_text("17 photos")).to_be_visible()
    expect_only(page, "green")


def test_an_article_is_illustrated_and_a_selection_exported(site, visit):
    opening = "The part of this story that comes next goes on for a good while, and all of it is"
    page = visit(site, "/match")
    page.get_by_label("Article").fill(
        "\n\n".join(f"{opening} {x}." for x in ("red", "dull", "blue"))
    )
    page.get_by_role("button", name="Find photos").click()
    red, dull, blue = (page.locator(".passage").nth(number) for number in range(3))
    expect(dull).to_contain_text("No photo for this passage")
    for passage, colour in (red, "red"), (blue, "blue"):
        expect_only(passage, colour)
        passage.get_by_role("button", name="Select").first.click()
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Originals").click()
    names = zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes())).namelist()
    assert [name.partition("-")[0] for name in names[1::2]] == ["001 red", "002 blue"]


def test_an_article_has_a_lead_picture_and_less_likely_photos(site, visit):
    page = visit(site, "/match")
    page.get_by_label("Article").fill("This whole story is about something red.")
    page.get_by_role("button", name="Find photos").click()
    lead = page.locator("section", has_text="Lead picture")
    expect(photos(lead)).to_have_count(1)
    expect_only(lead, "red")
    page.get_by_role("button", name="Show less likely photos").click()
    expect(photos(page.locator("section", has_text="Less likely")).first).to_be_visible()


def test_results_are_grouped_by_shoot(site, visit):
    page = visit(site, "/?q=red&grouped=1")
    page.get_by_role("button", name="By shoot").click()
    expect(page.locator(".group h2", has_text="2001-06-01")).to_be_visible()
    expect(page.get_by_role("button", name="By shoot")).to_have_attribute("aria-pressed", "true")


def test_empty_failed_and_offline_states_say_what_to_do(serve, folder, visit):
    site = serve(folder)
    page = visit(site)
    expect(page.get_by_text(f"Put photos into {folder}")).to_be_visible()
    write_photo(folder / "red-new.jpg")
    site.photos.index()
    expect_only(page, "red-new")

    page.get_by_role("combobox", name="Search photos").fill("after:soon")
    page.keyboard.press("Enter")
    expect(page.get_by_text("write 2024, 2024-06 or 2024-06-30")).to_be_visible()
    site.stop()
    expect(page.get_by_role("alert")).to_contain_text("Start it again with: pictopic serve")
