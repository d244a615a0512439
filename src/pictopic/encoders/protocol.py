"""What the rest of pictopic needs from an image-text model."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, runtime_checkable

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from PIL.Image import Image


class Encoder(Protocol):
    """Maps photos and texts to unit vectors in one space. Safe to share between threads."""

    name: str
    """The hub name or absolute folder that `load_encoder` takes to get this model again."""
    identity: str
    """A digest of the weights. Vectors are comparable only if it is the same."""
    dimension: int
    image_size: int
    cache_dir: Path
    """The folder of this model's converted files, where derived files may be kept too."""

    def encode_images(self, images: Sequence[Image]) -> NDArray[np.float32]:
        """One row an image, of any size. A call uses one core, so run one thread a core."""

    def encode_texts(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row a text, of any length. A call uses all cores."""


@runtime_checkable
class RegionEncoder(Encoder, Protocol):
    """An encoder that can also describe the parts of a photo."""

    def encode_regions(self, image: Image) -> NDArray[np.float32]:
        """One row for each of the 1 + 5 + 21 boxes in `pictopic.media.features.regions.REGIONS`."""


class BatchEncoder(Encoder):
    """An encoder whose images can be prepared by the processes that decode them.

    Indexing then bypasses `encode_images`, so an encoder must opt in by inheriting. As a protocol,
    this would also match a wrapper that only forwards what it does not define.
    """

    @property
    @abstractmethod
    def prepare_image(self) -> Callable[[Image], NDArray[np.uint8]]:
        """It can be pickled."""

    @property
    @abstractmethod
    def batch_size(self) -> int:
        """The number of images that it likes to get in one call."""

    @abstractmethod
    def encode_prepared(self, images: Iterable[NDArray[np.uint8]]) -> NDArray[np.float32]: ...
