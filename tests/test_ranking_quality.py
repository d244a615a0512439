"""Floors for search quality, with the real model on every eighth photo of Corel5K.

Each floor is a little below what was measured, since int8 arithmetic differs between processors,
and above what the same keywords give without learning.
"""

import csv
import shutil
from collections import defaultdict
from pathlib import Path
from statistics import mean

import pytest

from pictopic import Collection
from pictopic.evaluate.ranking import average_precision

pytestmark = pytest.mark.real_model

LEAST_PHOTOS = 10
# Model-labelled as absent from Corel5K.
ABSENT = (
    "computer mouse, trombone, volleyball, traffic light, bulldozer, pancakes, hedgehog, library, "
    "pharmacy, crossword, barber, microwave, penguin, motorcycle, mri scan, stethoscope, popcorn, "
    "trampoline, elevator, sunglasses"
)
NONSENSE = "asdfghjk qwzxcv blorptang xkcdqq zzzzzz flimbwort jjkkll vrangolit mnbvcx oiuytre"


@pytest.fixture(scope="module")
def subset(shared_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corel5k")
    for path in sorted((shared_data / "corel5k" / "images").iterdir())[::8]:
        shutil.copy(path, folder)
    return folder


@pytest.fixture(scope="module")
def read_table(shared_data, subset):
    def read(name):
        with (shared_data / "corel5k" / f"{name}.csv").open(encoding="utf-8") as file:
            rows = [row for row in csv.DictReader(file) if (subset / row["file"]).exists()]
        return {row["file"]: [k.strip() for k in row["keywords"].split(";") if k] for row in rows}

    return read


@pytest.fixture(scope="module")
def truth(read_table):
    files = defaultdict(set)
    for file, keywords in (read_table("train") | read_table("test")).items():
        for keyword in keywords:
            files[keyword].add(file)
    return {keyword: found for keyword, found in files.items() if len(found) >= LEAST_PHOTOS}


@pytest.fixture(scope="module")
def untagged_index(subset, tmp_path_factory):
    with Collection.open(tmp_path_factory.mktemp("index")) as photos:
        photos.index(subset)
        return photos.folder


@pytest.fixture
def photos(untagged_index, tmp_path):
    with Collection.open(shutil.copytree(untagged_index, tmp_path / "index")) as photos:
        yield photos


def ranked(photos, query, **options):
    return [Path(hit.path).name for hit in photos.search(query, **options)]


def mean_average_precision(photos, truth):
    return mean(
        average_precision(ranked(photos, keyword, cut_off=False), relevant)
        for keyword, relevant in truth.items()
    )


def share_kept_by_the_cut_off(photos, truth):
    """Of the true photos among each keyword's best 20."""
    kept = []
    for keyword, relevant in truth.items():
        best = relevant.intersection(ranked(photos, keyword, limit=20, cut_off=False))
        shown = ranked(photos, keyword)
        kept += [file in shown for file in best]
    return mean(kept)


def hits_for_absent_subjects(photos):
    return mean(len(photos.search(subject)) for subject in ABSENT.split(", "))


def code_for(keyword):
    """A word that means nothing to the model."""
    return "zq" + keyword.encode().hex()


def write_table(path, keywords):
    rows = [(file, ";".join(carried)) for file, carried in keywords.items()]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("file", "keywords"), *rows])
    return path


def test_without_keywords(photos, truth):
    assert mean_average_precision(photos, truth) >= 0.58
    assert share_kept_by_the_cut_off(photos, truth) >= 0.88
    assert hits_for_absent_subjects(photos) <= 0.6


@pytest.mark.parametrize(("table", "floor"), [("noisy", 0.755), ("swapped", 0.92)])
def test_with_faulty_keywords(photos, subset, truth, read_table, tmp_path, table, floor):
    photos.index(subset, tags=write_table(tmp_path / "tags.csv", read_table(table)))
    assert mean_average_precision(photos, truth) >= floor
    assert share_kept_by_the_cut_off(photos, truth) >= 0.97
    assert hits_for_absent_subjects(photos) <= 0.6


def test_with_a_private_vocabulary(photos, subset, truth, read_table, tmp_path):
    coded = {file: map(code_for, carried) for file, carried in read_table("noisy").items()}
    photos.index(subset, tags=write_table(tmp_path / "tags.csv", coded))
    coded_truth = {code_for(keyword): relevant for keyword, relevant in truth.items()}
    assert mean_average_precision(photos, coded_truth) >= 0.63


@pytest.fixture
def half_keyworded(photos, subset, read_table, tmp_path):
    table = dict(sorted((read_table("train") | read_table("test")).items())[::2])
    photos.index(subset, tags=write_table(tmp_path / "tags.csv", table))
    return photos


def share_with(files, relevant):
    return mean(file in relevant for file in files)


def test_requests_of_several_parts(half_keyworded, subset, truth):
    photos = half_keyworded
    assert mean(len(photos.search(word)) <= 3 for word in NONSENSE.split()) >= 0.8

    assert share_with(ranked(photos, "street"), truth["people"]) >= 0.25
    empty = ranked(photos, "street -people")
    assert len(empty) >= 5
    assert share_with(empty, truth["people"]) <= 0.1

    like, unlike, *_ = (subset / file for file in sorted(truth["polar"]))
    bears = ranked(photos, "", like=like, unlike=unlike)
    assert share_with(bears[:8], truth["polar"]) >= 0.75
    assert unlike.name not in bears

    request = "a horse that would leave room for the headline of our newsletter"
    assert share_with(ranked(photos, request, literal=True)[:8], truth["horses"]) >= 0.75


def test_synonyms_are_told_from_relatives(photos, subset, truth, tmp_path):
    names = {
        "sun": ["sunset", "sunrise"],
        "buildings": ["japan", "tokyo"],
        "people": ["people", "person"],
        "horses": ["horse", "Pferd"],
        "mountain": ["moutain", "mountains"],
    }
    table = defaultdict(list)
    for subject, (commoner, rarer) in names.items():
        for number, file in enumerate(sorted(truth[subject])):
            table[file].append(commoner if number % 3 else rarer)
    photos.index(subset, tags=write_table(tmp_path / "tags.csv", table))
    assert {(merge.keyword, merge.into) for merge in photos.synonyms()} == {
        ("person", "people"),
        ("Pferd", "horse"),
        ("moutain", "mountains"),
    }


def test_an_article_gets_each_of_its_subjects_and_no_figure_of_speech(photos, truth):
    def proposed(text):
        return {Path(each.path).name for each in photos.match(text, 12)}

    tour = (
        "A week away\n\nMares and their foals graze in the meadow behind the house where we slept."
        "\n\nOn the second day an old steam train took us along the tracks and up into the hills."
        "\n\nFishing boats lie three deep along the quay, where they wait for the tide to turn."
    )
    found = proposed(tour)
    assert all(found & truth[subject] for subject in ("horses", "train", "boats"))
    assert proposed("In the evening we watched the sunset over the sea.") & truth["sunset"]
    assert not proposed("The bear market could wipe out a tenth of share prices.") & truth["bear"]


def test_the_labels_of_scenes_hold_for_their_photos(photos, subset, read_table, tmp_path):
    given = read_table("train")
    photos.index(subset, tags=write_table(tmp_path / "tags.csv", given))
    true, words = given | read_table("test"), {word for some in given.values() for word in some}
    shares = [
        mean(word in true[Path(photo.path).name] for photo in photos.photos(scene.ids))
        for scene in photos.scenes()
        for word in scene.label.split(", ")
        if word in words
    ]
    assert len(shares) >= 20
    assert mean(share >= 0.5 for share in shares) >= 0.95
