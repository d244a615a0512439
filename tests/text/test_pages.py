import pytest

from pictopic.errors import FileError
from pictopic.text import pages, read_page

BODY = "Die Eisbären wandern über das Packeis und jagen dort Robben, bis der Frühling kommt. " * 5
PAGE = f"""<!doctype html><html><head><meta charset="{{}}"><title>Eisbären</title>
<script>var tracker = 1</script></head><body><nav><a href="/">Startseite</a></nav>
<article><h1>Eisbären</h1><p>{BODY}</p></article><footer>Impressum</footer></body></html>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_a_web_page_gives_its_article(tmp_path, encoding):
    path = tmp_path / "page.HTML"
    path.write_text(PAGE.format(encoding.removesuffix("-sig")), encoding)
    assert read_page(path) == f"Eisbären\n\n{BODY.strip()}"


def test_markdown_loses_its_markup(tmp_path):
    path = tmp_path / "post.md"
    path.write_text(
        '---\ntitle: "Bears"\nlayout: post\n---\n# Ice\n\nA **polar**\n[bear](https://a.example).'
        "\n\n```\ncode()\n```\n"
    )
    assert read_page(path) == "Bears\n\nIce\n\nA polar bear."


@pytest.mark.parametrize("name", ["empty.txt", "empty.md", "empty.html"])
def test_an_empty_page_has_no_text(tmp_path, name):
    (tmp_path / name).touch()
    assert read_page(tmp_path / name) == ""


@pytest.mark.parametrize(
    ("content", "reason"), [(b"%PDF-1.7 text", "not text"), (b"x" * 101, "at most")]
)
def test_other_files_are_refused(tmp_path, monkeypatch, content, reason):
    monkeypatch.setattr(pages, "MAX_PAGE_BYTES", 100)
    (tmp_path / "page").write_bytes(content)
    with pytest.raises(FileError, match=reason):
        read_page(tmp_path / "page")
