import dataclasses
import zipfile

import lxml.html
import numpy as np
import pytest
from themed_texts import THEMES, themed_texts

from pictopic.corpus import Corpus, TopicModel
from pictopic.corpus.archive import Archive
from pictopic.corpus.model import METHODS, MODEL_FILE
from pictopic.corpus.page import write_topic_page
from pictopic.errors import FileError, PictopicError


def test_planted_themes_and_phrases_are_found(model):
    found = {frozenset(topic.words) for topic in model.topics(9)}
    assert found == {frozenset(" ".join(theme).split()) for theme in THEMES}
    assert set(model.collocations) == {("polar", "bear"), ("stock", "market"), ("grand", "piano")}
    (mixture,) = model.infer(["A WALRUS and a seal on the ice"])
    assert "tundra" in model.topic(mixture.argmax()).words


def test_a_text_with_no_known_word_has_no_topics(model):
    assert model.infer(["", "quantum", "seal"]).sum(axis=1) == pytest.approx([0, 0, 1])
    assert model.infer([]).shape == (0, 3)


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_model_infers_the_same(tmp_path, method):
    corpus = Corpus.count(themed_texts(30), stop_words=["Walrus"])
    trained = TopicModel.train(corpus, method, 3, max_iter=5)
    trained.save(tmp_path / "model")
    loaded = TopicModel.load(tmp_path / "model")
    assert np.array_equal(loaded.infer(themed_texts(5, 4)), trained.infer(themed_texts(5, 4)))
    assert loaded.topics() == trained.topics()
    assert loaded.analyzer("the walrus cub") == ["cub"]
    assert loaded.collocations == pytest.approx(trained.collocations, abs=0.01)


@pytest.mark.parametrize(
    ("texts", "settings", "reason"),
    [
        ([], {}, "no documents"),
        (["the 12", ""], {}, "no words"),
        (["seal", "bank"], {"min_documents": 2}, "at least 2"),
    ],
)
def test_nothing_to_learn_from(texts, settings, reason):
    with pytest.raises(PictopicError, match=reason):
        Corpus.count(texts, **settings)


def test_the_vocabulary_keeps_the_commonest_terms():
    corpus = Corpus.count(["cub seal", "seal ice", "ice seal"], max_terms=2)
    assert corpus.vocabulary == ["seal", "ice"]


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:300] + bytes(20) + data[320:], "damaged"),
        (lambda data: b"id,text\n", "no pictopic topic model"),
    ],
)
def test_a_damaged_file_is_named(tmp_path, model, damage, reason):
    path = tmp_path / "model"
    model.save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(FileError, match=reason):
        TopicModel.load(path)


def test_another_version_is_refused(tmp_path, model):
    Archive(MODEL_FILE.kind, version=99).write(tmp_path / "model", *model.parts())
    with pytest.raises(FileError, match="format 99"):
        TopicModel.load(tmp_path / "model")


def test_parts_that_disagree_count_as_damage(tmp_path, model):
    header, arrays = model.parts()
    MODEL_FILE.write(tmp_path / "model", header | {"settings": {"n_components": 40}}, arrays)
    with pytest.raises(FileError, match="number of topics"):
        TopicModel.load(tmp_path / "model")


def test_a_pickled_array_is_not_loaded(tmp_path, model):
    model.save(tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model", "a") as archive, archive.open("x.npy", "w") as member:
        np.save(member, np.array([{}]))
    with pytest.raises(FileError, match="damaged"):
        TopicModel.load(tmp_path / "model")


def test_saving_never_overwrites_another_kind_of_file(tmp_path, model):
    (tmp_path / "corpus.csv").write_text("text\nseal")
    with pytest.raises(FileError, match="choose another name"):
        model.save(tmp_path / "corpus.csv")
    assert (tmp_path / "corpus.csv").read_text() == "text\nseal"


def test_a_failed_save_keeps_the_old_model(tmp_path, model, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(28, "No space left on device")

    model.save(tmp_path / "model")
    monkeypatch.setattr(np, "save", full_disk)
    with pytest.raises(FileError, match="No space"):
        model.save(tmp_path / "model")
    assert [file.name for file in tmp_path.iterdir()] == ["model"]
    assert TopicModel.load(tmp_path / "model").topics() == model.topics()


def test_the_page_maps_correlations_and_keeps_words_as_text(tmp_path):
    trained = TopicModel.train(themed_texts(30), "ctm", 3, max_iter=5)
    marked = dataclasses.replace(trained, vocabulary=[f"<img>{w}" for w in trained.vocabulary])
    write_topic_page(tmp_path / "topics.html", marked)
    page = lxml.html.parse(tmp_path / "topics.html")
    assert len(page.xpath("//article")) == len(page.xpath("//svg//text")) == 3
    assert page.xpath("//svg//rect")
    assert not page.xpath("//img")
