import numpy as np
import pytest
from colour_world import COLOURS, ColourEncoder, write_photo
from PIL import Image

from pictopic import Collection
from pictopic.collection.groups.scenes import OTHER
from pictopic.errors import QueryError
from pictopic.media.features.regions import REGIONS

SUBJECTS = {"red": "Rose", "green": "Fern", "blue": "Zorblat"}


class RegionalEncoder(ColourEncoder):
    def encode_regions(self, image):
        scale = np.array(image.size * 2)
        return self.encode_images([image.crop(tuple(scale * box)) for box in REGIONS])


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("browsing")


@pytest.fixture(scope="module")
def photos(home):
    """Twelve photos of each colour. Three of each have no keywords."""
    for colour, subject in SUBJECTS.items():
        for number in range(12):
            keywords = [subject, "Gardens", f"Clients|{colour} ltd"] if number < 9 else []
            write_photo(home / "photos" / f"{colour}{number}.jpg", colour, keywords=keywords)
    with Collection.open(home / "index", model=RegionalEncoder(home)) as collection:
        collection.index(home / "photos")
        yield collection


def colours(paths):
    return {path.rpartition("/")[2].rstrip("0123456789.jpg") for path in paths}


def test_hits_are_grouped_under_the_owners_words_also_where_nobody_typed_them(photos):
    hits = photos.search("garden", cut_off=False)
    groups = photos.group(hits, "garden")
    found = {group.label: colours(hit.path for hit in group.hits) for group in groups}
    assert found == {subject: {colour} for colour, subject in SUBJECTS.items()}
    assert groups[0].hits[0] == hits[0]
    assert all(group.hits == [hit for hit in hits if hit in group.hits] for group in groups)
    assert sum(len(group.hits) for group in groups) == len(hits) == 36


def test_no_label_is_the_query(photos):
    groups = photos.group(photos.search(cut_off=False), "roses rating:5")
    assert {group.label for group in groups} == {"Fern", "Zorblat", OTHER}
    assert groups[-1].label == OTHER


def test_a_word_names_only_the_photos_that_have_it(tmp_path, folder):
    for number in range(24):
        keywords = ["Zebra"] * (number < 4) + ["Clients|Meridian Books"] * (number % 2)
        write_photo(
            folder / f"{number}.jpg", "yellow" if number < 4 else "green", keywords=keywords
        )
    with Collection.open(tmp_path / "index", model=ColourEncoder(tmp_path)) as photos:
        photos.index(folder)
        groups = photos.group(photos.search(cut_off=False))
    assert [(group.label, len(group.hits)) for group in groups] == [("Zebra", 4), (OTHER, 20)]


def test_hits_are_grouped_by_shoot(collection, folder):
    times = ["2019-03-25T08:00:00", "2019-03-25T09:30:00", "2019-03-25T20:00:00"]
    for number, taken in enumerate(times):
        write_photo(folder / "Trip" / f"{number}.jpg", taken=taken)
    for number in range(2):
        write_photo(folder / "2020-01-02 Studio" / f"{number}.jpg", taken="2020-01-02T10:00:00")
        write_photo(folder / "Scans" / f"{number}.jpg")
    write_photo(folder / "lone.jpg")
    collection.index(folder)
    groups = collection.group(collection.search(cut_off=False, sort="oldest"), by="shoot")
    assert [(group.label, len(group.hits)) for group in groups] == [
        ("2019-03-25 08:00, Trip", 2),
        ("2019-03-25 20:00, Trip", 1),
        ("2020-01-02 Studio", 2),
        ("Scans", 2),
        (OTHER, 1),
    ]
    assert collection.group([], by="shoot") == []
    with pytest.raises(QueryError, match="colour"):
        collection.group([], by="colour")


def test_few_hits_make_one_group_or_none(photos, collection):
    hits = photos.search("rose", limit=1)
    assert [group.hits for group in photos.group(hits)] == [hits]
    assert photos.group([]) == collection.scenes() == []


class Outdoors(ColourEncoder):
    def encode_texts(self, texts):
        for words, colour in ("brown bear", "green"), ("polar bear", "blue"), ("in fog", "blue"):
            texts = [text.replace(words, colour) for text in texts]
        return super().encode_texts(texts)


@pytest.mark.parametrize(
    ("on_blue", "expected"),
    [([], "polar bear in fog"), (["Polar"], "polar bear"), (["Eis"], "Eis")],
)
def test_everyday_words_name_untagged_photos_and_complete_keywords(
    tmp_path, folder, on_blue, expected
):
    for number in range(6):
        write_photo(folder / f"green{number}.jpg", "green")
        write_photo(folder / f"blue{number}.jpg", "blue", keywords=on_blue)
    with Collection.open(tmp_path / "index", model=Outdoors(tmp_path)) as photos:
        photos.index(folder)
        groups = photos.group(photos.search(cut_off=False), "bears")
    found = {group.label: colours(hit.path for hit in group.hits) for group in groups}
    assert found == {"brown bear": {"green"}, expected: {"blue"}}


@pytest.mark.parametrize("sample", [24, 1000])
def test_scenes_hold_every_photo_once_however_few_were_sampled(photos, monkeypatch, sample):
    monkeypatch.setattr("pictopic.collection.groups.scenes.SAMPLE_PHOTOS", sample)
    scenes = photos.scenes()
    assert sorted(photo for scene in scenes for photo in scene.ids) == list(range(1, 37))
    for scene in scenes:
        (colour,) = colours(photo.path for photo in photos.photos(scene.ids))
        assert scene.label.startswith(SUBJECTS[colour])
        assert scene.count == 12
        assert len(set(scene.covers) & set(scene.ids)) == 4


def test_a_region_frames_the_subject_of_a_known_or_a_private_word(photos, home, tmp_path):
    picture = Image.new("RGB", (64, 64), COLOURS["yellow"])
    picture.paste(COLOURS["red"], (32, 0, 64, 32))
    picture.paste(COLOURS["blue"], (0, 32, 32, 64))
    picture.save(tmp_path / "both.png")
    photos.index(tmp_path)
    photos.add_keyword("Zorblat", tmp_path / "both.png")
    try:
        assert photos.region(37, "red") == (0.5, 0, 1, 0.5)
        assert photos.region(37, "zorblat") == (0, 0.5, 0.5, 1)
        assert photos.region(1, "yellow") is None
        with pytest.raises(QueryError, match="99"):
            photos.region(99, "red")
    finally:
        photos.forget(tmp_path)
