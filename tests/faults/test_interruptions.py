"""kill -9 at 100 random points, and a disk that fills at 30 more.

PICTOPIC_TEST_FAULTS=10 tries ten times as many.
"""

import os
import random
import shutil
import signal

import numpy as np
import pytest
from colour_world import write_photo, xmp
from PIL import Image

from pictopic import PictopicError
from pictopic.encoders import load_encoder

interruption = pytest.importorskip("faults.interruption", reason="needs fork")

FAULTS = {
    "kill": (interruption.kill, 1, {-signal.SIGKILL}),
    "full disk": (interruption.fill_disk, 0.3, {interruption.REFUSED, 0}),
}


@pytest.fixture(params=FAULTS)
def strike(request, archive):
    """Runs a job whole and then with faults, from the same start. Yields after each run."""
    fault, share, statuses = FAULTS[request.param]
    share *= float(os.environ.get("PICTOPIC_TEST_FAULTS", 1))

    def runs(job, points):
        archive.save()
        list(job())  # here, so that no fork has to import or cache anything
        archive.restore()
        whole = interruption.run(job)
        assert whole.status == 0
        yield whole
        steps = range(1, whole.steps + 1)
        stopped = 0
        for step in random.Random(0).sample(steps, min(round(points * share), len(steps))):
            archive.restore()
            run = interruption.run(job, fault, step)
            print(f"the fault struck after step {step} of {whole.steps}")
            assert run.status in statuses
            stopped += run.status != 0
            yield run
        assert stopped

    return runs


def finishes_as_if_undisturbed(archive, runs, rerun):
    next(runs)
    expected = archive.state()
    for _ in runs:
        with archive.open() as photos:
            photos.search("red")
        rerun()
        assert archive.state() == expected
        with archive.open() as photos:
            assert photos.check() == []


def test_a_first_indexing(archive, strike):
    def job():
        yield archive.scan()

    finishes_as_if_undisturbed(archive, strike(job, 20), archive.scan)


def test_a_rescan_after_moves_and_edits(decided, strike):
    def job():
        yield decided.scan()

    photo, spare = decided.photo, decided.folder / "spare"
    photo(0).rename(spare), photo(1).rename(photo(0)), spare.rename(photo(1))
    photo(3).rename(decided.folder / "moved.jpg")
    shutil.copy(photo(5), decided.folder / "copy.jpg")
    photo(9).unlink()
    write_photo(photo(7), "blue")
    write_photo(decided.folder / "new.jpg", "green")
    photo(11).with_suffix(".xmp").write_text(xmp(["from a sidecar"]))
    finishes_as_if_undisturbed(decided, strike(job, 20), decided.scan)


def test_learning(archive, strike):
    def learn():
        with archive.open() as photos:
            photos.learn()

    def job():
        yield learn()

    archive.scan()
    archive.decide()
    finishes_as_if_undisturbed(archive, strike(job, 10), learn)


def test_deciding(decided, strike):
    steps = [
        lambda photos: photos.add_keyword("harbour", decided.folder / "autumn"),
        lambda photos: photos.remove_keyword("garden", decided.photo(1)),
        lambda photos: photos.add_keyword("mistake", decided.folder),
        lambda photos: photos.undo(),
        lambda photos: photos.merge_keywords("harbour", into="Places|port"),
    ]

    def job(start=0):
        with decided.open() as photos:
            for step in steps[start:]:
                yield step(photos)

    runs = strike(job, 20)
    next(runs)
    decided.restore()
    states = [decided.keywords(), *(decided.keywords() for _ in job())]
    for run in runs:
        # The action under way is stored whole or not at all.
        possible = states[run.acknowledged : run.acknowledged + 2]
        assert decided.recovered() in possible
        list(job(run.acknowledged + possible.index(decided.keywords())))
        assert decided.keywords() == states[-1]


def test_writing_sidecars(decided, strike):
    def write():
        with decided.open() as photos:
            if failed := photos.write_sidecars(apply=True).failed:
                raise PictopicError(failed)

    def job():
        yield write()

    for number in 1, 3, 5:
        decided.photo(number).with_suffix(".xmp").write_text(xmp(["older"], caption="Kept"))
    decided.scan()
    before, keywords = decided.files(), decided.keywords()
    runs = strike(job, 20)
    next(runs)
    after = decided.files()
    for _ in runs:
        now = decided.files()
        assert all(now.get(path) in (before.get(path), after[path]) for path in after)
        write()
        assert (decided.files(), decided.keywords()) == (after, keywords)


@pytest.mark.skipif(not shutil.which("exiftool"), reason="ExifTool is absent")
def test_writing_inside_photos(archive, strike):
    def job():
        with archive.open() as photos:
            if failed := photos.write_sidecars(apply=True, embed=True).failed:
                raise PictopicError(failed)
        yield

    archive.photo(1).with_suffix(".xmp").write_text(xmp(["older"], caption="Kept"))
    archive.scan()
    with archive.open() as photos:
        photos.add_keyword("Places|quay", [archive.photo(0), archive.photo(1)])
    before, keywords = archive.files(), archive.keywords()
    runs = strike(job, 6)
    next(runs)
    after = archive.files()
    for _ in runs:
        now = archive.files()
        assert all(now.get(path) in (before.get(path), after[path]) for path in after)
        archive.scan()
        list(job())
        assert (archive.files(), archive.keywords()) == (after, keywords)


def test_converting_a_model(archive, strike, tiny_model, monkeypatch):
    def vectors():
        encoder = load_encoder(str(tiny_model))
        return encoder.encode_texts(["dog"]), encoder.encode_images([Image.new("RGB", (9, 9))])

    def job():
        yield vectors()

    monkeypatch.setenv("PICTOPIC_CACHE", str(archive.home.with_name("another cache")))
    expected = vectors()
    monkeypatch.setenv("PICTOPIC_CACHE", str(archive.home / "cache"))
    for _ in strike(job, 10):
        np.testing.assert_array_equal(vectors(), expected)
