"""Other sites, tokens, read-only servers and limits. Every server here is on loopback."""

import httpx
import pytest

from pictopic.errors import PictopicError
from pictopic.web.access import MAX_BODY_BYTES, Access

TOKEN = "0123456789abcdef"
EDIT = {"decisions": [{"photo": 1, "keyword": "planted", "applies": True}]}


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


@pytest.mark.parametrize("weak", ["", "secret", f"{TOKEN};"])
def test_a_weak_token_is_refused(weak):
    with pytest.raises(PictopicError, match="16 or more"):
        Access(weak)


def test_a_browsers_cookie_alone_does_not_open_the_api(site):
    """Servers on the other ports of this host are sent that cookie too."""
    with httpx.Client(base_url=site.origin, trust_env=False) as browser:
        welcome = browser.get(site.address, headers={"accept": "text/html"})
        key = welcome.headers["location"].partition("#")[2]
        (cookie,) = browser.cookies.values()
        assert browser.get("/").status_code == 200
        assert browser.get(f"/api/photos/1/original?{key}").status_code == 200
        for url in "/api/photos/1/original", f"/api/status?page_key={cookie}":
            assert browser.get(url).status_code == 401
        assert "location" not in browser.get(f"/?token={cookie}").headers
        assert browser.get("/api/status", headers={"authorization": f"Bearer {cookie}"}).is_error
        browser.cookies.clear()
        assert browser.get(f"/api/photos/1/original?{key}").status_code == 401


def test_one_cookie_jar_serves_two_servers(site, own_site):
    with httpx.Client(trust_env=False, follow_redirects=True) as client:
        for each in site, own_site:
            client.get(each.address)
        for each in site, own_site:
            assert client.get(f"{each.origin}/api/status").status_code == 200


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
