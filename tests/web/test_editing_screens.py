"""Review, Teach and the selection bar, in Chromium."""

import re

from playwright.sync_api import expect


def test_missing_keywords_are_reviewed_by_keyboard_and_undone(own_site, visit):
    page = visit(own_site, "/review?keyword=green")
    faces = page.locator(".vote .face")
    expect(faces).to_have_count(3)
    expect(faces.first).to_be_focused()
    names = [picture.get_attribute("alt") for picture in faces.locator("img").all()]
    for key in "ArrowRight", "Space", "Enter":
        page.keyboard.press(key)
    expect(page.get_by_text("Reviewed “green” on 3 photos")).to_be_visible()
    assert list(map(own_site.keywords_of, names)) == [["green"], [], ["green"]]
    expect(page.locator(".ballot h2")).not_to_contain_text("green")

    page.keyboard.press("u")
    expect(page.get_by_text("Add 2 · Reject 1")).to_be_visible()
    assert list(map(own_site.keywords_of, names)) == [[], [], []]
    page.get_by_role("button", name="Reject all").click()
    expect(page.get_by_text("Reject 3")).to_be_visible()


def test_skipping_goes_through_every_keyword(site, visit):
    page = visit(site, "/review")
    for queue in site.get("/audit/keywords", problem="missing")["results"]:
        expect(page.locator(".ballot h2")).to_contain_text(queue["keyword"])
        page.keyboard.press("s")


def test_a_wrong_keyword_is_removed_and_its_sidecar_written(own_site, visit):
    page = visit(own_site, "/review?tab=wrong")
    expect(page.locator(".vote img")).to_have_attribute("alt", "blue-0.jpg")
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("heading", name="All clear")).to_be_visible()
    page.get_by_role("link", name="Preview sidecar changes").click()
    expect(page.locator("del")).to_have_text("Colours|red")
    assert not list(own_site.folder.glob("*.xmp"))
    page.get_by_role("button", name="Write sidecars").click()
    expect(page.get_by_role("heading", name="Wrote 1 sidecar")).to_be_visible()
    assert [path.name for path in own_site.folder.glob("*.xmp")] == ["blue-0.xmp"]


def test_synonyms_are_merged(own_site, visit):
    for number in range(3):
        own_site.decide(f"red-{number}.jpg", "red roof")
    own_site.decide("red-5.jpg", "red roofs")
    page = visit(own_site, "/review?tab=synonyms")
    page.get_by_role("button", name="Keep apart").click()
    expect(page.get_by_role("heading", name="No synonyms")).to_be_visible()
    assert own_site.get("/synonyms")["total"] == 0
    page.keyboard.press("u")
    page.get_by_role("button", name="Call both “red roof”").first.dblclick()
    expect(page.get_by_text("Merged “red roofs” into “red roof”")).to_be_visible()
    assert own_site.keywords_of("red-5.jpg") == ["red", "red roof"]

    page.get_by_role("combobox", name="Keyword", exact=True).fill("red roof")
    page.get_by_role("combobox", name="New name").fill("tiles")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Merged “red roof” into “tiles”")).to_be_visible()
    assert own_site.keywords_of("red-5.jpg") == ["red", "tiles"]


def test_a_keyword_is_taught(own_site, visit):
    page = visit(own_site, "/teach")
    page.get_by_role("combobox", name="Name the keyword").fill("brand")
    page.get_by_role("button", name="Find examples").click()
    page.get_by_label("Describe it to find examples").fill("yellow")
    page.keyboard.press("Enter")
    expect(page.locator(".vote img").first).to_have_attribute("alt", re.compile("^yellow"))
    for number in range(4):
        page.locator(".vote .face").nth(number).click()
    page.reload()
    page.get_by_role("button", name="Learn from these").click()
    page.get_by_role("button", name="Undo (U)").click()
    expect(page.get_by_text("4 examples picked")).to_be_visible()
    page.get_by_role("button", name="Learn from these").click()

    expect(page.locator(".ballot .vote")).to_have_count(30)
    page.locator(".face[aria-pressed=false] > img:not([alt^=yellow])").first.click(click_count=2)
    ticked = page.locator("[aria-pressed=true] > img").count()
    page.reload()
    expect(page.get_by_text(f"Add {ticked} · Reject 1")).to_be_visible()
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_text(f"Reviewed “brand” on {ticked + 1} photos")).to_be_visible()
    page.get_by_role("link", name="Stop").click()
    expect(page.get_by_role("combobox", name="Search photos")).to_have_value("brand")
    assert page.url.endswith("/?q=brand")  # and no filter
    assert all("yellow-" in hit.path for hit in own_site.photos.search("keyword:brand"))


def test_a_range_is_selected_and_given_a_keyword(own_site, visit):
    page = visit(own_site, "/?keyword=green")
    links = page.locator(".tile > a")
    links.first.press("x")
    links.nth(3).click(modifiers=["Shift"])
    page.get_by_role("combobox", name="Keyword for all").fill("spring")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Added “spring” to 4 photos")).to_be_visible()
    assert own_site.photos.keywords()[("spring",)] == 4
    page.get_by_role("combobox", name="Keyword for all").fill("green")
    page.get_by_role("button", name="Remove the keyword from all").click()
    expect(page.get_by_text("Removed “green” from 4 photos")).to_be_visible()
    assert own_site.photos.keywords()["Colours", "green"] == 13


def test_one_of_two_namesakes_is_removed(own_site, visit):
    own_site.decide("red-1.jpg", "Moods|red")
    page = visit(own_site, f"/?photo={own_site.id('red-1.jpg')}")
    page.get_by_role("button", name="Remove Colours \u203a red").click()
    expect(page.get_by_role("button", name="Remove red", exact=True)).to_be_visible()
    assert own_site.get(f"/photos/{own_site.id('red-1.jpg')}")["hierarchy"] == [["Moods", "red"]]


def test_a_read_only_server_offers_no_edits(serve, visit):
    site = serve(read_only=True)
    page = visit(site, f"/review?photo={site.id('red-1.jpg')}")
    expect(page.get_by_role("dialog").get_by_role("link", name="red", exact=True)).to_be_visible()
    expect(page.get_by_role("dialog").locator("input, .chip button")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(page.get_by_role("heading", name="This server is read-only")).to_be_visible()
