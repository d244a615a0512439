import shutil
import threading

import pytest
from colour_world import COLOURS, ColourEncoder, write_photo

from pictopic import Collection, parallel
from pictopic.collection.ingest import indexing
from pictopic.collection.ingest.embedding import in_tasks
from pictopic.collection.state import model as index_model
from pictopic.errors import ModelError
from pictopic.store.photos import Entry


class WaitingEncoder(ColourEncoder):
    def __init__(self, cache_dir):
        super().__init__(cache_dir)
        self.called, self.may_answer = threading.Event(), threading.Event()

    def encode_images(self, images):
        self.called.set()
        assert self.may_answer.wait(60)
        return super().encode_images(images)


@pytest.fixture
def encoder(encoder, monkeypatch):
    monkeypatch.setattr(parallel, "BATCH_SECONDS", 0)
    return WaitingEncoder(encoder.cache_dir)


def test_the_model_starts_during_the_scan_and_sees_each_picture_once(tmp_path, folder, encoder):
    for number in range(10):
        shutil.copy(write_photo(folder / f"{number}.jpg"), folder / f"{number % 5} {number}.jpg")

    def progress(stage, done, total):
        if (stage, done) == ("Reading", 12):
            assert encoder.called.wait(60)
            encoder.may_answer.set()

    with Collection.open(tmp_path / "index", model=encoder, progress=progress) as photos:
        report = photos.index(folder)
    assert (report.added, report.embedded, encoder.images_seen) == (20, 10, 10)
    assert report.status.awaiting_embedding == 0


def test_a_model_that_fails_lets_the_scan_end(tmp_path, folder, encoder):
    def fail(images):
        encoder.called.set()
        raise ModelError("no driver")

    def progress(stage, done, total):
        assert done < 3 or encoder.called.wait(60)

    encoder.encode_images = fail
    for number in range(20):
        write_photo(folder / f"{number}.jpg")
    with Collection.open(tmp_path / "index", model=encoder, progress=progress) as photos:
        with pytest.raises(ModelError, match="no driver"):
            photos.index(folder)
        assert photos.status().awaiting_embedding == 20


def test_photos_are_found_by_their_words_while_the_model_is_downloaded(
    tmp_path, folder, encoder, monkeypatch
):
    found = []

    def download(name, device):
        with Collection.open(tmp_path / "index") as reader:
            found.append(len(reader.search("harbour")))
        return encoder

    monkeypatch.setenv("PICTOPIC_CACHE", str(tmp_path / "empty cache"))
    monkeypatch.setattr(index_model, "load_encoder", download)
    encoder.may_answer.set()
    for number in range(5):
        write_photo(folder / f"{number}.jpg", keywords=["harbour"])
    with Collection.open(tmp_path / "index") as photos:
        assert photos.index(folder).embedded == 5
    assert found == [5]


def test_suggestions_come_before_the_first_run_ends(tmp_path, folder, encoder, monkeypatch):
    monkeypatch.setattr(indexing, "FIRST_LEARNING_PHOTOS", 30)
    for number, colour in enumerate([*COLOURS] * 15):
        write_photo(folder / f"{number}.jpg", colour, keywords=[f"{colour}ish"] * (number % 5 > 0))
    early = []

    def progress(stage, done, total):
        if stage == "Embedding":
            encoder.may_answer.set()
        if stage == "Embedding" and done == 40:
            with Collection.open(tmp_path / "index", model=encoder) as reader:
                early.append(reader.status().vocabulary.learned)

    with Collection.open(tmp_path / "index", model=encoder, progress=progress) as photos:
        photos.index(folder)
    assert early == [4]


def test_tasks_fill_a_batch_until_near_the_end():
    photos = [Entry(number, f"/{number}.jpg", 0, 0, b"", False, None) for number in range(1000)]
    tasks = list(in_tasks(photos, threads=4, batch_size=64))
    assert [photo for task in tasks for photo in task] == photos
    assert {len(task) for task in tasks[:12]} == {64}
    assert len(tasks[-2]) == 8
