"""The selection and lightboxes, in Chromium."""

import zipfile

from playwright.sync_api import expect


def expect_order(page, names):
    for place, name in enumerate(names, 1):
        expect(page.locator(f".tile[aria-posinset='{place}'] img")).to_have_attribute("alt", name)


def test_a_selection_outlasts_a_reload_and_a_clearing_and_becomes_a_lightbox(own_site, visit):
    page = visit(own_site, "/?keyword=green")
    for place in 2, 0:
        page.locator(".tile > a").nth(place).press("x")
    page.reload()
    page.get_by_role("button", name="Clear the selection").click()
    page.keyboard.press("u")
    page.get_by_role("link", name="2 selected").click()
    expect(page.locator(".arranging .tile")).to_have_count(2)
    ids = page.locator(".tile").evaluate_all("all => all.map(tile => Number(tile.dataset.id))")
    page.locator(".tile > a").first.press("Shift+ArrowRight")
    page.get_by_role("button", name="Lightbox").click()
    page.get_by_label("New lightbox").fill("Spring")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Put 2 photos in “Spring”")).to_be_visible()
    assert own_site.photos.lightbox("Spring").ids == ids[::-1]


def test_a_lightbox_is_put_in_order_and_downloaded(own_site, visit):
    red, green, blue, lost = names = [
        f"{each}.jpg" for each in ("red-1", "green-1", "blue-1", "red-2")
    ]
    own_site.photos.add_to_lightbox("Cover", map(own_site.id, names))
    (own_site.folder / lost).unlink()
    own_site.photos.index()
    page = visit(own_site, "/lightboxes")
    page.get_by_role("link", name="Cover").click()
    expect(page.get_by_text(lost)).to_be_visible()
    links = page.locator(".tile > a")
    links.nth(2).drag_to(links.first)
    expect_order(page, [blue, red, green])
    page.keyboard.press("Shift+ArrowRight")
    expect_order(page, [red, blue, green])
    page.keyboard.press("Delete")
    expect_order(page, [red, green])
    page.keyboard.press("u")
    expect_order(page, [red, blue, green])

    page.get_by_role("button", name="Delete", exact=True).click()
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Originals").click()
    expect(page.locator(".toast")).to_contain_text(f"Left out: {lost}")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.namelist()[1:-1:2] == [f"001 {red}", f"002 {blue}", f"003 {green}"]
