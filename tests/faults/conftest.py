import shutil
from pathlib import Path

import pytest
from cli.conftest import pictopic, tiny_model  # noqa: F401
from colour_world import COLOURS, ColourEncoder, write_photo

from pictopic import Collection


class Archive:
    """Twenty photos with keywords in files and in a table, and a place for their index."""

    def __init__(self, home):
        self.home, self.folder, self.index = home, home / "photos", home / "index"
        self.encoder = ColourEncoder(home.parent)
        for number, colour in enumerate([*COLOURS] * 5):
            keywords = [f"Colours|{colour}"] * (number < 16)
            write_photo(self.photo(number), colour, keywords=keywords)
        self.table = home / "tags.csv"
        self.table.write_text("file,keywords\n0.jpg,garden\n1.jpg,garden; auto\n7.jpg,car\n")

    def photo(self, number):
        return self.folder / ("spring" if number % 2 else "autumn") / f"{number}.jpg"

    def open(self, index=None):
        return Collection.open(index or self.index, model=self.encoder)

    def scan(self):
        with self.open() as photos:
            return photos.index(self.folder, tags=self.table)

    def decide(self):
        with self.open() as photos:
            photos.add_keyword("Trips|Oslo", self.folder / "spring")
            photos.remove_keyword("red", self.photo(0))
            photos.merge_keywords("auto", into="car")

    def keywords(self, index=None):
        with self.open(index) as photos:
            return {photo.path: {*photo.keywords, *photo.hierarchy} for photo in photos.photos()}

    def state(self):
        """All that a user can see: keywords, what the pixels and learning find, and failures."""
        with self.open() as photos:
            found = [{hit.path for hit in photos.search(colour)} for colour in COLOURS]
            suggested = {
                offer.path: [each.keyword for each in offer.suggestions]
                for offer in photos.suggest(top=1)
            }
            return self.keywords(), found, suggested, photos.status()

    def recovered(self, name="recovered"):
        """The keywords of a new index that has imported the backup."""
        with self.open(self.home / name) as photos:
            photos.index(self.folder, tags=self.table)
            photos.import_decisions(self.index / "decisions-backup.jsonl")
        return self.keywords(self.home / name)

    def files(self):
        paths = filter(Path.is_file, self.folder.rglob("*"))
        return {path: path.read_bytes() for path in paths}

    def save(self):
        shutil.copytree(self.home, self.home.with_name("saved"))

    def restore(self):
        shutil.rmtree(self.home)
        shutil.copytree(self.home.with_name("saved"), self.home)


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path / "home")


@pytest.fixture
def decided(archive):
    """Indexed, with decisions, and learned."""
    archive.scan()
    archive.decide()
    archive.scan()
    return archive
