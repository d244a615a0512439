"""What a decision costs in CPU seconds, as the history and the decided photos grow tenfold.

Usage: python benchmarks/decisions.py
"""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from pictopic.collection.decisions.deciding import DecisionMaker, Ruling
from pictopic.store import Store
from pictopic.store.keywords import FROM_FILE

PHOTOS_A_KEYWORD = 50


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(home: Path, photos: int, merges: int) -> dict[str, float]:
    store, folder = Store(home / "index"), home / "photos"
    maker = DecisionMaker(store)
    with store.transaction():
        ids = [store.photos.add(str(folder / f"{number}.jpg")) for number in range(photos)]
        typed = {
            photo: [("Things", f"old {number // PHOTOS_A_KEYWORD}"), ("common",)]
            for number, photo in enumerate(ids)
        }
        store.keywords.set(FROM_FILE, typed)
    seconds = {"add to all": cpu_seconds(lambda: maker.rule([Ruling(folder, "seen", True)], ""))}
    for number in range(merges - 1):
        maker.merge([f"old {number}"], f"new {number}")
    one = Ruling(folder / "0.jpg", "tiger", True)
    seconds |= {
        "last merge": cpu_seconds(lambda: maker.merge([f"old {merges - 1}"], "last")),
        "undo it": cpu_seconds(maker.undo),
        "redo it": cpu_seconds(maker.redo),
        "add to one": cpu_seconds(lambda: maker.rule([one], "")),
        "read verdicts": cpu_seconds(
            lambda: store.decisions.verdicts(store.keywords.term_id(("tiger",)))
        ),
        "replay all": cpu_seconds(store.transaction()(store.keywords.apply_all_decisions)),
    }
    store.close()
    return seconds


def main() -> None:
    for photos, merges in (2000, 30), (20_000, 300):
        with TemporaryDirectory() as home:
            seconds = measure(Path(home).resolve(), photos, merges)
        figures = ", ".join(f"{work} {each:.4f}" for work, each in seconds.items())
        print(f"{photos:,} decided photos, {merges} merges: {figures}")


if __name__ == "__main__":
    main()
