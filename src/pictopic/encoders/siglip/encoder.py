"""The SigLIP encoder."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from pictopic.arrays import Floats, unit_rows
from pictopic.encoders.cache import (
    ConvertedModel,
    Converter,
    Tower,
    cache_folder,
    convert_once,
    model_name,
)
from pictopic.encoders.defaults import DEFAULT_MODEL
from pictopic.encoders.onnx.accuracy import is_accurate
from pictopic.encoders.onnx.runtime import ALL_CORES, CPU, Session, find_provider
from pictopic.encoders.scales import SIGLIP_SCALES
from pictopic.encoders.siglip.inputs import TextInput, image_patches
from pictopic.parallel import core_count, on_all_cores

if TYPE_CHECKING:
    from PIL.Image import Image


class SiglipEncoder:
    """A `RegionEncoder` whose towers are each loaded when first used."""

    scales = SIGLIP_SCALES

    def __init__(self, model: str, device: str, exact: bool) -> None:
        self._provider = find_provider(device)
        self._exact = exact or self._provider != CPU
        self.name = model_name(model)
        self.files = _converted(self.name)
        self.identity = self.files.identity
        self.dimension = self.files.dimension
        self.image_size = self.files.image_size
        self.cache_dir = self.files.folder
        self._image_lock, self._text_lock = threading.Lock(), threading.Lock()
        self._regions_lock = threading.Lock()
        self._image: Session | None = None
        self._regions: Session | None = None
        self._text_input: TextInput | None = None
        self._text: dict[int, Session] = {}

    def encode_images(self, images: Sequence[Image]) -> Floats:
        if not len(images):
            return np.empty((0, self.dimension), np.float32)
        return self._image_tower().vectors(image_patches(image, self.files) for image in images)

    def encode_regions(self, image: Image) -> Floats:
        return self._region_tower().vectors([image_patches(image, self.files)])

    def encode_texts(self, texts: Sequence[str]) -> Floats:
        if not len(texts):
            return np.empty((0, self.dimension), np.float32)
        # A core a text is the faster way, if there are enough of them.
        in_parallel = len(texts) >= core_count() > 1 and self._provider == CPU
        text_input, session = self._text_tower(1 if in_parallel else ALL_CORES)

        def encode(text: str) -> Floats:
            return session.vectors(map(text_input.embed, text_input.token_ids(text))).sum(axis=0)

        sums = on_all_cores(encode, texts) if in_parallel else list(map(encode, texts))
        return unit_rows(np.array(sums))

    def reconvert_if_damaged(self, prefixes: tuple[str, ...] = ("",)) -> bool:
        """Convert the model again if its files are damaged. Returns whether they were."""
        if damaged := self.files.discard_if_damaged(prefixes):
            # Windows deletes no file that is still mapped.
            self._image, self._text_input, self._text = None, None, {}
            self.files = _converted(self.name)
        return damaged

    def _image_tower(self) -> Session:
        with self._image_lock:
            if not self._image:
                # A wrong vector would be stored for good, so these weights are always verified.
                self.reconvert_if_damaged(
                    ("image-float32",) if self._exact else ("image-int8", "image-probes")
                )
                self._image = self._open(self.files, "image", threads=1)
            return self._image

    def _region_tower(self) -> Session:
        with self._regions_lock:
            if not self._regions:
                files = _converted_regions(self.name, self.files)
                self._regions = self._open(files, "image", threads=1)
            return self._regions

    def _text_tower(self, threads: int) -> tuple[TextInput, Session]:
        with self._text_lock:
            try:
                return self._open_text(threads)
            except Exception:  # verifying every time would double a cold search
                if not self.reconvert_if_damaged():
                    raise
                return self._open_text(threads)

    def _open_text(self, threads: int) -> tuple[TextInput, Session]:
        self._text_input = self._text_input or TextInput(self.files)
        if threads not in self._text:
            self._text[threads] = self._open(self.files, "text", threads)
        return self._text_input, self._text[threads]

    def _open(self, files: ConvertedModel, tower: Tower, threads: int) -> Session:
        if not self._exact:
            fast = Session(files.graph(tower, "int8"), threads=threads)
            if is_accurate(fast, files, tower):
                return fast
        return Session(files.graph(tower, "float32"), self._provider, threads)


def load_encoder(
    model: str = DEFAULT_MODEL, device: str = "cpu", *, exact: bool = False
) -> SiglipEncoder:
    """Opens a SigLIP model by hub name or folder, downloading and converting it on first use.

    On the CPU it runs in int8 unless `exact` asks for float32. Other devices run float32.
    """
    return SiglipEncoder(model, device, exact)


def _converted(name: str) -> ConvertedModel:
    return convert_once(name, cache_folder("models", name), _load_converter)


def _converted_regions(name: str, whole: ConvertedModel) -> ConvertedModel:
    load = partial(_load_converter, regions_of=whole)
    return convert_once(name, whole.folder / "regions", load, f"the region vectors of {name}")


def _load_converter(name: str, regions_of: ConvertedModel | None = None) -> Converter:
    from pictopic.encoders.siglip.convert import converter

    return converter(name, regions_of)
