import json

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from pictopic.encoders.defaults import ENGLISH_MODEL, MULTILINGUAL_MODEL
from pictopic.encoders.sentences import BertEncoder
from pictopic.errors import ModelError

WORDS = ["[UNK]", "[CLS]", "[SEP]", "a", "of", "this", "is", "photo", "the", "tiger", "."]
WIDTH, HEADS, LENGTH = 32, 2, 20
BLOCK = "encoder.layer.0"


@pytest.fixture
def tiny_bert(tmp_path, monkeypatch):
    monkeypatch.setenv("PICTOPIC_CACHE", str(tmp_path / "cache"))
    folder, draw = tmp_path / "bert", np.random.default_rng(0).normal
    folder.mkdir()
    rows = {"word": len(WORDS), "position": LENGTH, "token_type": 2}
    weights = {f"embeddings.{k}_embeddings.weight": draw(size=(n, WIDTH)) for k, n in rows.items()}
    for owner in ("embeddings", f"{BLOCK}.attention.output", f"{BLOCK}.output"):
        weights[f"{owner}.LayerNorm.weight"] = draw(1, 0.2, WIDTH)
        weights[f"{owner}.LayerNorm.bias"] = draw(0, 0.2, WIDTH)
    attention = [f"attention.self.{part}" for part in ("query", "key", "value")]
    for name in (*attention, "attention.output.dense", "intermediate.dense", "output.dense"):
        weights[f"{BLOCK}.{name}.weight"] = draw(0, 0.2, (WIDTH, WIDTH))
        weights[f"{BLOCK}.{name}.bias"] = draw(0, 0.2, WIDTH)
    save_file({k: x.astype(np.float32) for k, x in weights.items()}, folder / "model.safetensors")
    config = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12}
    config |= {"hidden_size": WIDTH, "num_attention_heads": HEADS, "num_hidden_layers": 1}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "sentence_bert_config.json").write_text(json.dumps({"max_seq_length": LENGTH}))
    tokenizer = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def reference_vector(weights, text):
    def linear(x, name):
        return x @ weights[f"{BLOCK}.{name}.weight"].T + weights[f"{BLOCK}.{name}.bias"]

    def norm(x, owner):
        x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return x * weights[f"{owner}.LayerNorm.weight"] + weights[f"{owner}.LayerNorm.bias"]

    ids = [1, *map(WORDS.index, text.split()), 2]
    words, places, kinds = (
        weights[f"embeddings.{k}_embeddings.weight"] for k in ("word", "position", "token_type")
    )
    x = norm(words[ids] + places[: len(ids)] + kinds[0], "embeddings")
    q, k, v = (
        linear(x, f"attention.self.{part}").reshape(len(ids), HEADS, -1).swapaxes(0, 1)
        for part in ("query", "key", "value")
    )
    mixed = softmax(q @ k.swapaxes(1, 2) / np.sqrt(WIDTH / HEADS), axis=2) @ v
    x += linear(mixed.swapaxes(0, 1).reshape(-1, WIDTH), "attention.output.dense")
    x = norm(x, f"{BLOCK}.attention.output")
    hidden = linear(x, "intermediate.dense")
    x += linear(hidden * (1 + erf(hidden / np.sqrt(2))) / 2, "output.dense")
    mean = norm(x, f"{BLOCK}.output").mean(axis=0)
    return mean / np.linalg.norm(mean)


@pytest.mark.parametrize(("exact", "least"), [(True, 0.99999), (False, 0.995)])
def test_vectors_are_those_of_bert(tiny_bert, exact, least):
    texts, weights = ["this is a tiger .", "photo", ""], load_file(tiny_bert / "model.safetensors")
    expected = [reference_vector(weights, text) for text in texts]
    assert np.vecdot(BertEncoder(str(tiny_bert), exact).encode(texts), expected).min() > least


def test_a_vector_depends_on_all_of_its_text_and_on_no_other(tiny_bert):
    encoder = BertEncoder(str(tiny_bert))
    first, second = "the " * 40 + "tiger", "the " * 40 + "photo"
    vectors = encoder.encode([first, second, "half a character \ud800"])
    assert np.array_equal(vectors[:1], encoder.encode([first]))
    assert not np.array_equal(vectors[0], vectors[1])
    assert encoder.encode([]).shape == (0, WIDTH)


@pytest.mark.parametrize(
    ("file", "content"), [("config.json", '{"model_type": "t5"}'), ("model.safetensors", "cut")]
)
def test_another_or_a_damaged_model_is_refused(tiny_bert, file, content):
    (tiny_bert / file).write_text(content)
    with pytest.raises(ModelError, match="BERT sentence model"):
        BertEncoder(str(tiny_bert))


@pytest.mark.real_model
@pytest.mark.parametrize(
    ("model", "paraphrase"),
    [(ENGLISH_MODEL, "A kitten naps on the couch"), (MULTILINGUAL_MODEL, "Con mèo ngủ trên ghế")],
)
def test_the_real_models_know_a_paraphrase(model, paraphrase):
    texts = ["The cat sleeps on the sofa", paraphrase, "Interest rates rose again"]
    fast, exact = BertEncoder(model).encode(texts), BertEncoder(model, exact=True).encode(texts)
    assert np.vecdot(fast, exact).min() > 0.99
    assert fast[0] @ fast[1] > 0.5 > 0.2 > fast[0] @ fast[2]
