"""A decoder that crashes or hangs on one file."""

import os
import select
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from colour_world import write_photo

from pictopic.errors import FileError
from pictopic.media import isolation
from pictopic.media.decode.pixels import load_pixels


@pytest.fixture(autouse=True)
def saboteur(tmp_path, monkeypatch):
    (site := tmp_path / "site").mkdir()
    shutil.copy(Path(__file__).with_name("saboteur.py"), site / "sitecustomize.py")
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site))
    isolation.stop()
    yield
    isolation.stop()


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("crash-metadata", "crashed"),
        ("crash-pixels", "crashed"),
        ("hang-metadata", "did not finish"),
        ("hang-pixels", "did not finish"),
    ],
)
def test_only_that_file_is_lost(archive, monkeypatch, name, reason):
    if "hang" in name:
        monkeypatch.setattr(isolation, "PATIENCE_SECONDS", 2)
    bad = write_photo(archive.folder / "autumn" / f"{name}.jpg")
    write_photo(archive.folder / "spring" / "last.jpg")
    status = archive.scan().status
    [failure] = status.failed
    assert (failure.path, status.photos, status.awaiting_embedding) == (str(bad), 21, 0)
    assert reason in failure.reason


def test_slow_files_are_not_taken_for_one_that_hangs(archive, monkeypatch):
    monkeypatch.setattr(isolation, "PATIENCE_SECONDS", 2.5)
    monkeypatch.setenv("SABOTAGE", "slow-pixels")
    first = isolation._supervisor._workers[0]._running()
    images = isolation.each_isolated(load_pixels, [(archive.photo(n), 48) for n in range(8)])
    assert [image.size for image in images] == [(64, 48)] * 8
    assert first.alive


def test_thumbnails_examples_and_sidecars_survive_a_crash(decided, monkeypatch):
    with decided.open() as photos:
        monkeypatch.setenv("SABOTAGE", "crash-pixels")
        isolation.stop()
        with pytest.raises(FileError, match="crashed"):
            photos.thumbnail(next(photos.photos())).jpeg()
        with pytest.raises(FileError, match="crashed"):
            photos.search(like=decided.photo(0))
        monkeypatch.setenv("SABOTAGE", "crash-metadata")
        photos.undo(), photos.undo(), photos.undo()
        assert {reason for _, reason in photos.write_sidecars(apply=True).failed} == {
            "its decoder crashed"
        }
        monkeypatch.delenv("SABOTAGE")
        assert photos.search(like=decided.photo(0))


def test_the_command_line_never_decodes_in_its_own_process(pictopic, tiny_model, folder, tmp_path):
    for name in "good", "crash-pixels", "crash-metadata":
        write_photo(folder / f"{name}.jpg")
    [report] = pictopic.json("index", folder, "--model", tiny_model)
    assert (report["photos"], len(report["failed"])) == (1, 2)
    assert "crashed" in pictopic("search", "--like", folder / "crash-pixels.jpg", status=1)
    pictopic.environment["SABOTAGE"] = "crash-pixels"
    pictopic("search", "good", "--all", "--html", tmp_path / "sheet.html")
    assert "crashed" in (tmp_path / "sheet.html").read_text()


def test_a_hanging_decoder_does_not_outlive_its_program(folder):
    """The decoder inherits a pipe, which closes when the last of the two has ended."""
    script = """
import os, pathlib, subprocess, sys, threading, functools
from pictopic.media import isolation
from pictopic.media.decode import pixels
isolation.PATIENCE_SECONDS = 1
subprocess.Popen = functools.partial(subprocess.Popen, pass_fds=[int(sys.argv[1])])
pixels.load_pixels(pathlib.Path("good.jpg"), 8)
threading.Timer(0.3, os._exit, [0]).start()
pixels.load_pixels(pathlib.Path("hang-pixels.jpg"), 8)
"""
    write_photo(folder / "good.jpg"), write_photo(folder / "hang-pixels.jpg")
    reading, writing = os.pipe()
    command = [sys.executable, "-c", script, str(writing)]
    subprocess.run(command, cwd=folder, pass_fds=[writing], check=True)
    os.close(writing)
    assert select.select([reading], [], [], 120)[0]
    os.close(reading)


def test_open_files_and_relative_paths_reach_the_decoder(folder, monkeypatch):
    with write_photo(folder / "a.jpg").open("rb") as file:
        assert load_pixels(file, 48).size == (64, 48)
    monkeypatch.chdir(folder)
    assert load_pixels(Path("a.jpg"), 24).size == (32, 24)
