"""The SigLIP encoder."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pictopic.arrays import Floats, unit_rows
from pictopic.encoders.cache import (
    ConvertedModel,
    Converter,
    Output,
    Precision,
    cache_folder,
    convert_once,
    model_name,
    tower_of,
)
from pictopic.encoders.defaults import DEFAULT_MODEL
from pictopic.encoders.onnx.accuracy import LEAST_COSINE, is_accurate, probe_agreement
from pictopic.encoders.onnx.runtime import (
    ALL_CORES,
    AUTO,
    CPU,
    Session,
    find_provider,
    installed_gpu_provider,
)
from pictopic.encoders.protocol import BatchEncoder
from pictopic.encoders.scales import SIGLIP_SCALES
from pictopic.encoders.siglip.inputs import TextInput, image_patches
from pictopic.errors import ModelError
from pictopic.parallel import core_count, on_all_cores

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from PIL.Image import Image

_FEW_TEXTS = 4


class SiglipEncoder(BatchEncoder):
    """A `RegionEncoder` whose towers are each loaded when first used."""

    scales = SIGLIP_SCALES

    def __init__(self, model: str, device: str, exact: bool) -> None:
        self._provider = AUTO if device.lower() == AUTO else find_provider(device)
        self._exact = exact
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
        return self.encode_prepared(map(self.prepare_image, images))

    @property
    def prepare_image(self) -> Callable[[Image], NDArray[np.uint8]]:
        return partial(image_patches, model=self.files)

    @property
    def batch_size(self) -> int:
        return self._image_tower().batch_size

    def encode_prepared(self, images: Iterable[NDArray[np.uint8]]) -> Floats:
        return self._image_tower().vectors(images)

    def encode_regions(self, image: Image) -> Floats:
        return self._region_tower().vectors([image_patches(image, self.files)])

    def encode_texts(self, texts: Sequence[str]) -> Floats:
        if not len(texts):
            return np.empty((0, self.dimension), np.float32)
        # A core a text is the faster way, if there are enough of them.
        in_parallel = len(texts) >= core_count() > 1
        if len(texts) <= _FEW_TEXTS and self._text.keys() == {ALL_CORES}:
            in_parallel = False  # opening a second session would cost more than it saves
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
                self.reconvert_if_damaged(("image-int8", "image-probes"))
                self._image = self._open_image()
            return self._image

    def _region_tower(self) -> Session:
        with self._regions_lock:
            if not self._regions:
                self._regions = self._open_on_cpu("regions", threads=1)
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
            self._text[threads] = self._open_on_cpu("text", threads)
        return self._text_input, self._text[threads]

    def _open_image(self) -> Session:
        provider = installed_gpu_provider() if self._provider == AUTO else self._provider
        if provider and provider != CPU:
            try:
                return self._open_on_device(provider)
            except ModelError as error:
                if self._provider != AUTO:
                    raise
                print(f"Using the CPU, because {error}", file=sys.stderr)
        return self._open_on_cpu("image", threads=1)

    def _open_on_device(self, provider: str) -> Session:
        """Checked on every start, since a driver can change at any time."""
        precisions: list[Precision] = ["float32"] if self._exact else ["float16", "float32"]
        for precision in precisions:
            session = Session(self.graph("image", precision), provider)
            if (cosine := probe_agreement(session, self.files, "image")) >= LEAST_COSINE:
                return session
        raise ModelError(f"{provider} gives wrong vectors (cosine {cosine:.3f})")

    def _open_on_cpu(self, output: Output, threads: int) -> Session:
        if not self._exact:
            files, tower = self._files_of(output, "int8"), tower_of(output)
            fast = Session(files.graph(tower, "int8"), threads=threads)
            if is_accurate(fast, files, tower):
                return fast
        return Session(self.graph(output, "float32"), threads=threads)

    def graph(self, output: Output, precision: Precision) -> Path:
        return self._files_of(output, precision).graph(tower_of(output), precision)

    def _files_of(self, output: Output, precision: Precision) -> ConvertedModel:
        """All but the two int8 towers are converted only on a machine that runs them."""
        if precision == "int8" and output != "regions":
            return self.files

        def load_converter(name: str) -> Converter:
            from pictopic.encoders.siglip.convert import extra_converter

            return extra_converter(name, self.files, output, precision)

        folder, subject = (
            self.cache_dir / f"{output}-{precision}",
            f"{self.name} ({output}, {precision})",
        )
        files = convert_once(self.name, folder, load_converter, subject)
        if files.discard_if_damaged(("",)):
            return convert_once(self.name, folder, load_converter, subject)
        return files


def load_encoder(
    model: str = DEFAULT_MODEL, device: str = AUTO, *, exact: bool = False
) -> SiglipEncoder:
    """Opens a SigLIP model by hub name or folder, downloading and converting it on first use.

    It runs in int8 on the CPU, and encodes images in float16 on another `device`, by default on
    an installed GPU. `exact` asks for float32.
    """
    return SiglipEncoder(model, device, exact)


def _converted(name: str) -> ConvertedModel:
    return convert_once(name, cache_folder("models", name), _load_converter)


def _load_converter(name: str) -> Converter:
    from pictopic.encoders.siglip.convert import converter

    return converter(name)
