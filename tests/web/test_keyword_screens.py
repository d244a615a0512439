"""The Keywords screen, and the review of whole shoots, in Chromium."""

from colour_world import COLOURS, write_photo
from playwright.sync_api import expect


def test_keywords_are_renamed_moved_merged_and_deleted(own_site, visit):
    page = visit(own_site, "/keywords")
    expect(page.locator(".line small")).to_have_text(str(17 * len(COLOURS)))  # blue-0 counts once
    page.get_by_role("button", name="Below Colours").click()

    def act(keyword, button, label=None, text=""):
        page.get_by_role("button", name=f"Edit {keyword}").click()
        panel = page.get_by_role("dialog")
        if label:
            field = panel.get_by_label(label)
            (field.select_option if label == "Kind" else field.fill)(text)
        panel.get_by_role("button", name=button).click()
        expect(panel).to_have_count(0)

    act("red", "Rename", "Name", "crimson")
    act("green", "Move", "Parent", "")
    act("blue", "Merge", "Merge into", "crimson")
    act("yellow", "Delete")
    act("green", "Set", "Kind", "housekeeping")
    expect(page.locator(".kind.housekeeping")).to_be_visible()
    counts = own_site.photos.keywords()
    assert (counts["Colours", "crimson"], counts["green",]) == (34, 17)
    assert not {"red", "blue", "yellow"} & {keyword[-1] for keyword in counts}


def test_keywords_are_merged_into_the_vocabulary(own_site, visit, tmp_path):
    (tmp_path / "terms.txt").write_text("Hues\n\tscarlet\n\t\t{red}\n\tgreen\n")
    page = visit(own_site, "/keywords?tab=vocabulary")
    page.get_by_role("button", name="Add a vocabulary").click()
    page.get_by_label("type its path").fill(str(tmp_path / "terms.txt"))
    page.keyboard.press("Enter")
    page.get_by_label("Find a keyword").fill("red")
    expect(page.locator(".line")).to_contain_text(["Hues", "scarlet also red"])
    page.get_by_role("link", name="Outside it").click()
    page.get_by_role("combobox", name="Term for Colours \u203a red").fill("Hues|scarlet")
    page.get_by_role("button", name="Tick all").click()
    page.get_by_role("button", name="Merge").click()
    expect(page.locator(".toast")).to_contain_text("into the vocabulary")
    assert own_site.keywords_of("red-1.jpg") == ["scarlet"]
    assert own_site.photos.keywords()["Hues", "green"] == 17


def test_a_whole_shoot_gets_its_occasion_in_one_step(serve, folder, visit):
    for shoot in range(12):
        for frame in range(8):
            keywords = [f"Places|{('Oslo', 'Lima', 'Pune')[shoot % 3]}"] * (shoot > 0 or frame < 5)
            taken = f"{2000 + shoot}-06-01T12:{frame:02}:00"
            colour = list(COLOURS)[frame % len(COLOURS)]
            write_photo(folder / f"job{shoot}/{frame}.jpg", colour, keywords=keywords, taken=taken)
    site = serve(folder)
    page = visit(site, "/review?tab=shoots")
    expect(page.locator(".shoots li")).to_contain_text(["job01 Jun 2000 · 8 photos"])
    expect(page.locator(".occasion")).to_contain_text("same shoot as 5 photos with it")
    page.get_by_role("button", name="Look through").click()
    expect(page.locator(".vote")).to_have_count(3)
    page.get_by_role("button", name="Skip").click()
    page.get_by_role("button", name="Add to 3").click()
    expect(page.get_by_role("heading", name="No shoot lacks an occasion")).to_be_visible()
    assert site.photos.keywords()["Places", "Oslo"] == 32
