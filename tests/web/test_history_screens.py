"""One history for all tabs, and no work lost or done twice, in Chromium."""

from colour_world import write_photo
from playwright.sync_api import expect


def labels(site):
    return [action.label for action in site.photos.history()]


def test_any_tab_sees_the_history_and_goes_through_it(own_site, visit):
    for word in "one", "two", "three":  # as from a tab that has been closed
        own_site.photos.add_keyword(word, own_site.folder / "red-1.jpg")
    page = visit(own_site, "/history")
    expect(page.locator(".history strong")).to_have_text(["Add three", "Add two", "Add one"])
    page.get_by_role("button", name="Undo to here").nth(1).click()
    expect(page.locator(".undone")).to_have_count(2)
    assert own_site.keywords_of("red-1.jpg") == ["red", "one"]
    page.keyboard.press("Shift+U")
    expect(page.locator(".undone strong")).to_have_text(["Add three"])
    page.get_by_role("button", name="Redo to here").click()
    expect(page.locator(".undone")).to_have_count(0)
    assert labels(own_site) == ["add one", "add two", "add three"]


def test_a_double_click_a_held_key_and_a_stray_word_act_once(own_site, visit):
    for word in "one", "two", "three", "four":
        own_site.photos.add_keyword(word, own_site.folder / "red-1.jpg")
    page = visit(own_site, "/history")
    posts = []
    page.on("request", lambda sent: sent.method == "POST" and posts.append(sent.url))
    page.get_by_role("button", name="Undo", exact=True).first.hover()
    for count in 1, 2:  # the second click comes after the first has been answered
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(page.locator(".undone")).to_have_count(1)
    for _ in range(3):
        page.keyboard.down("u")
        expect(page.locator(".undone")).to_have_count(2)
    page.keyboard.up("u")

    page.get_by_role("link", name="Review").click()
    page.locator(".vote .face").first.press("ArrowRight")
    page.keyboard.type("autumn leaves\n")
    page.get_by_role("link", name="History").first.click()
    expect(page.locator(".undone")).to_have_count(2)
    assert len(posts) == 2


def test_marks_outlast_an_undo_and_a_reload(own_site, visit):
    page = visit(own_site, "/review?keyword=green")
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator(".ballot em")).not_to_have_text("green")
    second = page.locator(".ballot em").inner_text()
    page.locator(".vote .face").first.click()
    page.keyboard.press("u")
    expect(page.locator(".ballot em")).to_have_text("green")
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator(".ballot em")).to_have_text(second)
    page.reload()
    expect(page.locator(".flipped")).to_have_count(1)
    page.get_by_role("button", name="Add all").click()
    page.keyboard.press("u")
    expect(page.locator(".flipped")).to_have_count(1)
    expect(page.locator(".grounds")).to_contain_text("with it")


def test_a_batch_goes_on_after_a_rename_and_a_deletion(own_site, visit):
    page = visit(own_site, "/review?keyword=green")
    expect(page.locator(".vote")).to_have_count(3)
    (own_site.folder / "green-19.jpg").unlink()
    own_site.photos.index()
    own_site.photos.merge_keywords("green", "verdant")
    assert "green" not in str(own_site.get("/audit/keywords", relearn=False))
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator(".toast")).to_contain_text("Left out: green-19.jpg (it is no longer there)")
    assert own_site.keywords_of("green-18.jpg") == ["verdant"]


def test_the_sidecar_preview_pages_and_writes_only_what_it_showed(serve, folder, visit):
    for number in range(101):
        write_photo(folder / f"{number}.jpg", "red")
    site = serve(folder)
    site.photos.add_keyword("shown", folder)
    page = visit(site, "/review?tab=sidecars")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".changes li")).to_have_count(101)
    expect(page.locator("main")).not_to_contain_text("Lightroom")
    site.decide("0.jpg", "unseen")
    page.get_by_role("button", name="Write sidecars").click()
    expect(page.locator(".callout")).to_contain_text("nothing was written")
    expect(page.get_by_text("+unseen")).to_be_visible()
    assert not list(folder.glob("*.xmp"))


def test_a_double_click_accepts_one_suggestion(own_site, visit):
    page = visit(own_site, f"/?photo={own_site.id('green-19.jpg')}")
    expect(page.locator(".suggestions .hint").first).to_contain_text("with it")
    page.get_by_role("button", name="Accept green").dblclick(delay=50)
    expect(page.get_by_role("button", name="Remove green")).to_be_visible()
    assert labels(own_site) == ["Added “green”"]
