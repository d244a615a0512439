"""Photos to vectors and miniatures, on every core. A cluster's workers run the same."""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from numpy.typing import NDArray

from pictopic.arrays import Floats
from pictopic.encoders import Encoder
from pictopic.encoders.protocol import BatchEncoder
from pictopic.errors import FileError
from pictopic.parallel import core_count, in_parallel
from pictopic.store.photos import Entry

if TYPE_CHECKING:
    from pictopic.media.miniature import Miniature

PHOTOS_A_TASK = 8
_WAITING_BATCHES = 4
_SAME_LEVELS = 8  # of 255: what scaling and compression change, but no edit

Outcome = tuple[int, "tuple[Floats, Miniature] | FileError"]
Outcomes = Generator[list[Outcome], None, None]
Embedder = Callable[[Encoder, Sequence[Entry]], Outcomes]
"""Runs `embed_photos` on them all, somewhere, and yields the outcomes in any order."""


def embed_file(encoder: Encoder, source: str | Path | BinaryIO) -> Floats:
    from pictopic.media.decode.pixels import load_pixels

    image = load_pixels(Path(source) if isinstance(source, str) else source, encoder.image_size)
    vector: Floats = encoder.encode_images([image])[0]
    return vector


def embed_photos(encoder: Encoder, photos: Sequence[Entry]) -> list[Outcome]:
    from pictopic.media.isolation import each_isolated
    from pictopic.media.prepared import load_prepared

    prepare = encoder.prepare_image if isinstance(encoder, BatchEncoder) else None
    calls = [(Path(photo.path), encoder.image_size, prepare) for photo in photos]
    loaded = each_isolated(load_prepared, calls, on_every_core=_feeds_gpu(encoder))
    images = [
        (stem_of(photo), each[0])
        for photo, each in zip(photos, loaded, strict=True)
        if not isinstance(each, FileError)
    ]
    if isinstance(encoder, BatchEncoder):
        vectors = _encode_twins_once(encoder, images)
    else:
        vectors = (encoder.encode_images([image])[0] for _, image in images)
    return [
        (photo.id, each if isinstance(each, FileError) else (next(vectors), each[1]))
        for photo, each in zip(photos, loaded, strict=True)
    ]


def _batch_size(encoder: Encoder) -> int:
    return encoder.batch_size if isinstance(encoder, BatchEncoder) else 1


def _feeds_gpu(encoder: Encoder) -> bool:
    return _batch_size(encoder) > PHOTOS_A_TASK


def stem_of(photo: Entry) -> str:
    return os.path.splitext(photo.path)[0]


def _encode_twins_once(
    encoder: BatchEncoder, images: Sequence[tuple[str, NDArray[np.uint8]]]
) -> Iterator[Floats]:
    """Files of one name, such as a RAW and its JPEG, share a vector if their pixels agree."""
    distinct: list[NDArray[np.uint8]] = []
    rows, last_stem = [], None
    for stem, image in images:
        if stem != last_stem or _difference(image, distinct[-1]) > _SAME_LEVELS:
            distinct.append(image)
        rows.append(len(distinct) - 1)
        last_stem = stem
    return iter(encoder.encode_prepared(distinct)[rows] if distinct else ())


def _difference(one: NDArray[np.uint8], other: NDArray[np.uint8]) -> float:
    """In the row, and so the patch, where they differ most."""
    return float(np.abs(one.astype(np.int16) - other).mean(axis=-1).max())


def in_tasks(
    photos: Sequence[Entry], threads: int, batch_size: int = 1
) -> Iterator[Sequence[Entry]]:
    """Several photos share the cost of a message; fewer near the end, so that no core waits."""
    start, most = 0, max(batch_size, PHOTOS_A_TASK)
    while left := len(photos) - start:
        size = min(max(left // threads, most // PHOTOS_A_TASK), most, left)
        while size < left and stem_of(photos[start + size]) == stem_of(photos[start + size - 1]):
            size += 1  # twins stay together
        yield photos[start : start + size]
        start += size


def embed_here(encoder: Encoder, photos: Sequence[Entry]) -> Outcomes:
    # While some threads wait for a GPU, the others keep the cores decoding.
    threads = core_count() + _WAITING_BATCHES * _feeds_gpu(encoder)
    tasks = in_tasks(photos, threads, _batch_size(encoder))
    return in_parallel(partial(embed_photos, encoder), tasks, threads)
