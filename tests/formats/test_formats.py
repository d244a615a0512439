"""Files that an earlier pictopic wrote must still open whole. `make.py` writes today's."""

import shutil
from pathlib import Path

import pytest
from themed_texts import THEMES

from pictopic import Collection
from pictopic.corpus import TopicModel

HERE = Path(__file__).parent


def numbers(found):
    return sorted(int(Path(each.path).stem) for each in found)


@pytest.mark.parametrize("version", [1])
def test_an_index(version, tmp_path, encoder):
    shutil.unpack_archive(HERE / f"index-{version}.zip", tmp_path / "index")
    with Collection.open(tmp_path / "index", model=encoder) as photos:
        status = photos.status()
        assert (status.photos, status.folders, status.tables) == (24, ["/photos"], ["/tags.csv"])
        assert status.failed == [("/photos/empty.jpg", "the file is empty")]
        assert status.vocabulary.learned, "the learned files were not understood"
        assert numbers(photos.search("tromsø rating:4 after:2020 keyword:colours|red")) == [0]
        assert numbers(photos.search("green")) == [1, 5, 9, 13, 17, 21]
        assert 4 not in numbers(photos.search("red"))
        [offer] = photos.suggest("/photos/22.jpg", top=1)
        assert offer.suggestions[0].keyword == "blue"
        assert photos.check() == []

        labels = [action.label for action in photos.history()]
        assert labels == ["add Trips|Oslo", "remove red", "merge auto into car"]
        assert (photos.keywords()["car",], photos.keywords()["Trips", "Oslo"]) == (2, 1)
        photos.undo()
        assert numbers(photos.search("keyword:auto")) == [1]


@pytest.mark.parametrize("version", [1, 2])
def test_a_topic_model(version):
    model = TopicModel.load(HERE / f"topics-{version}.model")
    found = {frozenset(topic.words) for topic in model.topics(9)}
    assert found == {frozenset(" ".join(theme).split()) for theme in THEMES}
    assert ("polar", "bear") in model.collocations
    (mixture,) = model.infer(["A walrus and a seal on the ice"])
    assert "tundra" in model.topic(mixture.argmax()).words
