"""Other sites, tokens, read-only servers and limits. Every server here is on loopback."""

import httpx
import pytest

from pictopic.errors import PictopicError
from pictopic.web.access import MAX_BODY_BYTES, Access

TOKEN = "0123456789abcdef"
EDIT = {"decisions": [{"photo": 1, "keyword": "planted", "applies": True}]}


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("[::1]:1", 200),
        ("127.0.0.1", 200),
        ("other.example", 403),
        ("localhost.other.example:1", 403),
        ("127.0.0.1.other.example", 403),
    ],
)
def test_without_a_token_only_loopback_names_are_answered(site, host, status):
    assert site.http.get("/api/status", headers={"host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site", "sec-fetch-dest": "document"},
    ],
)
def test_another_site_can_neither_read_nor_change(site, headers):
    assert site.http.get("/api/photos/1/thumbnail", headers=headers).status_code == 403
    assert site.http.post("/api/decisions", json=EDIT, headers=headers).status_code == 403
    assert site.http.post("/api/sidecars", headers=headers).status_code == 403
    assert not site.photos.history()


def test_a_link_from_another_site_opens_the_app(site):
    headers = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    assert site.http.get("/?q=red", headers=headers).status_code == 200


@pytest.mark.parametrize("url", ["/", "/docs", "/static/main.js", "/api/status", "/nowhere"])
def test_every_answer_carries_the_policy(site, url):
    headers = site.http.get(url).headers
    assert headers["content-security-policy"].startswith("default-src 'self';")
    assert headers["cross-origin-resource-policy"] == "same-origin"
    assert "access-control-allow-origin" not in headers


@pytest.mark.parametrize("url", ["/static/..%2fapp.py", "/static/%2e%2e/app.py", "/static/"])
def test_no_file_is_served_by_its_path(site, url):
    assert site.http.get(url).status_code == 404


def test_beyond_loopback_there_is_always_a_token():
    assert [Access.on(host).token for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
    tokens = {Access.on(host).token for host in ("0.0.0.0", "::", "", "192.0.2.1", "nas.example")}
    assert len(tokens) == 5
    assert min(map(len, tokens)) >= 32
    assert Access.on("0.0.0.0", TOKEN).token == TOKEN
    for weak in "", "secret", f"{TOKEN};":
        with pytest.raises(PictopicError, match="16 or more"):
            Access.on("0.0.0.0", weak)


def test_a_token_is_needed_for_everything(serve):
    site = serve(token=TOKEN)
    with httpx.Client(base_url=site.origin, trust_env=False) as stranger:
        for url in "/", "/openapi.json", "/api/status", f"/api/status?token={TOKEN}", "/?token=é":
            assert stranger.get(url).status_code == 401
        wrong = {"authorization": f"Bearer {TOKEN[::-1]}"}
        assert stranger.post("/api/decisions", json=EDIT, headers=wrong).status_code == 401

        welcome = stranger.get(site.address)
        assert welcome.headers["location"] == "/"
        assert "HttpOnly" in welcome.headers["set-cookie"]
        assert stranger.get("/api/status").status_code == 200
        foreign = {"origin": "https://other.example"}
        assert stranger.post("/api/decisions", json=EDIT, headers=foreign).status_code == 403


def test_a_read_only_server_changes_nothing(serve):
    site = serve(read_only=True)
    site.photos.add_keyword("earlier", site.folder / "red-1.jpg")
    merging = {"keywords": ["red"], "into": "rouge"}
    edits = {"decisions": EDIT, "keywords/merge": merging, "undo": {}, "sidecars": None}
    for path, body in edits.items():
        assert site.http.post(f"/api/{path}", json=body).status_code == 403
    assert len(site.photos.history()) == 1
    assert not list(site.folder.glob("*.xmp"))
    assert site.get("/search", q="red")["results"]


@pytest.mark.parametrize("pack", [bytes, lambda body: iter([body])], ids=["whole", "chunked"])
def test_a_body_past_the_limit_is_refused(site, pack):
    answer = site.http.post("/api/match", content=pack(b" " * (MAX_BODY_BYTES + 1)))
    assert answer.status_code == 413
    assert "5 MB at most" in answer.json()["detail"]
