"""Give each photo its vector: decoded and embedded on every core, stored every second."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from numpy.typing import NDArray

from pictopic.arrays import Floats
from pictopic.collection.progress import Progress
from pictopic.collection.state.subjects import general_digest, general_vectors
from pictopic.encoders import Encoder
from pictopic.encoders.protocol import BatchEncoder
from pictopic.errors import FileError
from pictopic.parallel import core_count, in_batches, in_parallel
from pictopic.relevance.ranking import baseline_similarities
from pictopic.store import Store
from pictopic.store.photos import Entry, State

if TYPE_CHECKING:
    from pictopic.media.miniature import Miniature

EMBEDDING = "Embedding"
PHOTOS_A_TASK = 8
_WAITING_BATCHES = 4
_SAME_LEVELS = 8  # of 255: what scaling and compression change, but no edit

Outcome = tuple[int, "tuple[Floats, Miniature] | FileError"]
Embedder = Callable[[Encoder, Sequence[Entry]], Iterator[Outcome]]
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
    loaded = each_isolated(
        load_prepared, [(Path(photo.path), encoder.image_size, prepare) for photo in photos]
    )
    images = [
        (_stem(photo), each[0])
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


def _stem(photo: Entry) -> str:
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
    start = 0
    while left := len(photos) - start:
        size = min(max(left // (2 * threads), 1), max(batch_size, PHOTOS_A_TASK))
        while size < left and _stem(photos[start + size]) == _stem(photos[start + size - 1]):
            size += 1  # twins stay together
        yield photos[start : start + size]
        start += size


def embed_here(encoder: Encoder, photos: Sequence[Entry]) -> Iterator[Outcome]:
    batch_size = encoder.batch_size if isinstance(encoder, BatchEncoder) else 1
    # While some threads wait for a GPU, the others keep the cores decoding.
    threads = core_count() + _WAITING_BATCHES * (batch_size > 1)
    tasks = in_tasks(photos, threads, batch_size)
    for outcomes in in_parallel(partial(embed_photos, encoder), tasks, threads):
        yield from outcomes


def store_vectors(store: Store, ids: list[int], vectors: Floats, general: Floats) -> None:
    """Inside a transaction: the vectors reach the disk before the catalogue says so."""
    store.vectors.write(np.array(ids), vectors, baseline_similarities(vectors, general))
    store.photos.update(ids, embedded=True)
    store.derivations.note_added("baselines", general_digest())
    store.raise_revision()  # also for a photo that had a vector before


def embed_waiting(
    store: Store, encoder: Encoder, progress: Progress, embed: Embedder = embed_here
) -> int:
    """Returns the number of photos that went through the model."""
    outcomes: Counter[str] = Counter()
    # A further round serves the copies of what the last one embedded.
    while originals := _reuse_vectors(store):
        general = general_vectors(encoder, progress)
        total = outcomes.total() + len(originals)
        progress(EMBEDDING, outcomes.total(), total)
        for batch in in_batches(embed(encoder, originals)):
            vectors = {}
            with store.transaction():
                for photo_id, result in batch:
                    if not isinstance(result, FileError):
                        vectors[photo_id], miniature = result
                        store.pictures.set_miniature(photo_id, miniature)
                    elif os.path.exists(result.path):
                        store.photos.update([photo_id], error=result.reason)
                    else:  # its drive may have gone; the next scan will tell
                        store.photos.update([photo_id], state=State.OFFLINE)
                if vectors:
                    store_vectors(store, list(vectors), np.stack(list(vectors.values())), general)
            outcomes.update(embedded=len(vectors), failed=len(batch) - len(vectors))
            progress(EMBEDDING, outcomes.total(), total)
    return outcomes["embedded"]


def _reuse_vectors(store: Store) -> list[Entry]:
    """Give copies the vectors of their originals. Returns one photo of each new picture."""
    sources = {}
    originals: dict[bytes | None, Entry] = {}
    for photo in store.photos.awaiting_vectors():
        if twin := store.photos.embedded_twin(photo.fingerprint):
            sources[photo.id] = twin
        elif photo.stamp is not None:  # else it came as a vector, and has no file
            originals.setdefault(photo.fingerprint, photo)
    if sources:
        with store.transaction():
            store.vectors.copy(np.array(list(sources.values())), np.array(list(sources)))
            store.photos.update(sources, embedded=True)
    return sorted(originals.values(), key=_stem)
