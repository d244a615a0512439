"""Downloads, good and broken, from a stand-in for the hub on this machine."""

import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import constants, file_download, hf_hub_download, try_to_load_from_cache
from tiny_model import write_tiny_model

from pictopic.encoders import DEFAULT_MODEL, load_encoder
from pictopic.encoders.defaults import REVISIONS
from pictopic.encoders.downloads import under_way
from pictopic.errors import ModelError

NAME, WEIGHTS = "owner/tiny", "model.safetensors"
FIRST, SECOND, PINNED = "1" * 40, "2" * 40, REVISIONS[DEFAULT_MODEL]
FILES = ["config.json", "preprocessor_config.json", "tokenizer.model", WEIGHTS]


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        *_, revision, file = self.path.split("/")
        commit = self.server.main if revision == "main" else revision
        path = self.server.commits[commit] / file
        content = path.read_bytes() if path.is_file() else b""
        self.send_response(200 if content else 404)
        self.send_header("X-Repo-Commit", commit)
        self.send_header("Content-Length", len(content))
        if not content:
            self.send_header("X-Error-Code", "EntryNotFound")
        elif path.suffix == ".json":
            git_object = b"blob %d\0%b" % (len(content), content)
            self.send_header("ETag", hashlib.sha1(git_object).hexdigest())
        else:
            self.send_header("X-Linked-ETag", hashlib.sha256(content).hexdigest())
            if self.server.xet:  # which knows a file by a hash of its own
                xet_hash = hashlib.blake2s(content).hexdigest()
                self.server.xet_files[xet_hash] = path
                self.send_header("X-Xet-Hash", xet_hash)
                self.send_header("X-Xet-Refresh-Route", f"{self.server.address}/token")
        self.end_headers()
        return content

    def do_GET(self):
        self.server.sent.append(file := self.path.rpartition("/")[2])
        if file != WEIGHTS or not self.server.fault:
            self.wfile.write(self.do_HEAD())
        elif self.server.fault == "garbled":
            self.wfile.write(self.do_HEAD()[:-64] + bytes(64))
        elif self.server.fault == "cut short":
            self.wfile.write(self.do_HEAD()[:1000])
            self.server.fault = "refused"
        else:
            self.send_error(403)

    def log_message(self, *arguments):
        pass


class Hub(ThreadingHTTPServer):
    """Serves a folder for each commit, under any model's name."""

    def __init__(self, commits):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.commits, self.main, self.fault = commits, FIRST, None
        self.xet, self.xet_files, self.sent = False, {}, []

    def xet_get(self, *, incomplete_path, xet_file_data, **_):
        """Stands for Xet's transfer of bytes. All else is huggingface_hub's own code."""
        path = self.xet_files[xet_file_data.file_hash]
        self.sent.append(f"{path.name} by Xet")
        shutil.copyfile(path, incomplete_path)


@pytest.fixture(scope="module")
def commits(tiny_model, tmp_path_factory):
    later = write_tiny_model(tmp_path_factory.mktemp("later"), seed=1)
    return {FIRST: tiny_model, PINNED: tiny_model, SECOND: later}


@pytest.fixture
def hub(commits, tmp_path, monkeypatch):
    with Hub(dict(commits)) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        settings = {  # which huggingface_hub has already read from the environment
            "ENDPOINT": hub.address,
            "HUGGINGFACE_CO_URL_TEMPLATE": hub.address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_XET": False,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        }
        for key, value in settings.items():
            monkeypatch.setattr(constants, key, value)
        monkeypatch.setattr(file_download, "xet_get", hub.xet_get)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield hub
        hub.shutdown()


@pytest.fixture
def convert(hub, tmp_path_factory, monkeypatch):
    """The identity of a model, converted into an empty cache."""

    def convert(name, offline=False):
        monkeypatch.setenv("PICTOPIC_CACHE", str(tmp_path_factory.mktemp("cache")))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", offline)
        return load_encoder(str(name)).identity

    return convert


def test_a_first_download_through_xet_stays_for_other_programs(hub, convert, tiny_model, capsys):
    hub.xet, hub.main = True, PINNED
    assert convert(DEFAULT_MODEL) == convert(tiny_model)
    assert hub.sent.count(f"{WEIGHTS} by Xet") == 1
    assert f"Downloading {DEFAULT_MODEL} (" in capsys.readouterr().err
    cached = Path(try_to_load_from_cache(DEFAULT_MODEL, WEIGHTS))
    assert cached.read_bytes() == (tiny_model / WEIGHTS).read_bytes()


def test_a_download_can_be_followed(hub, convert, tiny_model, monkeypatch):
    seen = []
    monkeypatch.setattr("tqdm.std.tqdm.update", lambda *_: seen.append(under_way()))
    convert(NAME)
    assert ((tiny_model / WEIGHTS).stat().st_size,) * 2 in seen
    assert under_way() is None


def test_another_programs_copy_is_used_as_it_is(hub, convert, tiny_model, capsys):
    hub.xet = True
    paths = [Path(hf_hub_download(NAME, file)) for file in FILES]
    hub.main, hub.sent = SECOND, []
    assert convert(NAME) == convert(NAME, offline=True) == convert(tiny_model)
    assert hub.sent == []
    assert f"Downloading {NAME}" not in capsys.readouterr().err
    assert all(path.read_bytes() == (tiny_model / path.name).read_bytes() for path in paths)


def test_the_default_model_is_pinned_but_any_copy_serves_offline(hub, convert, commits):
    hub.main = SECOND
    for file in FILES:
        hf_hub_download(DEFAULT_MODEL, file)
    assert convert(DEFAULT_MODEL, offline=True) == convert(commits[SECOND])
    assert (
        convert(DEFAULT_MODEL) == convert(DEFAULT_MODEL, offline=True) == convert(commits[PINNED])
    )


def test_a_download_is_refused_until_it_is_whole(hub, convert, tiny_model):
    for fault, message in [("cut short", "cannot download"), ("garbled", "damaged on the way")]:
        hub.fault = fault
        with pytest.raises(ModelError, match=message):
            convert(NAME)
        with pytest.raises(ModelError, match=f"cannot download {NAME}"):
            convert(NAME, offline=True)
    hub.fault = None
    assert convert(NAME) == convert(NAME, offline=True) == convert(tiny_model)


@pytest.mark.parametrize("xet", [False, True])
def test_a_damaged_copy_is_replaced(hub, convert, xet):
    hub.xet = xet
    identity = convert(NAME)
    weights = Path(try_to_load_from_cache(NAME, WEIGHTS))
    whole = weights.read_bytes()
    weights.chmod(0o600)
    weights.write_bytes(whole[:-8] + bytes(8))
    assert convert(NAME) == identity
    assert weights.read_bytes() == whole


def test_a_file_deleted_from_the_cache_comes_back(hub, convert, tiny_model):
    hub.xet = True
    weights = Path(hf_hub_download(NAME, WEIGHTS))
    weights.resolve().unlink()
    weights.unlink(missing_ok=True)
    assert convert(NAME) == convert(tiny_model)


def test_a_copy_that_cannot_be_replaced_is_not_deleted(hub, convert):
    hub.fault = "garbled"
    weights = Path(hf_hub_download(NAME, WEIGHTS))
    with pytest.raises(ModelError, match="damaged on the way"):
        convert(NAME)
    assert weights.exists()


def test_another_kind_of_model_is_refused_before_its_weights_are_fetched(hub, convert, tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    hub.commits[FIRST] = tmp_path
    with pytest.raises(ModelError, match="its type is 'bert'"):
        convert("owner/bert")
    assert hub.sent == ["config.json"]
