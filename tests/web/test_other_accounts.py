"""What other accounts on the machine could read: the token, the index and the process list."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from urllib.request import url2pathname

import httpx
import pytest
from colour_world import write_photo

from pictopic import Collection
from pictopic.web.browser import opened_in_browser
from pictopic.web.tokens import TOKEN_FILE, stored_token

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def open_to_others(*paths):
    """Empty lock files tell nothing."""
    return {path.name for path in paths if path.stat().st_mode & 0o077 and path.suffix != ".lock"}


def test_serve_needs_a_token_that_lasts_between_starts(tmp_path, monkeypatch):
    monkeypatch.delenv("PICTOPIC_TOKEN", raising=False)
    token = stored_token(tmp_path)
    command = [sys.executable, "-m", "pictopic", "serve", "--port", "0", "--no-browser"]
    command += ["--index", tmp_path, "--model", tmp_path / "no model"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            origin = re.search(rf"(http\S+)/\?token={token} ", server.stderr.readline())[1]
            with httpx.Client(base_url=origin, timeout=60, trust_env=False) as client:
                assert client.get("/api/status").status_code == 401
                assert client.post("/api/sidecars").status_code == 401
                assert client.get(f"/?token={token}", follow_redirects=True).status_code == 200
        finally:
            server.send_signal(signal.SIGINT)
        assert token not in server.stderr.read()
    assert (tmp_path / TOKEN_FILE).read_text() == token
    assert not open_to_others(tmp_path / TOKEN_FILE)


@pytest.mark.parametrize("harm", [lambda path: path.chmod(0o644), lambda path: path.write_text("")])
def test_an_exposed_or_damaged_token_is_replaced(tmp_path, harm):
    before = stored_token(tmp_path)
    harm(tmp_path / TOKEN_FILE)
    Collection.open(tmp_path).close()
    assert stored_token(tmp_path) not in (before, None)


def test_a_link_in_the_tokens_place_is_not_followed(tmp_path):
    (tmp_path / "notes").write_text("0123456789abcdef")
    (tmp_path / TOKEN_FILE).symlink_to(tmp_path / "notes")
    assert stored_token(tmp_path) not in ("0123456789abcdef", None)
    assert (tmp_path / "notes").read_text() == "0123456789abcdef"


@pytest.mark.parametrize("shared", [False, True])
def test_only_the_owner_can_read_an_index(tmp_path, colour_encoder, shared):
    index, others = tmp_path / "index", {"index", "notes.txt"} if shared else set()
    index.mkdir()
    if shared:
        (index / "notes.txt").touch()
    (tmp_path / "photos").mkdir()
    for number in range(4):
        write_photo(tmp_path / "photos" / f"{number}.jpg", "red", keywords=["red"])
    with Collection.open(index, model=colour_encoder) as photos:
        photos.index(tmp_path / "photos")
        photos.add_keyword("private", tmp_path / "photos")
        photos.thumbnail(next(photos.photos()), "small").jpeg()
        assert open_to_others(index, *index.iterdir()) == others

    for path in index, *index.iterdir():  # as an earlier version left them
        path.chmod(path.stat().st_mode | 0o044)
    with Collection.open(index, model=colour_encoder):
        assert open_to_others(index, *index.iterdir()) == others


def test_the_browser_is_started_without_the_token(launches):
    with opened_in_browser("http://127.0.0.1:1/?token=secret"):
        launched = launches.get(timeout=30)
        page = Path(url2pathname(launched.removeprefix("file://")))
        assert "secret" not in launched
        assert "token=secret" in page.read_text()
        assert not open_to_others(page)
    assert not page.exists()
