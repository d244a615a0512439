"""The manual's examples run, its links lead somewhere, and its command reference is current."""

import json
import lzma
import re
import runpy
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from colour_world import COLOURS, write_photo
from huggingface_hub import constants
from openpyxl import Workbook
from PIL import Image
from themed_texts import themed_texts
from typer.testing import CliRunner

from pictopic import Collection
from pictopic.cli import app
from pictopic.corpus import TopicModel
from pictopic.encoders import load_encoder

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
WORDS = dict(zip(COLOURS, ["tiger", "bear", "beach", "forest"], strict=True))
NEVER_ENDS_OR_NEEDS_A_CLUSTER = re.compile(r"pictopic serve|--scheduler")


def test_the_command_reference_is_current():
    maker = runpy.run_path(ROOT / "docs" / "make_commands.py")
    assert maker["PAGE"].read_text("utf-8") == maker["page"](), "run docs/make_commands.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        text = (page.parent / path if path else page).read_text("utf-8")
        headings = re.findall(r"^#+ (.*)", text.lower(), re.MULTILINE)
        anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
        assert anchor in ["", *anchors], f"{path}#{anchor}"


def write_photos(home):
    for number, colour in enumerate([*COLOURS] * 4):
        write_photo(home / "Pictures" / "2024" / f"{number}.jpg", colour, keywords=[WORDS[colour]])
    for name in "Pictures/photo.jpg", "Archive/2019/IMG_0042.jpg", "example.jpg":
        write_photo(home / name)
    (home / "keywords.csv").write_text("file,keywords\nIMG_0042.jpg,harbour\n")
    (home / "truth.csv").write_text(
        "file,keywords\n" + "".join(f"{n}.jpg,{[*WORDS.values()][n % 2]}\n" for n in range(16))
    )
    (home / "species.txt").write_text("lynx\notter\n")
    vectors = zip(WORDS.values(), np.eye(4, dtype="<f4"), strict=True)
    rows = (word.encode() + b" " + vector.tobytes() + b"\n" for word, vector in vectors)
    (home / "vectors.bin").write_bytes(b"4 4\n" + b"".join(rows))


def write_texts(home):
    texts = themed_texts(30)
    table = "id,query,text\n" + "".join(f"{n},jaguar,{text}\n" for n, text in enumerate(texts))
    (home / "pages").mkdir()
    for name in "results.csv", "ads.csv":
        (home / name).write_text(table)
    for name in "article.html", "story.html", "pages/one.html":
        (home / name).write_text(f"<html><body><article><p>{texts[0]}</p></article></body></html>")
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    (home / "articles.jsonl.xz").write_bytes(lzma.compress(lines.encode()))
    TopicModel.train(texts, n_topics=3).save(home / "general.topics")
    for name, rows in {
        "keywords.xlsx": [("file", "keywords"), ("IMG_0042.jpg", "boats")],
        "headlines.xlsx": [("id", "text"), *enumerate(texts)],
    }.items():
        book = Workbook()
        for row in rows:
            book.active.append(row)
        book.save(home / name)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A home folder with the files that the examples name. The models stay where they are."""
    home = tmp_path_factory.mktemp("home")
    write_photos(home)
    write_texts(home)
    with Collection.open(home / "index") as photos:
        photos.index(home / "Pictures")
        photos.add_keyword("Oslo", home / "Pictures" / "photo.jpg")
    shutil.copytree(home / "index", home / "OLD")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PICTOPIC_CACHE", str(load_encoder().cache_dir.parent))
        patch.setenv("HF_HOME", constants.HF_HOME)
        patch.setenv("HOME", str(home))
        patch.setenv("PICTOPIC_INDEX", str(home / "index"))
        patch.chdir(home)
        yield home


@pytest.fixture
def names(home):
    """What the Python examples take as given."""
    rng = np.random.default_rng(0)
    images = [Image.open(home / "Pictures" / "2024" / f"{number}.jpg") for number in range(16)]
    tags = np.eye(4)[np.arange(16) % 4]
    with Collection.open(home / "index") as photos:
        yield {
            "photos": photos,
            "folder": home / "Archive",
            "text": "We met a tiger, a bear and a plain red wall.",
            "images": images,
            "new_images": images[:2],
            "tags": tags,
            "new_tags": tags[:2],
            "features": rng.random((16, 8)),
            "new_features": rng.random((2, 8)),
        }


def examples(page):
    return re.findall(r"^```(python|sh|console)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.real_model
@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_the_examples_run(page, names):
    for language, code in examples(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), dict(names))
            continue
        for line in re.findall(r"^(?:\$ )?(pictopic .*)", code, re.MULTILINE):
            if not NEVER_ENDS_OR_NEEDS_A_CLUSTER.search(line):
                arguments = shlex.split(line, comments=True)[1:]
                result = CliRunner().invoke(app, arguments, catch_exceptions=False)
                assert result.exit_code == 0, f"{line}\n{result.output}"
