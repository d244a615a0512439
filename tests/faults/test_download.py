"""A broken download, from a stand-in for the hub on this machine."""

import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from colour_world import write_photo


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        path = self.server.folder / self.path.partition("?")[0].rpartition("/")[2]
        content = path.read_bytes() if path.is_file() else b""
        self.send_response(200 if content else 404)
        self.send_header("X-Repo-Commit", "1" * 40)
        self.send_header("Content-Length", len(content))
        if not content:
            self.send_header("X-Error-Code", "EntryNotFound")
        elif path.suffix == ".json":
            git_object = b"blob %d\0%b" % (len(content), content)
            self.send_header("ETag", hashlib.sha1(git_object).hexdigest())
        else:
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.end_headers()
        return content

    def do_GET(self):
        if "safetensors" not in self.path or not self.server.fault:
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


@pytest.fixture
def hub(pictopic, tiny_model, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.fault = tiny_model, None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        pictopic.environment |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "hub"),
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": "0",
            "NO_PROXY": "127.0.0.1",
            "PICTOPIC_CACHE": str(tmp_path / "cache"),
        }
        yield server
        server.shutdown()


def test_a_download_is_refused_until_it_is_whole(hub, pictopic, folder, tmp_path):
    write_photo(folder / "a.jpg", keywords=["rose"])
    index = "index", folder, "--model", "owner/tiny"
    hub.fault = "cut short"
    assert "cannot download owner/tiny" in pictopic(*index, status=1)
    hub.fault = "garbled"
    assert "damaged on the way" in pictopic(*index, status=1)
    hub.fault = None
    assert pictopic(*index) == "1 photo: 1 added, 1 embedded\n"

    # Later, the downloaded copy rots, and the converted one is cleared away.
    for blob in (tmp_path / "hub").glob("*/blobs/*"):
        blob.write_bytes(blob.read_bytes()[:-8] + bytes(8))
    shutil.rmtree(tmp_path / "cache")
    assert pictopic("search", "--like", folder / "a.jpg", "--all") == f"{folder / 'a.jpg'}\n"
