"""What holds for every screen: it is accessible, fits a phone, and shows markup as text."""

import shutil
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from pictopic.web.browser import opened_in_browser

MARKUP = "<img src=x onerror=alert(1)><b>red"
NAMED = quote(MARKUP)
# Each address, with something that is there only once it has loaded.
SCREENS = {
    f"/?q={NAMED}&like=2&all=1&folder=photos": ".tile .loaded",
    f"/?keyword={NAMED}&grouped=1": ".group .loaded",
    "/?q=keyword:none": ".notice",
    "/?q=greeen+in+2019+-blue": ".remarks a",
    "/explore": ".cover .loaded",
    "/duplicates": ".duplicate .loaded",
    f"/review?keyword={NAMED}": ".vote .loaded",
    "/review?tab=synonyms": "main :is(.notice, .pairs)",
    "/review?tab=sidecars": ".changes .loaded",
    "/review?tab=shoots": "main :is(.notice, .shoots)",
    "/keywords": ".tree .kind",
    "/keywords?tab=outside": "main :is(.notice, .outside)",
    "/lightboxes": ".lightboxes .loaded",
    f"/lightboxes?name={NAMED}": ".arranging .loaded",
    "/history": ".history li",
    "/teach": ".naming",
    f"/teach?keyword={NAMED}": ".vote .loaded",
    "/match": ".passage .loaded",
    "/status": ".figures",
    "/docs": ".operation",
    "/?photo=2": "dialog .squares .loaded",
}
# And what a button opens there.
PANELS = {
    f"/?keyword={NAMED}": ("Open the stack", ".unstacked .loaded"),
    "/?q=red": ("Filters", ".facets a"),
    "/status": ("Add a table", ".choices li"),
}
LOOKS = {
    "light desktop": {"color_scheme": "light"},
    "dark phone": {"color_scheme": "dark", "viewport": {"width": 360, "height": 740}},
}
NAVIGATE = "async (address) => (await import('/static/router.js')).go(address)"
SERIOUS_FINDINGS = """async () => {
  const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}"""


@pytest.fixture(scope="module")
def marked_up(serving, world, tmp_path_factory):
    """Markup in a keyword, in a photo's name and in the name of a file that cannot be read."""
    folder = shutil.copytree(world, tmp_path_factory.mktemp("markup") / "photos")
    (folder / "red-0.jpg").rename(folder / f"{MARKUP}.jpg")
    (folder / f"{MARKUP} broken.jpg").write_text("no photo")
    shutil.copy(folder / f"{MARKUP}.jpg", folder / f"{MARKUP} copy.jpg")
    with serving(folder) as site:
        reds = [f"{MARKUP}.jpg", *(f"red-{number}.jpg" for number in range(1, 15))]
        site.photos.add_keyword(MARKUP, [folder / name for name in reds])
        site.photos.add_to_lightbox(MARKUP, [folder / name for name in reds[:3]])
        site.photos.learn()
        yield site


@pytest.mark.parametrize("look", LOOKS)
def test_every_screen(marked_up, visit, axe_source, look):
    page = visit(marked_up, "/status", reduced_motion="reduce", **LOOKS[look])
    page.evaluate("text => sessionStorage.setItem('article', text)", f"{MARKUP} and red")
    page.evaluate(axe_source)
    for address, sign in SCREENS.items():
        page.evaluate(NAVIGATE, address)
        expect(page.locator(sign).first).to_be_visible()
        assert page.evaluate(SERIOUS_FINDINGS) == [], address
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address
        assert not page.locator("img[src=x]").count(), address
    for address, (button, sign) in PANELS.items():
        page.evaluate(NAVIGATE, address)
        page.get_by_role("button", name=button).first.press("Enter")
        expect(page.locator(sign).first).to_be_visible()
        assert page.evaluate(SERIOUS_FINDINGS) == [], button
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), button


def test_markup_shows_as_text(marked_up, visit):
    page = visit(marked_up, "/status")
    expect(page.get_by_text(f"{MARKUP} broken.jpg")).to_be_visible()
    page.evaluate(NAVIGATE, f"/?photo={marked_up.id(f'{MARKUP}.jpg')}")
    expect(page.get_by_role("heading", name=f"{MARKUP}.jpg")).to_be_visible()
    expect(page.get_by_role("dialog").get_by_role("link", name=MARKUP)).to_be_visible()
    page.keyboard.press("k")
    page.keyboard.type("<im")
    expect(page.get_by_role("dialog").get_by_role("option")).to_contain_text(MARKUP)


def test_the_launched_file_lets_a_browser_in_for_good(site, browser, launches):
    with opened_in_browser(site.address), browser.new_context() as context:
        page = context.new_page()
        page.goto(launches.get(timeout=30), wait_until="commit")
        expect(page.locator(".tile .loaded").first).to_be_visible()
        expect(page).to_have_url(f"{site.origin}/")
        bookmarked = context.new_page()
        bookmarked.goto(f"{site.origin}/?q=red")
        expect(bookmarked.locator(".tile .loaded").first).to_be_visible()
