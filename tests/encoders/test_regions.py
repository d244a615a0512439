import numpy as np
import pytest
from encoders.test_towers import Reference
from tiny_model import write_tiny_model

from pictopic.encoders import load_encoder
from pictopic.encoders.siglip.checkpoint import Checkpoint
from pictopic.errors import ModelError
from pictopic.media.features.regions import REGIONS


class RegionReference(Reference):
    """Pools only the patches inside a box. A patch is listed once for each quarter inside."""

    def norm(self, x, name):
        return super().norm(x[self.patches] if name.endswith("post_layernorm") else x, name)

    def region(self, image, box):
        left, top, right, bottom = (round(8 * edge) for edge in box)
        quarters = np.arange(16).reshape(4, 4).repeat(2, axis=0).repeat(2, axis=1)
        self.patches = quarters[top:bottom, left:right].ravel()
        return self.image(image)


@pytest.mark.parametrize(("which", "error"), [(0, 0.1), (1, 1e-3)], ids=["int8", "float32"])
def test_region_vectors_match_the_reference(tiny_folder, tiny_pair, pictures, which, error):
    encoder, reference = tiny_pair[which], RegionReference(tiny_folder)
    expected = [reference.region(pictures[0], box) for box in REGIONS]
    vectors = encoder.encode_regions(pictures[0])
    assert np.linalg.norm(vectors - expected, axis=1).mean() < error
    assert np.linalg.norm(vectors[0] - encoder.encode_images(pictures[:1])) < error


def test_regions_are_converted_on_demand_from_the_same_weights(
    tmp_path, empty_cache, pictures, monkeypatch
):
    encoder = load_encoder(str(write_tiny_model(tmp_path)))
    assert not (encoder.cache_dir / "regions-int8").exists()
    monkeypatch.setattr(Checkpoint, "digest", lambda _: "other weights")
    with pytest.raises(ModelError, match="weights are no longer"):
        encoder.encode_regions(pictures[0])
