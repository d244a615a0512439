import numpy as np
import pytest
from PIL import Image
from tiny_model import write_tiny_model

from pictopic.encoders import load_encoder


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    return write_tiny_model(tmp_path_factory.mktemp("model"))


@pytest.fixture(scope="session")
def tiny_pair(tiny_folder, tmp_path_factory):
    """The tiny model in int8 and in float32."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PICTOPIC_CACHE", str(tmp_path_factory.mktemp("cache")))
        return load_encoder(str(tiny_folder)), load_encoder(str(tiny_folder), exact=True)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PICTOPIC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def pictures():
    rng = np.random.default_rng(1)
    shapes = [(3, 3, 3), (32, 32, 3), (20, 90, 3), (1, 1, 3)]
    return [Image.fromarray(rng.integers(0, 256, shape, np.uint8)) for shape in shapes]
