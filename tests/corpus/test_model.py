import zipfile

import numpy as np
import pytest
from themed_texts import THEMES, themed_texts

from pictopic.corpus import Corpus, TopicModel, counted
from pictopic.corpus.archive import Archive
from pictopic.corpus.model import METHODS, MODEL_FILE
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
    assert (loaded.examples, loaded.coherences) == (trained.examples, trained.coherences)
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


def test_plurals_count_with_their_singular_under_the_commoner_form():
    texts = ["mouse mice mice cities city city", "news new loss los", "shares bass bas"]
    corpus = Corpus.count(texts, language="en")
    totals = dict(zip(corpus.vocabulary, corpus.counts.sum(axis=0).A1, strict=True))
    assert totals == {"mice": 3, "city": 3} | dict.fromkeys(" ".join(texts[1:]).split(), 1)
    assert "mouse" in Corpus.count(texts, language="en", merge_plurals=False).vocabulary


@pytest.mark.parametrize(
    ("language", "text", "terms"),
    [
        ("de", "Hund Hunde Hund Katze Katzen Katze Haus Hau", ["hund", "katze", "haus", "hau"]),
        ("es", "flor flores flor gato gatos gatos", ["flor", "gatos"]),
    ],
)
def test_plurals_in_other_languages(language, text, terms):
    assert Corpus.count([text], language=language).vocabulary == terms


def test_a_saved_model_still_takes_either_form(tmp_path):
    TopicModel.train([*themed_texts(30), "seals"], n_topics=3, max_iter=20).save(tmp_path / "model")
    one, many = TopicModel.load(tmp_path / "model").infer(["seal", "seals"])
    assert many.any()
    assert np.array_equal(one, many)


def test_each_topic_has_a_name_coherence_and_typical_documents(model):
    for name, examples in zip(model.names, model.examples, strict=True):
        (theme,) = [theme for theme in THEMES if set(name.split(", ")) < set(theme)]
        assert len(examples) == 5
        assert all(text[4:].split(" and ")[0] in theme for text, _ in examples)
    assert min(model.coherences) > 0.5
    assert not TopicModel.train(themed_texts(9), n_topics=3, max_iter=5, examples=False).examples


def test_openings_come_from_all_over_a_large_corpus(monkeypatch):
    monkeypatch.setattr(counted, "_SAMPLED_DOCUMENTS", 4)
    corpus = Corpus.count([f"Title {n}\n\nseal\nice" for n in range(13)], language="en")
    assert corpus.openings == {n: f"Title {n}\nseal ice" for n in (0, 4, 8, 12)}


@pytest.mark.parametrize(("planted", "candidates"), [(3, "auto"), (8, "auto"), (5, [2, 5, 20])])
def test_the_planted_number_of_topics_is_chosen(planted, candidates):
    draw = np.random.default_rng(0)
    texts = [
        " ".join(f"t{draw.choice(pair)}w{word}" for word in draw.zipf(1.5, 40) % 30)
        for pair in draw.choice(planted, (200, 2))
    ]
    corpus = Corpus.count(texts, language="en", max_share=1)
    model = TopicModel.train(corpus, n_topics=candidates, max_iter=60)
    assert model.n_topics == planted
    assert planted < model.trials[-1].n_topics <= 50


@pytest.mark.parametrize(
    ("texts", "method", "reason"), [(30, "lsa", "no held-out fit"), (3, "lda", "too small")]
)
def test_the_number_cannot_always_be_chosen(texts, method, reason):
    with pytest.raises(PictopicError, match=reason):
        TopicModel.train(themed_texts(texts), method, "auto")
