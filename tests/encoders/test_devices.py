"""The way to a GPU, with the CPU's kernels standing in for it."""

import numpy as np
import pytest
from colour_world import COLOURS, write_photo

from pictopic import Collection
from pictopic.encoders import load_encoder
from pictopic.encoders.onnx import runtime
from pictopic.errors import ModelError

GPU = "MIGraphXExecutionProvider"


@pytest.fixture
def gpu(monkeypatch, tmp_path):
    """Records each run on it. `spoils` names the graphs for which it gives noise."""
    onnxruntime = runtime._onnxruntime()

    class Session(onnxruntime.InferenceSession):
        runs, spoils, starts = list(), (), True  # noqa: C408

        def __init__(self, graph, options, providers, **others):
            super().__init__(graph, options, providers=[runtime.CPU], **others)
            self.graph, self.on_gpu = graph.stem, providers == [GPU] and self.starts

        def get_providers(self):
            return [GPU] * self.on_gpu + [runtime.CPU]

        def run(self, names, inputs):
            outputs = super().run(names, inputs)
            if self.on_gpu:
                self.runs.append((self.graph, len(inputs["input"])))
            return [outputs[0] * np.nan] if self.on_gpu and self.graph in self.spoils else outputs

    monkeypatch.setenv("PICTOPIC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [GPU, runtime.CPU])
    monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
    return Session


def test_only_what_the_cpu_runs_is_kept(tiny_pair, tiny_folder, tmp_path, monkeypatch, pictures):
    monkeypatch.setenv("PICTOPIC_CACHE", str(tmp_path))
    encoder = load_encoder(str(tiny_folder), "cpu")
    encoder.encode_images(pictures), encoder.encode_texts(["dog"])
    assert {path.stem for path in tmp_path.rglob("*.onnx")} == {"image-int8", "text-int8"}


def test_batches_run_in_float16_and_stay_with_their_photos(gpu, tiny_folder, folder, tmp_path):
    paths = [write_photo(folder / f"{n}.jpg", colour) for n, colour in enumerate([*COLOURS] * 40)]
    paths[7].write_bytes(paths[7].read_bytes()[:-400] + b"\xff\xc4" * 200)
    vectors = []
    for name, encoder in {
        "gpu": load_encoder(str(tiny_folder)),
        "cpu": load_encoder(str(tiny_folder), "cpu", exact=True),
    }.items():
        with Collection.open(tmp_path / name, model=encoder) as photos:
            assert photos.index(folder).embedded == 159
            ids = [photo.id for photo in photos.photos()]
            vectors.append(photos._store.vectors.open().read(np.array(ids)))
    assert {graph for graph, _ in gpu.runs} == {"image-float16"}
    assert max(size for _, size in gpu.runs[1:]) > 1
    assert np.abs(vectors[0] - vectors[1]).max() < 0.02


@pytest.mark.parametrize("spoils", [["image-float16"], ["image-float16", "image-float32"]])
def test_wrong_vectors_are_never_used(gpu, tiny_folder, pictures, spoils, capsys):
    gpu.spoils = spoils
    exact = load_encoder(str(tiny_folder), "cpu", exact=True).encode_images(pictures)
    assert np.vecdot(load_encoder(str(tiny_folder)).encode_images(pictures), exact).min() > 0.98
    assert ("Using the CPU" in capsys.readouterr().err) == (len(spoils) == 2)


def test_a_gpu_that_does_not_start_is_an_error_only_if_it_was_asked_for(
    gpu, tiny_folder, pictures, capsys
):
    gpu.starts = False
    assert len(load_encoder(str(tiny_folder)).encode_images(pictures)) == len(pictures)
    assert "check its drivers" in capsys.readouterr().err
    with pytest.raises(ModelError, match="did not start"):
        load_encoder(str(tiny_folder), "migraphx").encode_images(pictures)
