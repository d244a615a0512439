import json

import pytest
from themed_texts import themed_texts
from typer.testing import CliRunner

from pictopic.cli import app


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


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
    assert other == {"id": "other", "topics": [0, 0, 0]}
    assert "other\tno known word" in run("topics", "infer", model, new)
    run("topics", "show", model, "--html", tmp_path / "topics.html")
    assert "opera" in (tmp_path / "topics.html").read_text()
