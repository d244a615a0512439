"""Adding sources, and what the app says of its work, its problems and its API, in Chromium."""

import io
import os
import shutil
import subprocess

import pytest
from colour_world import ColourEncoder, write_photo
from PIL import Image
from playwright.sync_api import expect
from web_pages import expect_only

from pictopic.encoders.downloads import watched_bar
from pictopic.errors import ModelError

ASK_SERVER = "async () => (await import('/static/server-state.js')).askServer()"


class Unready(ColourEncoder):
    def encode_images(self, images):
        raise ModelError("the model cannot be downloaded")


def add(page, kind, path):
    page.get_by_role("button", name=f"Add a {kind}").click()
    page.get_by_label("type its path").fill(str(path))
    page.keyboard.press("Enter")


def test_a_newcomer_adds_a_folder_and_a_table(serve, tmp_path, visit, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    folder = write_photo(tmp_path / "Pictures" / "green-1.jpg", "green").parent
    (folder / "tags.csv").write_text("file,keywords\ngreen-1.jpg,lawn\nlost.jpg,lawn\n")
    (folder / "notes.lrcat").write_text("no catalogue")
    site = serve(empty=True)
    page = visit(site)
    page.get_by_role("button", name="Add a folder").click()
    page.get_by_role("button", name="Pictures").click()
    page.get_by_role("button", name="Add", exact=True).click()
    expect_only(page, "green")

    page.get_by_role("link", name="Status").click()
    add(page, "catalogue", folder / "notes.lrcat")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("notes.lrcat")
    page.keyboard.press("Escape")
    add(page, "table", f'"{folder / "tags.csv"}"')
    expect(page.locator(".group", has_text="Rows without a photo")).to_contain_text("lost.jpg")
    assert site.get("/photos/1")["keywords"] == ["lawn"]

    for kind, path in ("table", folder / "tags.csv"), ("folder", folder):
        page.get_by_role("button", name=f"Remove {path}", exact=True).click()
        page.get_by_role("button", name=f"Remove the {kind}").click()
        expect(page.locator(".source small", has_text=kind)).to_have_count(0)
        expect(page.get_by_text("lost.jpg")).to_be_hidden()
        assert site.get("/keywords")["total"] == 0
    assert (site.get("/status")["photos"], len(os.listdir(folder))) == (0, 3)


def test_status_lists_every_problem_and_follows_a_download(serve, folder, visit):
    write_photo(folder / "red.jpg")
    (folder / "red.jpg.xmp").write_text("<x:xmpmeta")
    (folder / "scan.exr").write_text("no matter")
    for number in range(105):
        (folder / f"broken-{number:03}.jpg").write_text("no photo")
    page = visit(serve(folder), "/status")
    expect(page.locator(".group", has_text="Broken sidecars")).to_contain_text("red.jpg")
    expect(page.locator(".group", has_text="Skipped formats")).to_contain_text("exr")
    page.get_by_role("button", name="Show more").click()
    expect(page.get_by_text("broken-104.jpg")).to_be_visible()
    with watched_bar()(total=400_000_000, disable=True) as bar:
        bar.update(120_000_000)
        page.evaluate(ASK_SERVER)
        expect(page.locator(".callout")).to_contain_text("Downloading the model 120 of 400 MB")
    page.evaluate(ASK_SERVER)
    expect(page.locator(".callout")).to_be_hidden()


def test_a_grid_in_use_follows_a_drive(serve, folder, visit):
    for colour in "red", "green":
        write_photo(folder / f"{colour}.jpg", colour)
    site = serve(folder)
    page = visit(site)
    page.locator(".tile > a").first.focus()
    away = folder.with_name("away")
    for source, target, offline in (folder, away, 2), (away, folder, 0):
        source.rename(target)
        site.photos.index()
        page.evaluate(ASK_SERVER)
        expect(page.locator(".tile .tag")).to_have_count(offline)
        expect(page.locator(".tile .loaded")).to_have_count(2)
        expect(page.locator(".tile > a").first).to_be_focused()


def test_a_ballot_follows_a_drive_and_keeps_its_marks(own_site, visit):
    page = visit(own_site, "/review")
    page.locator(".vote .face").first.click()
    folder, away = own_site.folder, own_site.folder.with_name("away")
    for source, target, offline in (folder, away, page.locator(".vote").count()), (away, folder, 0):
        source.rename(target)
        own_site.photos.index()
        page.evaluate(ASK_SERVER)
        expect(page.locator(".vote .offline")).to_have_count(offline)
        expect(page.locator(".vote.flipped")).to_have_count(1)


def test_offline_photos_that_nobody_has_seen_have_previews(serve, folder):
    for name in "first.jpg", "second.jpg":
        write_photo(folder / name)
    site = serve(folder)
    kept = next(site.photos.keep_previews())
    ids = {photo.path == kept: photo.id for photo in site.photos.photos()}
    folder.rename(folder.with_name("away"))
    site.photos.index()
    for is_kept, mode in (True, "RGB"), (False, "L"):
        answer = site.http.get(f"/api/photos/{ids[is_kept]}/thumbnail")
        assert Image.open(io.BytesIO(answer.content)).mode == mode
    folder.with_name("away").rename(folder)
    site.photos.index()
    cached = {"if-none-match": answer.headers["etag"]}
    assert site.http.get(answer.url, headers=cached).status_code == 200


def test_review_fills_when_a_learning_ends_during_indexing(serve, colour_encoder, visit):
    site = serve(empty=True)
    site.wait_until(lambda status: not status["activity"])
    names = [f"{colour} {number}" for colour in ("red", "blue") for number in range(20)]
    keywords = [name.split()[:1] * (not name.endswith("9")) for name in names]
    with site.upkeep.between_scans():
        vectors = colour_encoder.encode_texts(names)
        site.photos.add_vectors([f"/{name}.jpg" for name in names], vectors, keywords)
        page = visit(site, "/review")
        expect(page.locator("main .notice")).to_be_visible()
        site.photos.learn()
        page.evaluate(ASK_SERVER)
        expect(page.locator(".vote").first).to_be_visible()


def test_match_keeps_its_text_and_says_what_is_not_indexed(serve, colour_encoder, visit):
    site = serve(encoder=Unready(colour_encoder.cache_dir), wait=False)
    site.wait_until(lambda status: status["error"])
    page = visit(site, "/match")
    page.get_by_label("Article").fill("A story about a red barn.")
    page.reload()
    expect(page.get_by_label("Article")).to_have_value("A story about a red barn.")
    expect(page.get_by_text("Not indexed yet: 80 photos")).to_be_visible()
    expect(page.get_by_role("heading", name="Photos are not indexed yet")).to_be_visible()


def test_a_person_meets_no_json_and_no_validation_text(site, visit):
    page = visit(site, "/?like=abc")
    expect(page.get_by_text('"like" must be a whole number')).to_be_visible()
    page.goto("/nowhere")
    expect(page.get_by_role("heading")).to_have_text("There is nothing here")
    page.context.clear_cookies()
    page.goto("/")
    expect(page.get_by_role("heading")).to_have_text("This browser has not been let in")


@pytest.mark.skipif(not (shutil.which("bash") and shutil.which("curl")), reason="needs curl")
def test_the_examples_of_the_api_run(own_site, visit, tmp_path):
    (tmp_path / "terms.txt").write_text("greens\n")
    (table := own_site.folder / "example.csv").write_text("file,keywords\nred-1.jpg,barn\n")
    own_site.photos.index(vocabulary=tmp_path / "terms.txt", tags=table)
    page = visit(own_site, "/docs")
    cards = page.locator(".operation")
    cards.first.click()
    cards.first.get_by_role("button", name="Run").click()
    expect(cards.first.get_by_role("status").first).to_contain_text('"total"')
    cards.evaluate_all("cards => cards.forEach(card => { card.open = true })")
    expect(page.locator(".command")).to_have_count(cards.count())
    write_photo(tmp_path / "example.jpg")
    script = 'curl() { command curl -sS --noproxy "*" -w "\\n=%{http_code} %{url}\\n" "$@"; }\n'
    script += "\n".join(page.locator(".command").all_inner_texts())
    token = {"TOKEN": own_site.address.partition("=")[2]}
    options = {"cwd": tmp_path, "env": os.environ | token, "capture_output": True, "text": True}
    lines = subprocess.run(["bash", "-c", script], check=True, **options).stdout.splitlines()
    outcomes = [line for line in lines if line.startswith("=")]
    assert len(outcomes) >= cards.count()
    assert [line for line in outcomes if not line.startswith("=200")] == []
