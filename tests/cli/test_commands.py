import os
import shutil
import time
import tomllib
from pathlib import Path

import pytest
from colour_world import write_photo
from sklearn.datasets import load_sample_images

from pictopic import Collection


def test_the_version_is_the_projects(pictopic):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    assert pictopic("--version") == f"pictopic {project['project']['version']}\n"


def test_the_main_job(pictopic, tiny_model, folder, tmp_path):
    odd = write_photo(folder / os.fsdecode(b"caf\xe9.jpg"), keywords=["Beach"])
    crowded = write_photo(folder / "b.jpg", "blue", keywords=["beach", "people"])
    (folder / "broken.jpg").write_bytes(b"not a photo")
    assert pictopic("index", folder, "--model", tiny_model) == "2 photos: 2 added, 2 embedded\n"
    assert pictopic("index") == "2 photos: no change\n"

    [status] = pictopic.json("status")
    assert (status["photos"], status["offline"]) == (2, 0)
    assert [failure["path"] for failure in status["failed"]] == [str(folder / "broken.jpg")]
    listed = {photo["path"]: photo["keywords"] for photo in pictopic.json("list")}
    assert listed == {str(odd): ["Beach"], str(crowded): ["beach", "people"]}

    assert pictopic("search", "keyword:beach", "-keyword:people", "--null") == f"{odd}\0"
    queries = tmp_path / "queries.txt"
    queries.write_text("keyword:people\r\n\r\nplage à marée\r\n", encoding="utf-8-sig")
    first, second = pictopic.json("search", "--queries", queries, "--all")
    assert [hit["path"] for hit in first["results"]] == [str(crowded)]
    assert (second["query"], len(second["results"])) == ("plage à marée", 2)
    pictopic("search", "--like", crowded, "--limit", 1, "--html", tmp_path / "sheet.html")
    assert "b.jpg" in (tmp_path / "sheet.html").read_text()

    assert "2 photos" in pictopic("forget", folder)
    assert pictopic("list") == ""


def test_mistakes_get_a_message(pictopic, folder):
    assert "no index" in pictopic("search", "beach", status=1)
    assert "no such folder" in pictopic("index", folder / "typo", status=1)
    assert "no such option" in pictopic("search", "beach", "--jsno", status=2)
    assert "not a date" in pictopic("search", "after:lunch", status=1)


def test_a_killed_run_resumes(pictopic, tiny_model, folder, tmp_path):
    for number in range(300):
        write_photo(folder / f"{number}.jpg", keywords=[f"k{number}"])
    photos = Collection.open(tmp_path / "index")
    process = pictopic.start("index", folder, "--model", tiny_model)
    while not photos.status().photos and process.poll() is None:
        time.sleep(0.01)
    process.kill()
    process.communicate()
    [report] = pictopic.json("index", folder)
    assert (report["photos"], report["awaiting_embedding"]) == (300, 0)
    assert all(photo.keywords == [f"k{Path(photo.path).stem}"] for photo in photos.photos())


@pytest.mark.real_model
def test_the_real_model_finds_subjects_in_several_languages(real_pictopic, folder, tmp_path):
    for path in load_sample_images().filenames:
        shutil.copy(path, folder / f"{len(Path(path).stem)}.jpg")
    pagoda, flower = str(folder / "5.jpg"), str(folder / "6.jpg")
    expected = {
        "flower": [flower],
        "eine Blume": [flower],
        "pagode chinoise": [pagoda],
        "submarine": [],
    }
    (tmp_path / "queries.txt").write_text("\n".join(expected))
    real_pictopic("index", folder)
    answers = real_pictopic.json("search", "--queries", tmp_path / "queries.txt")
    assert {a["query"]: [hit["path"] for hit in a["results"]] for a in answers} == expected


def test_a_search_starts_without_the_heavy_libraries(pictopic, tiny_model, folder):
    for number in range(12):
        write_photo(folder / f"{number}.jpg", keywords=["beach"] * (number % 2))
    pictopic("index", folder, "--model", tiny_model)
    pictopic.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    imports = pictopic.start("search", "a beach at night").communicate()[1].decode().split()
    assert "onnxruntime" in imports
    assert not {"scipy", "sklearn", "numba", "PIL", "fastapi"}.intersection(imports)
    assert not {"rapidfuzz", "dateutil", "anyascii"}.intersection(imports)
