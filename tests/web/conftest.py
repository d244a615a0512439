import queue
import shutil
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import pytest
from colour_world import COLOURS, ColourEncoder, unit, write_photo
from stand_in_sentences import ThemeEncoder

from pictopic import Collection
from pictopic.media.features.regions import REGIONS
from pictopic.web.access import Access
from pictopic.web.server import Server, listen
from pictopic.web.service import Service
from pictopic.web.upkeep import Upkeep

PATIENCE_SECONDS = 30


class WebColourEncoder(ColourEncoder):
    """Sees a photo's colour most clearly at the top left, and knows one plural."""

    def encode_images(self, images):
        """Varied enough that the photos of a colour do not pass for one burst."""
        rows = super().encode_images(images)
        rows[:, 8:32] *= 3.5
        return unit(rows)

    def encode_texts(self, texts):
        return super().encode_texts([text.replace("roofs", "roof") for text in texts])

    def encode_regions(self, image):
        whole, elsewhere = self.encode_images([image])[0], self.encode_texts(["nothing"])[0]
        return unit([whole + 2 * (box.right + box.bottom) * elsewhere for box in REGIONS])


class Site:
    """A running server, and what a test needs to look behind it."""

    def __init__(self, server, photos, folder, client):
        self.origin, self.address = server.origin, server.address
        self.upkeep = server._service.upkeep
        self.photos, self.folder, self.http, self.stop = photos, folder, client, server.stop

    def entrance(self, path):
        """The address of a screen, with the token."""
        return f"{self.origin}{path}{'&' if '?' in path else '?'}{self.address.partition('?')[2]}"

    def get(self, path, **parameters):
        return self.http.get(f"/api{path}", params=parameters).raise_for_status().json()

    def post(self, path, /, **body):
        return self.http.post(f"/api{path}", json=body).raise_for_status().json()

    def id(self, name):
        return self.photos.ids(self.folder / name)[0]

    def keywords_of(self, name):
        return next(self.photos.photos([self.id(name)])).keywords

    def decide(self, name, keyword, applies=True):
        decision = {"photo": self.id(name), "keyword": keyword, "applies": applies}
        return self.post("/decisions", decisions=[decision])

    def wait_until(self, condition):
        end = time.monotonic() + PATIENCE_SECONDS
        while not condition(status := self.get("/status")):
            assert time.monotonic() < end, status
            time.sleep(0.02)
        return status


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    """Twenty photos a colour. The last three lack its keyword, and blue-0 is wrongly "red"."""
    folder = tmp_path_factory.mktemp("world")
    for colour in COLOURS:
        for number in range(20):
            keywords = [f"Colours|{colour}"] * (number < 17)
            keywords += ["Colours|red"] * ((colour, number) == ("blue", 0))
            taken = f"{2000 + number}-06-01T12:00:00"
            path = folder / f"{colour}-{number}.jpg"
            write_photo(path, colour, keywords=keywords, taken=taken, rating=number % 6)
    return folder


@pytest.fixture(scope="session")
def colour_encoder(tmp_path_factory):
    return WebColourEncoder(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def serving(world, colour_encoder, tmp_path_factory):
    @contextmanager
    def serving(
        folder=None, *, encoder=colour_encoder, watch=False, wait=True, empty=False, **access
    ):
        home = tmp_path_factory.mktemp("site")
        folder = None if empty else folder or shutil.copytree(world, home / "photos")
        upkeep = Upkeep([] if empty else [str(folder)], watch=watch)
        access = Access(**access)
        token = {"authorization": f"Bearer {access.token}"}
        with (
            listen("127.0.0.1", 0) as listener,
            Collection.open(home / "index", model=encoder, progress=upkeep.progress) as photos,
        ):
            server = Server(Service(photos, upkeep, access, ThemeEncoder()), listener)
            thread = threading.Thread(target=server.run)
            thread.start()
            options = {"headers": token, "timeout": PATIENCE_SECONDS, "trust_env": False}
            try:
                with httpx.Client(base_url=server.origin, **options) as client:
                    site = Site(server, photos, folder, client)
                    site.wait_until(lambda status: status["changes"] or empty or not wait)
                    yield site
            finally:
                server.stop()
                thread.join()

    return serving


@pytest.fixture
def serve(serving):
    """Starts servers that end with the test."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(serving(*arguments, **options))


@pytest.fixture(scope="session")
def site(serving):
    """Shared by the tests that change nothing."""
    with serving() as shared:
        yield shared


@pytest.fixture
def own_site(serve):
    return serve()


@pytest.fixture
def launches(monkeypatch):
    """The addresses that a browser would be started with."""
    addresses = queue.Queue()
    monkeypatch.setenv("BROWSER", "none")
    monkeypatch.setattr("webbrowser.open", addresses.put)
    return addresses


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=1000 * PATIENCE_SECONDS)
    with sync_playwright() as playwright:
        arguments = ["--disable-background-networking"]
        yield playwright.chromium.launch(
            executable_path=chromium, args=arguments, ignore_default_args=["--hide-scrollbars"]
        )


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails on a script error, a policy breach or a request elsewhere."""
    faults, contexts = [], []

    def visit(site, path="/", **options):
        contexts.append(browser.new_context(base_url=site.origin, **options))
        page = contexts[-1].new_page()
        own = f"{site.origin}/", f"blob:{site.origin}/"
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(site.entrance(path))
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="session")
def axe_source():
    path = Path(sys.prefix, "node_modules", "axe-core", "axe.min.js")
    if not path.exists():
        pytest.skip(f"install axe-core with: npm install --prefix {sys.prefix} axe-core")
    return path.read_text(encoding="utf-8")
