import subprocess
import sys

import pytest
from typer.testing import CliRunner

from pictopic.cli import app
from pictopic.errors import PictopicError


def test_a_language_without_stop_words_needs_a_list(tmp_path):
    (tmp_path / "texts.csv").write_text("text\nle tama\nle teine")
    (tmp_path / "stop").write_text("le")
    command = ["topics", "train", f"{tmp_path}/texts.csv", "--out", f"{tmp_path}/model"]
    command += ["--language", "sm", "--method", "lsa"]
    with pytest.raises(PictopicError, match="no stop words for the language 'sm'"):
        CliRunner().invoke(app, command, catch_exceptions=False)
    result = CliRunner().invoke(app, [*command, "--stop-words", f"{tmp_path}/stop"])
    assert "2 terms" in result.stdout


def test_showing_topics_imports_no_estimator(tmp_path, model):
    model.save(tmp_path / "model")
    command = ["-X", "importtime", "-m", "pictopic", "topics", "show", tmp_path / "model"]
    result = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True)
    assert "walrus" in result.stdout
    assert "sklearn" not in result.stderr
    assert "numba" not in result.stderr
