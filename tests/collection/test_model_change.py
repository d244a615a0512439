import shutil

import numpy as np
import pytest
from colour_world import DIMENSION, ColourEncoder, write_photo
from PIL import Image

from pictopic import Collection
from pictopic.collection.ingest import new_vectors
from pictopic.collection.state import model as index_model
from pictopic.errors import ModelError


class WiderEncoder(ColourEncoder):
    """As good as the other, and with nothing in common with it."""

    name = identity = "wider"
    dimension = DIMENSION + 32

    def encode_images(self, images):
        return np.pad(super().encode_images(images), [(0, 0), (32, 0)])

    def encode_texts(self, texts):
        return np.pad(super().encode_texts(texts), [(0, 0), (32, 0)])


@pytest.fixture
def wider(tmp_path):
    (tmp_path / "wider").mkdir()
    return WiderEncoder(tmp_path / "wider")


@pytest.fixture
def indexed(collection, folder):
    for number in range(12):
        colour, keyword = ("red", "rose") if number % 2 else ("blue", "sea")
        write_photo(folder / f"{colour}{number}.jpg", colour, keywords=[keyword] * (number > 1))
    collection.index(folder)
    return collection


def found(collection, query):
    return {hit.path for hit in collection.search(query)}


def state(collection):
    searches = [found(collection, query) for query in ("blue", "rose", "-sea")]
    return list(collection.photos()), collection.history(), searches


def test_all_is_kept_and_open_readers_follow(indexed, folder, encoder, wider, monkeypatch):
    monkeypatch.setattr(
        index_model, "load_encoder", lambda name, device: {"colours": encoder, "wider": wider}[name]
    )
    indexed.remove_keyword("rose", [folder / "red3.jpg"])
    indexed.learn()
    with (
        Collection.open(indexed.folder) as reader,
        Collection.open(indexed.folder, model=encoder) as bound,
    ):
        before = state(reader)
        assert state(bound) == before
        assert reader.suggest(top=1)
        report = indexed.index(model=wider)
        assert (report.embedded, report.former_model) == (12, "colours")
        assert state(indexed) == state(reader) == before
        assert reader.suggest(top=1)
        assert reader.vectors().vectors.shape == (12, wider.dimension)
        with pytest.raises(ModelError, match="index --model colours"):
            bound.index()
    assert indexed.check() == []
    indexed.undo()
    assert str(folder / "red3.jpg") in found(indexed, "rose")


def test_a_plain_run_finishes_an_interrupted_move(indexed, wider, monkeypatch):
    before = state(indexed)

    def one_batch_and_stop(outcomes):
        yield [next(outcomes) for _ in range(5)]
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(new_vectors, "in_batches", one_batch_and_stop)
        with pytest.raises(KeyboardInterrupt):
            indexed.index(model=wider)
    with Collection.open(indexed.folder, model=wider) as again:
        assert len(found(again, "rose")) >= 5
        assert again.index().embedded == 7
        assert state(again) == before


def test_a_model_that_fails_costs_nothing(indexed, wider, tmp_path):
    before = state(indexed)
    with pytest.raises(ModelError, match="does not exist"):
        indexed.index(model=tmp_path / "typo")
    wider.encode_texts = None
    with pytest.raises(TypeError):
        indexed.index(model=wider)
    assert (indexed.index().embedded, state(indexed)) == (0, before)


def test_another_hub_name_is_refused_before_it_is_fetched(indexed, monkeypatch):
    monkeypatch.setattr(index_model, "load_encoder", None)
    with (
        Collection.open(indexed.folder, model="some/other") as other,
        pytest.raises(ModelError, match="cannot be mixed"),
    ):
        other.search("blue")


def test_photos_out_of_reach_wait_and_lose_nothing(indexed, folder, tmp_path, encoder, wider):
    drive = write_photo(tmp_path / "drive" / "away.jpg", "green", keywords=["leaf"]).parent
    indexed.index(drive)
    indexed.add_vectors([tmp_path / "no file"], np.eye(DIMENSION)[:1])
    before = indexed.vectors()
    away = drive.rename(tmp_path / "away")
    report = indexed.index(model=wider)
    assert (report.embedded, report.waiting_for_drive, report.waiting_for_vectors) == (12, 1, 1)
    assert str(drive / "away.jpg") in found(indexed, "leaf")
    away.rename(drive)
    write_photo(folder / "red1.jpg", "yellow")
    assert indexed.index().embedded == 2
    assert indexed.index(model=encoder).embedded == 1
    after = indexed.vectors()
    differs = ~np.isclose(before.vectors, after.vectors).all(axis=1)
    assert np.array(after.paths)[differs].tolist() == [str(folder / "red1.jpg")]


def test_kept_vectors_can_be_deleted_and_are_forgotten(indexed, folder, encoder, wider, tmp_path):
    indexed.index(model=wider)
    indexed.close()
    copy = shutil.copytree(indexed.folder, tmp_path / "copy")
    (copy / "vectors.bin").unlink()
    with Collection.open(copy) as photos:
        assert photos.index(model=encoder).embedded == 12
        photos.forget(folder)
    assert not any(any(path.read_bytes()) for path in copy.glob("vectors*.bin"))


def test_vectors_come_out_as_the_model_made_them(indexed, encoder, tmp_path):
    out = indexed.vectors()
    assert out.paths == [photo.path for photo in indexed.photos(out.ids.tolist())]
    with Image.open(out.paths[0]) as image:
        assert out.vectors[0] @ encoder.encode_images([image])[0] > 0.95
    some = indexed.vectors([3, 10**30, -1, 1])
    assert some.ids.tolist() == [3, 1]
    some.write(tmp_path / "out.npz")
    with np.load(tmp_path / "out.npz") as saved:
        assert (saved["paths"].tolist(), saved["model"]) == (some.paths, "colours")
        assert np.array_equal(saved["vectors"], some.vectors)


def test_an_empty_index_has_no_vectors(collection):
    assert len(collection.vectors().vectors) == 0
