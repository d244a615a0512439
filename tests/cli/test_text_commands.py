import json
from dataclasses import make_dataclass

import pytest
from stand_in_sentences import ThemeEncoder
from themed_texts import themed_texts
from typer.testing import CliRunner

from pictopic import Collection
from pictopic.cli import app
from pictopic.snippets import reading


@pytest.fixture(autouse=True)
def stand_in_encoder(monkeypatch):
    monkeypatch.setattr(reading, "load_sentence_encoder", lambda _: ThemeEncoder())


def run(*arguments, status=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output if status else result.stdout


def records(*arguments):
    return [json.loads(line) for line in run(*arguments, "--json").splitlines()]


def test_train_show_and_infer(tmp_path):
    corpus, model, new = tmp_path / "corpus", tmp_path / "model", tmp_path / "new.csv"
    corpus.mkdir()
    for number, text in enumerate(themed_texts(30)):
        (corpus / f"{number}.txt").write_text(text)
    new.write_text("id,text\nmusic,violin and cello concert\nother,quantum\n")

    assert "3 topics, 30 documents" in run("topics", "train", corpus, "--out", model, "-k", 3)
    topics = records("topics", "show", model)
    music, other = records("topics", "infer", model, new)

    assert sum(topic["share"] for topic in topics) == pytest.approx(1)
    assert "opera" in topics[music["topics"].index(max(music["topics"]))]["words"]
    assert all(topic["name"] and topic["examples"] and topic["coherence"] > 0 for topic in topics)
    assert other == {"id": "other", "topics": [0, 0, 0]}
    assert "other\tno known word" in run("topics", "infer", model, new)
    run("topics", "show", model, "--html", tmp_path / "topics.html")
    assert "opera" in (tmp_path / "topics.html").read_text()
    (chosen,) = records("topics", "train", corpus, "--out", model, "-k", "2,3")
    assert (chosen["topics"], [trial["n_topics"] for trial in chosen["trials"]]) == (3, [2, 3])
    assert "give auto" in run("topics", "train", corpus, "--out", model, "-k", "0", status=2)


def test_cluster_by_a_column(tmp_path):
    table = tmp_path / "hits.csv"
    table.write_text(
        "id,query,text\n"
        "a,white,A polar bear on ice\nb,white,The grand piano\nc,white,Polar bear &amp; cub\n"
        "a,red,Bank profit\n"
    )
    assert records("cluster", table, "--by", "query") == [
        {"group": "white", "label": "polar bear", "ids": ["a", "c"], "other": False},
        {"group": "white", "label": "grand piano", "ids": ["b"], "other": False},
        {"group": "red", "label": "Bank profit", "ids": ["a"], "other": False},
    ]
    assert "polar bear (2)\n  a\tA polar bear on ice\n" in run("cluster", table, "--by", "query")
    table.write_text("text\npolar bear\npolar bear cub\nviolin\nbank\n")
    assert records("cluster", table)[1] == {
        "group": None,
        "label": "Other topics",
        "ids": ["3", "4"],
        "other": True,
    }
    assert len(records("cluster", table, "--min-size", 1)) == 3
    assert "five numbers" in run("cluster", table, "--label-weights", "1,2", status=2)


def test_match_with_ads_that_are_prepared_once(tmp_path):
    ads, saved = tmp_path / "ads.csv", tmp_path / "ads.inventory"
    ads.write_text("id,title,description,keywords\nc,Cruises,See the ice,walrus\nb,Bank,Shares,\n")
    (tmp_path / "story.md").write_text("# Arctic\n\nA *walrus* in the snow.")
    (tmp_path / "pages.csv").write_text("id,text\nphysics,Quantum gravity\n")
    pages = tmp_path / "story.md", tmp_path / "pages.csv"

    story, physics = records("match", *pages, "--against", ads, "--save", saved)

    assert story["page"] == str(tmp_path / "story.md")
    assert [(ad["id"], ad["why"]) for ad in story["results"]] == [("c", "shares walrus")]
    assert physics == {"page": "physics", "results": []}
    assert records("match", *pages, "--against", saved) == [story, physics]
    assert len(records("match", pages[1], "--against", saved, "--all")[0]["results"]) == 2
    assert "cannot change" in run("match", *pages, "--against", saved, "--method", "ad", status=2)


def test_match_without_ads_asks_the_collection(tmp_path, monkeypatch):
    photo = make_dataclass("Photo", ["path", "score", "passage", "why"])

    def match(_, text, limit, cut_off, less_likely):
        return [photo("/a.jpg", 1.0, text, f"{limit} {cut_off}")]

    monkeypatch.setattr(Collection, "match", match, raising=False)
    Collection.open(tmp_path / "index").close()
    (tmp_path / "story.txt").write_text("A walrus.")
    (page,) = records("match", tmp_path / "story.txt", "--index", tmp_path / "index", "--limit", 3)
    assert page["results"] == [vars(photo("/a.jpg", 1.0, "A walrus.", "3 True"))]
