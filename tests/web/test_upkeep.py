"""Indexing, watching and learning in the background, and the command that starts it all."""

import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from catalogue_files import Lightroom
from colour_world import ColourEncoder, write_photo
from tiny_model import write_tiny_model

from pictopic import Collection
from pictopic.collection.state import learning, updating
from pictopic.errors import ModelError, PictopicError
from pictopic.relevance.model import RelevanceModel
from pictopic.web import scenes, upkeep
from pictopic.web.server import listen


class GatedEncoder(ColourEncoder):
    """Embeds one photo for each release of its gate."""

    def __init__(self, cache_dir):
        super().__init__(cache_dir)
        self.gate = threading.Semaphore(0)

    def encode_images(self, images):
        for _ in images:
            assert self.gate.acquire(timeout=60)
        return super().encode_images(images)


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(upkeep, "_LEAST_SECONDS_BETWEEN_SCANS", 0.05)
    monkeypatch.setattr(upkeep, "_REST_FOR_EACH_SCAN_SECOND", 0)


def test_sixteen_clients_search_and_edit_during_indexing(serve, colour_encoder):
    encoder = GatedEncoder(colour_encoder.cache_dir)
    site = serve(encoder=encoder, wait=False)
    site.wait_until(lambda status: status["awaiting_embedding"] == 80 and status["activity"])

    def work(client):
        for turn in range(4):
            encoder.gate.release()
            assert site.get("/search", q="green")["results"]
            site.decide(f"red-{turn}.jpg", f"client {client}")
            site.get("/audit", relearn=client == 0)

    try:
        with ThreadPoolExecutor(16) as pool:
            list(pool.map(work, range(16)))
        assert site.get("/status")["awaiting_embedding"]
    finally:
        encoder.gate.release(80)
    status = site.wait_until(lambda status: status["changes"] and not status["activity"])
    assert (status["awaiting_embedding"], status["error"]) == (0, None)
    for turn in range(4):
        assert set(site.keywords_of(f"red-{turn}.jpg")) == {
            "red",
            *map("client {}".format, range(16)),
        }


def test_a_folder_added_during_indexing_is_read_at_once(serve, colour_encoder, folder):
    encoder = GatedEncoder(colour_encoder.cache_dir)
    site = serve(encoder=encoder, wait=False)
    try:
        site.wait_until(lambda status: (status["activity"] or {}).get("stage") == "Embedding")
        write_photo(folder / "late.jpg")
        site.post("/sources", kind="folder", path=str(folder))

        def has_read_it(status):
            encoder.gate.release()
            time.sleep(0.05)
            return status["photos"] == 81

        assert site.wait_until(has_read_it)["awaiting_embedding"] > 1
    finally:
        encoder.gate.release(200)
    site.wait_until(lambda status: status["changes"] and not status["awaiting_embedding"])


def test_requests_that_wait_hold_up_no_search(own_site, monkeypatch):
    waiting, gate = [], threading.Event()

    def scenes():
        waiting.append(True)
        gate.wait()
        return []

    monkeypatch.setattr(own_site.photos, "scenes", scenes)
    with ThreadPoolExecutor(50) as pool:
        answers = [pool.submit(own_site.get, "/scenes", fresh=True) for _ in range(50)]
        try:
            own_site.wait_until(lambda _: len(waiting) >= 8)
            for _ in range(20):
                assert own_site.get("/search", q="green")["results"]
        finally:
            gate.set()
    assert all(answer.result()["total"] == 0 for answer in answers)


def test_a_photos_suggestions_start_no_learning(serve, folder, colour_encoder):
    site = serve(folder)
    vectors = colour_encoder.encode_texts([f"red {number}" for number in range(20)])
    site.photos.add_vectors([f"/{number}.jpg" for number in range(20)], vectors, [["red"]] * 20)
    assert site.get("/photos/1/suggestions", top=1)["total"] == 1
    assert site.get("/status")["vocabulary"]["too_rare"] == 1


@pytest.mark.usefixtures("eager")
def test_new_changed_and_removed_files_are_noticed(serve):
    site = serve(watch=True)
    write_photo(site.folder / "new" / "one.jpg", "green", keywords=["fresh"])
    write_photo(site.folder / "red-1.jpg", "red", keywords=["fresh"])
    (site.folder / "blue-1.jpg").unlink()
    (site.folder / "blue-2.jpg").unlink()
    site.wait_until(lambda status: (status["photos"], status["awaiting_embedding"]) == (79, 0))
    site.wait_until(lambda _: len(site.get("/search", q="keyword:fresh")["results"]) == 2)


@pytest.mark.usefixtures("eager")
def test_a_forgotten_subfolder_stays_out_and_keeps_its_decisions(serve):
    site = serve(watch=True)
    photo = write_photo(site.folder / "private" / "one.jpg")
    site.wait_until(lambda status: (status["photos"], status["awaiting_embedding"]) == (81, 0))
    site.photos.add_keyword("mine", photo)
    with site.upkeep.between_scans():
        site.photos.forget(photo.parent)
    write_photo(site.folder / "two.jpg", keywords=["later"])
    site.wait_until(lambda _: site.get("/search", q="keyword:later")["results"])
    assert site.get("/search", q="folder:private")["results"] == []
    with site.upkeep.between_scans():
        site.photos.index(photo.parent)
    assert len(site.get("/search", q="keyword:mine")["results"]) == 1


def test_a_watching_server_keeps_previews(serve, folder):
    write_photo(folder / "one.jpg")
    site = serve(folder, watch=True)
    site.wait_until(lambda _: list(site.photos.folder.glob("thumbnails/*/*-preview.jpg")))


def test_decisions_are_learned_from_in_the_background(own_site):
    before = own_site.get("/status")
    for number in range(12):
        own_site.decide(f"yellow-{number}.jpg", "brand")
    after = own_site.wait_until(lambda status: status["changes"] > before["changes"])
    assert after["last_learning"] != before["last_learning"]
    own_site.wait_until(lambda _: own_site.get("/audit", keyword="brand", relearn=False)["total"])


@pytest.mark.usefixtures("eager")
def test_nothing_waits_for_the_full_learning_of_a_large_collection(serve, monkeypatch):
    site = serve(watch=True)
    for module in learning, updating:
        monkeypatch.setattr(module, "QUICK_PHOTOS", 50)
    gate, fit = threading.Event(), RelevanceModel.fit
    monkeypatch.setattr(RelevanceModel, "fit", lambda *a, **k: gate.wait(60) and fit(*a, **k))
    try:
        for number in range(12):
            site.decide(f"yellow-{number}.jpg", "brand")
        site.wait_until(lambda status: (status["activity"] or {}).get("stage") == "Learning")
        write_photo(site.folder / "late.jpg", "green")
        site.wait_until(lambda status: (status["photos"], status["awaiting_embedding"]) == (81, 0))
        found = site.get("/audit", keyword="green", problem="missing")["results"]
        assert str(site.folder / "late.jpg") in {each["path"] for each in found}
        assert not site.get("/audit", keyword="brand")["total"]
    finally:
        gate.set()
    site.wait_until(lambda _: site.get("/audit", keyword="brand", relearn=False)["total"])


def test_a_large_collection_keeps_its_scenes_until_many_photos_come_or_one_goes(
    collection, monkeypatch
):
    monkeypatch.setattr(scenes, "QUICK_PHOTOS", 50)
    kept, vectors = scenes.KeptScenes(), collection._model.encoder.encode_texts(["red"] * 203)

    def sorted_photos(numbers):
        collection.add_vectors([f"/{n}/a.jpg" for n in numbers], vectors[numbers])
        return sum(len(scene.ids) for scene in kept.current(collection))

    assert [sorted_photos(range(end)) for end in (200, 202, 203)] == [200, 200, 203]
    collection.forget("/202")
    assert sorted_photos([]) == 202


@pytest.mark.usefixtures("eager")
def test_a_failure_is_shown_and_the_work_is_tried_again(serve, colour_encoder):
    class Unready(ColourEncoder):
        fault = ModelError("the model cannot be downloaded")

        def encode_images(self, images):
            if self.fault:
                raise self.fault
            return super().encode_images(images)

    encoder = Unready(colour_encoder.cache_dir)
    site = serve(encoder=encoder, watch=True, wait=False)
    assert site.wait_until(lambda status: status["error"])["error"] == str(encoder.fault)
    assert len(site.get("/search", q="keyword:green")["results"]) == 17
    encoder.fault = None
    site.wait_until(lambda status: not (status["error"] or status["awaiting_embedding"]))


def test_a_port_that_is_taken_is_named():
    with listen(port=0) as taken, pytest.raises(PictopicError, match="in use"):
        listen(port=taken.getsockname()[1])


@pytest.mark.skipif(sys.platform == "win32", reason="it sends Ctrl+C as a signal")
def test_the_command_serves_a_folder_until_ctrl_c(tmp_path, folder, monkeypatch):
    write_photo(folder / "one.jpg")
    with Lightroom(tmp_path / "a.lrcat") as catalogue:
        catalogue.add("one.jpg", ["harbour"])
    monkeypatch.setenv("PICTOPIC_CACHE", str(tmp_path / "cache"))
    model, index = write_tiny_model(tmp_path / "tiny"), tmp_path / "index"
    command = [sys.executable, "-m", "pictopic", "serve", folder, "--port", "0", "--no-browser"]
    (table := tmp_path / "tags.csv").write_bytes("file,il\none.jpg,dağ\n".encode("cp1254"))
    command += ["--tags", table, "--encoding", "cp1254", "--column", "il"]
    command += ["--model", model, "--index", index, "--catalogue", catalogue.path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address, token = re.search(r"(http\S+)\?token=(\S+)", server.stderr.readline()).groups()
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                client.headers["authorization"] = f"Bearer {token}"
                while not client.get("/api/keywords").json()["results"]:
                    time.sleep(0.05)
                found = client.get("/api/search?q=harbour&limit=5").json()["results"]
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.stderr.read()
    assert server.returncode == 0
    assert [hit["path"] for hit in found] == [str(folder / "one.jpg")]
    with Collection.open(index) as photos:
        assert [sorted(photo.keywords) for photo in photos.photos()] == [["dağ", "harbour"]]
