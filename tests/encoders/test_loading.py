import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from tiny_model import write_tiny_model

from pictopic.encoders import load_encoder
from pictopic.encoders.siglip import convert
from pictopic.encoders.siglip.checkpoint import Checkpoint
from pictopic.errors import ModelError

pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture
def folder(tiny_folder, tmp_path):
    return shutil.copytree(tiny_folder, tmp_path / "modèle copy")


@pytest.mark.parametrize(
    "file", ["config.json", "preprocessor_config.json", "tokenizer.model", "model.safetensors"]
)
@pytest.mark.parametrize("fault", ["missing", "cut short"])
def test_a_bad_file_is_named(folder, file, fault):
    if fault == "missing":
        (folder / file).unlink()
    else:
        (folder / file).write_bytes((folder / file).read_bytes()[:40])
    with pytest.raises(ModelError, match=file):
        load_encoder(str(folder))


def test_bad_names_and_devices_are_explained(folder):
    with pytest.raises(ModelError, match="does not exist"):
        load_encoder(str(folder / "absent"))
    with pytest.raises(ModelError, match=r"'abacus' is not available.*cpu"):
        load_encoder(str(folder), device="abacus")


def test_identity_follows_the_weights_not_the_files(folder, tiny_pair, tmp_path):
    tensors = load_file(folder / "model.safetensors")
    (folder / "model.safetensors").unlink()
    shards = {key: f"part{i % 2}.safetensors" for i, key in enumerate(tensors)}
    for shard in set(shards.values()):
        save_file({key: tensors[key] for key in tensors if shards[key] == shard}, folder / shard)
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    assert load_encoder(str(folder)).identity == tiny_pair[0].identity
    (folder / "model.safetensors.index.json").unlink()
    write_tiny_model(folder, seed=1)
    assert load_encoder(str(folder)).identity != tiny_pair[0].identity


def test_bfloat16_weights_are_read(folder):
    tensors = load_file(folder / "model.safetensors")
    halved = {key: tensor.astype(ml_dtypes.bfloat16) for key, tensor in tensors.items()}
    save_file(halved, folder / "model.safetensors")
    key = "text_model.head.weight"
    np.testing.assert_allclose(Checkpoint(folder, "tiny").tensor(key), tensors[key], rtol=0.01)


def test_an_interrupted_or_half_deleted_conversion_is_redone(folder, tiny_pair, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(convert, "text_tower", interrupt)
        with pytest.raises(KeyboardInterrupt):
            load_encoder(str(folder))
    load_encoder(str(folder)).files.token_table.write_bytes(b"")
    vectors = load_encoder(str(folder)).encode_texts(["dog"])
    np.testing.assert_allclose(vectors, tiny_pair[0].encode_texts(["dog"]), atol=1e-6)


def test_two_at_once_convert_once(folder, capsys):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(load_encoder, [str(folder)] * 2)
    assert first.cache_dir == second.cache_dir
    assert capsys.readouterr().err.count("Preparing") == 1


def test_float32_takes_over_where_int8_goes_wrong(folder, tiny_pair, pictures, capsys):
    encoder = load_encoder(str(folder))
    graph = encoder.files.graph("image", "int8")
    other = load_encoder(str(write_tiny_model(folder.with_name("other"), seed=1)))
    for file in other.cache_dir.glob(f"{graph.stem}.*"):
        shutil.copy(file, encoder.cache_dir)
    encoder.files.write_manifest()
    np.testing.assert_array_equal(
        encoder.encode_images(pictures), tiny_pair[1].encode_images(pictures)
    )
    assert "using float32" in capsys.readouterr().err


def test_a_text_query_imports_nothing_heavy(folder):
    load_encoder(str(folder))
    script = (
        "import sys; from pictopic.encoders import load_encoder;"
        "load_encoder(sys.argv[1]).encode_texts(['dog']); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script, folder], text=True).split()
    assert "onnxruntime" in modules
    assert not {"onnx", "huggingface_hub", "sklearn", "PIL", "safetensors"} & set(modules)
