"""An hour of arrivals and edits under `pictopic serve`, without its waits.

Usage: python benchmarks/arrivals.py serve|commands PHOTOS [ROUNDS] [SECONDS]
       python benchmarks/arrivals.py keywords COUNT

It runs on a copy of one of scale.py's indexes. A server is told of new files, where it would find
them at its next scan. After the rounds, a bulk edit starts a full learning, and further rounds run
beside it for SECONDS at most. Memory is read as Linux counts it.
"""

import shutil
import statistics
import sys
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from indexing import PICTOPIC, run
from photo_sets import DATA, photo_vectors
from scale import KEYWORDS, index_of
from web import Client, copy_of, milliseconds, server_process

from pictopic import Collection
from pictopic.vocabularies import everyday_vocabulary

FILES = iter(sorted((DATA / "corel5k" / "images").iterdir()))
CARD = 200
NOTHING = 0, 0, 0
KINDS_OF_THINGS = "old", "new", "red", "small", "large", "wet", "dark", "wild", "rare", "local"
SCREENS = [
    ("/status", {}),
    ("/search", {"q": "kw10 beside the sea after:1999", "limit": 100}),
    ("/search", {"all": True, "stack": True, "facets": True, "limit": 0}),
    ("/search/completions", {"q": "kw1", "limit": 8}),
    ("/search/groups", {"q": "kw30"}),
    ("/photos/7/suggestions", {"top": 6}),
    ("/keywords", {"q": "kw2", "limit": 8}),
    ("/keywords/tree", {"stack": True, "limit": 10_000}),
    ("/audit/keywords", {"problem": "missing", "relearn": False}),
    ("/audit", {"problem": "missing", "keyword": "kw3", "relearn": False, "limit": 30}),
    ("/audit", {"limit": 30}),
    ("/audit/shoots", {"relearn": False, "limit": 40}),
    ("/suggestions", {"keyword": "kw3", "limit": 30}),
    ("/suggestions", {"keyword": "lighthouse", "limit": 30}),
    ("/proposals", {"keyword": "kw100", "limit": 30}),
    ("/synonyms", {"relearn": False}),
    ("/scenes", {}),
    ("/duplicates", {"limit": 31}),
]


class Memory(threading.Thread):
    """Peaks in MB: resident with the children, that less mapped files, and resident alone."""

    def __init__(self, pid):
        super().__init__(daemon=True)
        self._process, self._peaks, self._last = psutil.Process(pid), NOTHING, NOTHING
        self.start()

    def run(self):
        for turn in count():
            with suppress(psutil.Error):
                if not turn % 20:
                    family = [self._process, *self._process.children(recursive=True)]
                each = [process.memory_info() for process in family]
                resident, mapped = sum(m.rss for m in each) >> 20, sum(m.shared for m in each) >> 20
                self._last = resident, resident - mapped, each[0].rss >> 20
                self._peaks = tuple(map(max, self._peaks, self._last))
            time.sleep(0.025)

    def since_last_asked(self):
        peaks, self._peaks = tuple(map(max, self._peaks, self._last)), NOTHING
        return peaks


class Trial:
    def __init__(self, client, memory, folder, size):
        self.client, self.memory, self.folder, self.size = client, memory, folder, size
        self.steps, self._highest = defaultdict(list), NOTHING
        self._photos = iter(range(size // 2, size))

    @contextmanager
    def step(self, name):
        start = time.perf_counter()
        yield
        seconds, peaks = time.perf_counter() - start, self.memory.since_last_asked()
        self.steps[name].append((seconds, *peaks))
        self._highest = tuple(map(max, self._highest, peaks))

    def status(self):
        status = self.client.json("/status")
        assert not status["error"], status["error"]
        return status

    def wait_until(self, condition, pause=0.05):
        while not condition():
            time.sleep(pause)

    def found(self, query):
        return self.client.json("/search", q=query, all=True, limit=1)["total"]

    def arrive(self, name, files):
        """Until they are embedded and a search finds them; and until they are judged too."""
        (folder := self.folder / f"card{len(list(self.folder.iterdir()))}x").mkdir()
        for file in islice(FILES, files):
            shutil.copy(file, folder)
        before = self.status()

        def are_embedded():
            status = self.status()
            return status["photos"] - status["awaiting_embedding"] == before["photos"] + files

        with self.step(f"{name}, until judged"):
            with self.step(name):
                self.client.ask("/sources", {"kind": "folder", "path": str(self.folder)})
                self.wait_until(are_embedded, min(0.05 * files, 0.5))
                assert self.found(f"a view folder:{folder.name}") == files
            self.wait_until(lambda: self.status()["changes"] > before["changes"], 0.1)

    def edit(self, name, path, body, keyword):
        """Until a search shows it."""
        before = self.found(f"keyword:{keyword}")
        with self.step(name):
            self.client.ask(path, body)
            assert self.found(f"keyword:{keyword}") != before

    def decide(self, name, photos, keyword):
        ids = islice(self._photos, photos)
        decisions = [{"photo": photo, "keyword": keyword, "applies": True} for photo in ids]
        self.edit(name, "/decisions", {"decisions": decisions}, keyword)

    def screens(self):
        for path, parameters in SCREENS:
            with self.step(f"{path} {parameters.get('keyword') or parameters.get('q', '')}"):
                self.client.ask(path, **parameters)

    def round(self, number):
        for _ in range(3):
            self.arrive("a file", 1)
            self.decide("a decision", 1, "kw1000")
        self.decide("30 decisions", 30, "kw1002")
        self.edit("undoing them", "/undo", {}, "kw1002")
        merging = {"keywords": [f"kw{KEYWORDS[self.size] - 1 - number}"], "into": "kw1005"}
        self.edit("merging a rare keyword", "/keywords/merge", merging, "kw1005")
        self.screens()

    def heavy_work(self, number):
        self.arrive(f"{CARD} files", CARD)
        with self.step("forgetting 1,000 photos"):
            self.client.ask("/sources/forget", {"path": f"/archive/{number + 1}/{number + 1}"})
            assert not self.found(f"folder:/archive/{number + 1}/{number + 1}/")

    def report_peaks(self, title):
        (resident, unmapped, alone), self._highest = self._highest, NOTHING
        print(f"{title}: {resident:,} MB, {unmapped:,} unmapped, {alone:,} alone", flush=True)

    def report(self):
        for name, rows in self.steps.items():
            seconds, resident, unmapped, _ = zip(*rows, strict=True)
            print(
                f"  {name}: {statistics.median(seconds):.2f} s, the longest {max(seconds):.2f};"
                f" {max(resident):,} MB, {max(unmapped):,}",
                flush=True,
            )
        self.steps.clear()


def serve(size, rounds=3, seconds=120):
    with copy_of(index_of(size)) as index, server_process(index) as (server, port):
        (folder := Path(index, "arrivals")).mkdir()
        trial = Trial(Client(port), Memory(server.pid), folder, size)
        trial.arrive("the first file", 1)
        trial.screens()
        trial.report_peaks("starting")
        trial.report()
        for number in range(rounds):
            trial.round(number)
            trial.heavy_work(number)
            trial.report_peaks(f"round {number + 1}")
        trial.report()

        end = time.monotonic() + seconds
        trial.decide("5,000 decisions", 5000, "kw1008")
        merging = {"keywords": ["kw21"], "into": "kw24"}
        trial.edit("merging a common keyword", "/keywords/merge", merging, "kw24")
        trial.wait_until(lambda: trial.status()["activity"])
        while (activity := trial.status()["activity"]) and time.monotonic() < end:
            trial.round(rounds := rounds + 1)
            with trial.step("a pause"):
                time.sleep(20)
            trial.report_peaks(f"beside {activity}")
        trial.report()


def commands(size, rounds=5):
    """Whole processes, each followed by the search that shows it."""
    times = defaultdict(list)
    with copy_of(index_of(size)) as index:
        (folder := Path(index, "arrivals")).mkdir()
        for number in range(rounds + 1):
            shutil.copy(next(FILES), folder)
            for name, *arguments in [
                ("a file", "index", folder),
                ("a decision", "keyword", "add", "kw1000", f"/archive/0/0/IMG_{number:07d}.jpg"),
                ("a search", "search", "kw1000"),
            ]:
                times[name].append(run(*PICTOPIC, *arguments, "--index", index))
    for name, (_, *rows) in times.items():
        seconds, megabytes = map(statistics.median, zip(*rows, strict=True))
        print(f"{name}: {seconds:.2f} s, {megabytes:,.0f} MB")


def keywords(number, sample=600):
    """Reading new keywords, against both wordings of each, which is timed on a sample."""
    names = [entry.path[-1] for entry in everyday_vocabulary()]
    names = [f"{kind} {name}" for kind in KINDS_OF_THINGS for name in names][:number]
    with TemporaryDirectory() as index, Collection.open(index) as photos:
        photos.add_vectors(["/a.jpg"], photo_vectors("corel5k")[1][:1], [names])
        words, terms = photos._words, photos._store.keywords.ids_in_use()
        words.of_texts(names[:16])
        both = milliseconds(lambda: words.of_texts(names[-sample:])) * len(terms) / sample
        ours = milliseconds(lambda: words.of_terms(terms))
    print(f"{len(terms):,} keywords: {ours / 1000:.0f} s, against {both / 1000:.0f} s")


if __name__ == "__main__":
    globals()[sys.argv[1]](*map(int, sys.argv[2:]))
