"""`pictopic serve`, as its clients meet it. Each server is its own process, on loopback.

Usage: python benchmarks/web.py ratio|routes [INDEX]
       python benchmarks/web.py clients|grid|review|teach

INDEX is for example one that scale.py has built and learned; it is copied before it is edited.
The default is Corel5K with noisy.csv.
"""

import http.client
import json
import os
import random
import re
import secrets
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import chain, product
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import numpy as np
from indexing import PICTOPIC
from photo_sets import (
    CACHE,
    DATA,
    RememberingEncoder,
    collection,
    keywords,
    photo_vectors,
    photos_by_keyword,
)

from pictopic.collection import Collection, Ruling

COREL = DATA / "corel5k"
TOKEN = os.environ["PICTOPIC_TOKEN"] = secrets.token_hex()
HEADERS = {"authorization": f"Bearer {TOKEN}"}
SUBJECTS = "tiger", "boat", "child", "horse", "church", "bird", "train", "flower"
PLACES = "a river", "old walls", "snow", "the sea", "a forest"
SENTENCES = [f"a {subject} near {place}" for subject, place in product(SUBJECTS, PLACES)]
CLIENTS, CLIENT_SECONDS = 16, 60
GRID_RESULTS = 10_000
BATCH_SHOWN = """() => document.querySelector(".ballot:not(.seen) .face:focus")
  && !document.querySelector(".vote img:not(.loaded)")"""
FRAME_TIMES = """async () => {
  const times = [];
  for (let last = await new Promise(requestAnimationFrame); times.length < 300; ) {
    scrollBy(0, -50);
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}"""


class Client:
    def __init__(self, port):
        self._connection = http.client.HTTPConnection("127.0.0.1", port)

    def ask(self, path, body=None, **parameters):
        url = f"/api{path}?{urlencode(parameters, doseq=True)}"
        if body is None:
            self._connection.request("GET", url, headers=HEADERS)
        else:
            headers = HEADERS | {"content-type": "application/json"}
            self._connection.request("POST", url, json.dumps(body).encode(), headers)
        answer = self._connection.getresponse()
        content = answer.read()
        if answer.status != 200:
            raise RuntimeError(f"{url}: {answer.status} {content}")
        return content

    def json(self, *arguments, **parameters):
        return json.loads(self.ask(*arguments, **parameters))


@contextmanager
def server_process(index, *arguments):
    """Yields it, and its port."""
    command = [*PICTOPIC, "serve", *arguments, "--index", index, "--port", 0, "--no-browser"]
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server, int(re.search(r":(\d+)/", server.stderr.readline())[1])
        finally:
            server.send_signal(signal.SIGINT)
            print(server.stderr.read(), end="")


@contextmanager
def serving(index, *arguments):
    with server_process(index, *arguments) as (_, port):
        yield port


@contextmanager
def serving_at_rest(index):
    with serving(index, "--no-watch") as port:
        client = Client(port)
        client.ask("/search", q="a first search")
        while (status := client.json("/status"))["folders"] and not status["changes"]:
            time.sleep(0.2)
        yield port


def corel_index(copies=1):
    """Indexed from files, with the cached vectors. Kept between runs."""
    home = CACHE / f"web-{copies}"
    if not home.exists():
        files, vectors = photo_vectors("corel5k")
        with Collection.open(home / "index", model=RememberingEncoder()) as photos:
            for copy in range(copies):
                folder = home / str(copy)
                shutil.copytree(COREL / "images", folder, copy_function=shutil.copyfile)
                photos.add_vectors([folder / file for file in files], vectors)
                photos.index(folder, tags=COREL / "noisy.csv")
    return home / "index"


@contextmanager
def copy_of(index):
    with TemporaryDirectory() as folder:
        yield shutil.copytree(index, folder, dirs_exist_ok=True)


def milliseconds(job):
    start = time.perf_counter()
    job()
    return 1000 * (time.perf_counter() - start)


def ratio(index=None):
    """Each query through HTTP, until its answer has been read, and through Python, in turns."""
    index = index or corel_index()
    with serving_at_rest(index) as port, Collection.open(index) as photos:
        client = Client(port)
        photos.search("a first search")
        names = [keyword[-1] for keyword in photos.keywords()][:200:5]
        kinds = {"new sentence": SENTENCES, "repeated sentence": SENTENCES, "keyword": names}
        for kind, queries in kinds.items():
            times = [
                (
                    milliseconds(partial(client.ask, "/search", q=query, limit=100)),
                    milliseconds(partial(photos.search, query, limit=100)),
                )
                for query in queries
            ]
            over_http, direct = np.median(times, axis=0)
            print(f"{kind}: {over_http:.2f} ms against {direct:.2f}, {over_http / direct:.2f}x")


def routes(index=None):
    """The first call of each route, and the median of three more, as the screens make them."""
    with copy_of(index or corel_index()) as copy, serving_at_rest(copy) as port:
        client = Client(port)

        def report(path, body=None, /, **parameters):
            ask = partial(client.ask, path, body, **parameters)
            first, *later = (milliseconds(ask) for _ in range(4))
            shown = urlencode(parameters, doseq=True)[:40]
            print(f"{path} {shown}: {first:,.0f} ms, then {np.median(later):,.0f}", flush=True)

        report("/status")
        report("/keywords", q="k", limit=8)
        keyword = client.json("/keywords")["results"][3]["levels"][-1]
        report("/search", q=SENTENCES[0], limit=200)
        report("/search", q=keyword, limit=200)
        report("/search", all=True, limit=200, offset=4000)
        report("/search", like=7, all=True, limit=10)
        report("/search", q=keyword, stack=True, sort="newest", limit=200)
        report("/search", all=True, stack=True, facets=True, limit=0)
        report("/search", q="-people", all=True, stack=True, limit=0)
        report("/search/completions", q=f'-"{keyword[:2]}', limit=8)
        report("/search/groups", q=keyword)
        report("/duplicates", limit=31)
        report("/photos/7/stack")
        report("/status/problems", kind="failed")
        report("/photos", id=range(1, 201))
        report("/photos/7/suggestions", top=6)
        report("/export", id=range(1, 1001))
        report("/scenes")
        report("/scenes/photos", label=client.json("/scenes")["results"][0]["label"])
        report("/audit/keywords", problem="missing", relearn=False)
        report("/audit", problem="missing", keyword=keyword, relearn=False, limit=30)
        report("/audit/shoots", relearn=False, limit=40)
        report("/keywords/tree", limit=10_000)
        report("/keywords/tree", stack=True, limit=10_000)
        report("/keywords/current", keyword=keyword)
        report("/lightboxes/add", {"name": "large", "ids": list(range(1, 1001))})
        report("/lightboxes/order", {"name": "large", "ids": list(range(1000, 0, -1))})
        report("/lightboxes")
        report("/suggestions", keyword=keyword, limit=30)
        report("/synonyms", relearn=False)
        report("/match", {"text": ".\n\n".join(map(str.title, SENTENCES[::4]))})
        report("/sidecars")
        decisions = [{"photo": id, "keyword": keyword, "applies": True} for id in range(1, 31)]
        report("/decisions", {"decisions": decisions})
        report("/audit/keywords", problem="missing", relearn=False)
        report("/status")
        report("/keywords/tree", stack=True, limit=10_000)
        report("/scenes")
        report("/history")
        report("/sidecars/first")
        report("/sidecars")
        report("/undo", {})
        client.ask("/decisions", {"decisions": [d | {"keyword": "new"} for d in decisions]})
        report("/proposals", keyword="new", limit=30)


def search_and_edit(port, number):
    """The times of its searches and edits, its errors, and the keywords that it was told stuck."""
    client, rng = Client(port), random.Random(number)
    searches, edits, errors, added = [], [], [], []
    ids = [photo["id"] for photo in client.json("/photos")["results"]]
    end = time.monotonic() + CLIENT_SECONDS
    while time.monotonic() < end:
        photo, keyword = rng.choice(ids), f"client {number} turn {len(searches)}"
        edit = {"decisions": [{"photo": photo, "keyword": keyword, "applies": True}]}
        try:
            searches.append(milliseconds(partial(client.ask, "/search", q=rng.choice(SENTENCES))))
            edits.append(milliseconds(partial(client.ask, "/decisions", edit)))
            added.append((photo, keyword))
        except (RuntimeError, OSError) as error:
            errors.append(error)
    return searches, edits, errors, added


def clients():
    """Clients that never pause, while Corel5K is indexed from nothing."""
    with TemporaryDirectory() as index:
        started = time.monotonic()
        with serving(index, COREL / "images", "--tags", COREL / "noisy.csv") as port:
            client = Client(port)
            while not client.json("/search", all=True, limit=1)["results"]:
                time.sleep(0.05)
            print(f"first photos listed after {time.monotonic() - started:.1f} s")
            while not client.json("/search", q="water", limit=1)["results"]:
                time.sleep(0.05)
            print(f"first results for a word after {time.monotonic() - started:.1f} s")
            with ThreadPoolExecutor(CLIENTS) as pool:
                outcomes = list(pool.map(partial(search_and_edit, port), range(CLIENTS)))
            status = client.json("/status")
        with Collection.open(index) as photos:
            stored = {(photo.id, name) for photo in photos.photos() for name in photo.keywords}
    searches, edits, errors, added = ([*chain(*lists)] for lists in zip(*outcomes, strict=True))
    print(f"at the end: {status['activity']}, error {status['error']}")
    for name, times in ("searches", searches), ("edits", edits):
        median, slow = np.percentile(times, [50, 99])
        print(f"{len(times):,} {name}: median {median:.0f} ms, 99th percentile {slow:.0f} ms")
    print(f"{len(errors)} errors {errors[:3]}, {len(set(added) - stored)} edits lost")


@contextmanager
def browsing(index, path):
    from playwright.sync_api import sync_playwright

    with serving_at_rest(index) as port, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(f"http://127.0.0.1:{port}{path}{'&' if '?' in path else '?'}token={TOKEN}")
        yield page


def review():
    """What 500 missing keywords cost: the waits for pictures, and the flips to match the truth."""
    truth, waits, right = keywords("corel5k", "train", "test"), [], []
    with copy_of(corel_index()) as index, browsing(index, "/review") as page:
        pictures = page.locator(".vote img")
        page.wait_for_function(BATCH_SHOWN)
        while len(right) < 500:
            keyword = page.locator(".ballot em").inner_text()
            for place, file in enumerate(pictures.evaluate_all("all => all.map(i => i.alt)")):
                right.append(keyword in truth[file])
                if not right[-1]:
                    pictures.nth(place).click()
            page.evaluate("document.querySelector('.ballot').classList.add('seen')")
            page.keyboard.press("Enter")
            waits.append(milliseconds(partial(page.wait_for_function, BATCH_SHOWN)))
    print(
        f"{len(right)} photos in {len(waits)} batches, {right.count(False)} flips;"
        f" {sum(waits) / 1000:.1f} s of waiting, {max(waits):.0f} ms at most"
    )


def grid():
    """Frame times while scrolling at 3,000 pixels a second, early in the results and late."""
    with browsing(corel_index(copies=3), "/?q=water&all=1") as page:
        for results in 600, GRID_RESULTS:
            page.wait_for_function(
                """(results) => {
                  scrollTo(0, document.body.scrollHeight);
                  return document.querySelector(".tile")?.ariaSetSize >= results;
                }""",
                arg=results,
                timeout=120_000,
            )
            times = np.array(page.evaluate(FRAME_TIMES))
            median, slow = np.percentile(times, [50, 99])
            print(
                f"after {results:,} results: median frame {median:.1f} ms, 99th percentile"
                f" {slow:.1f} ms, {(times > 25).mean():.1%} of frames late,"
                f" {page.locator('.tile').count()} tiles in the page"
            )


def by_proposing(photos, name):
    return [(each.path, each.likely) for each in photos.propose(name, 30)]


def by_learning(photos, name):
    offers = photos.suggest(keyword=name, top=1)
    odds = {offer.path: each.probability for offer in offers for each in offer.suggestions}
    return [(path, odds[path] >= 0.5) for path in sorted(odds, key=odds.get, reverse=True)[:30]]


def teach():
    """Five true examples of each keyword outside the development part, then three rounds."""
    truth = list(photos_by_keyword(keywords("corel5k", "train", "test")).items())
    truth = {name: files for name, files in truth[len(truth) // 3 :] if len(files) >= 25}
    noisy = keywords("corel5k", "noisy")
    untaught = {file: [name for name in noisy[file] if name not in truth] for file in noisy}
    for private, propose in product([False, True], [by_proposing, by_learning]):
        rng, judged = random.Random(0), []
        taught = {f"zq{n}x" if private else name: truth[name] for n, name in enumerate(truth)}
        with collection("corel5k", untaught) as photos:
            for name, files in taught.items():
                photos.add_keyword(name, [f"/{file}" for file in rng.sample(sorted(files), 5)])
            for _ in range(3):
                shown = [(name, *each) for name in taught for each in propose(photos, name)]
                rulings = [Ruling(path, name, path[1:] in taught[name]) for name, path, _ in shown]
                photos.decide(rulings)
                judged += [(path[1:] in taught[name], likely) for name, path, likely in shown]
        right, likely = np.array(judged).T
        all_right = right.reshape(-1, 30).all(axis=1).repeat(30)
        print(
            f"{len(taught)} {'private' if private else 'plain'} keywords {propose.__name__}:"
            f" {right.sum() / len(taught):.1f} of 90 right; {likely.mean():.0%} ticked, of which"
            f" {right[likely].mean():.0%} right, against {right[~likely].mean():.0%} of the rest;"
            f" {likely[all_right].mean():.0%} in the {all_right.sum() // 30} faultless rounds"
        )


if __name__ == "__main__":
    globals()[sys.argv[1]](*map(Path, sys.argv[2:]))
