"""The labelled photo sets that the benchmarks share, with their vectors cached between runs."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from platformdirs import user_cache_path

from pictopic import Collection
from pictopic.collection.ingest.embedding import embed_file
from pictopic.encoders import Encoder, load_encoder
from pictopic.media.keyword_table import read_keyword_table
from pictopic.parallel import in_parallel

DATA = Path(os.environ.get("PICTOPIC_DATA", Path(__file__).parents[2] / "shared" / "data"))
CACHE = user_cache_path("pictopic-benchmarks", ensure_exists=True)

Keywords = Mapping[str, list[str]]


@cache
def encoder() -> Encoder:
    return load_encoder()


class RememberingEncoder:
    """The real encoder, with its texts' vectors kept between runs. Not for timing."""

    def __init__(self) -> None:
        self._folder = CACHE / "texts"
        self._folder.mkdir(exist_ok=True)

    def __getattr__(self, name: str) -> object:
        return getattr(encoder(), name)

    def encode_texts(self, texts: list[str]) -> np.ndarray:
        paths = [self._folder / f"{sha256(text.encode()).hexdigest()}.npy" for text in texts]
        for text, path in zip(texts, paths, strict=True):
            if not path.exists():
                np.save(path, encoder().encode_texts([text])[0])
        return np.array([np.load(path) for path in paths])


@cache
def photo_vectors(photo_set: str) -> tuple[list[str], np.ndarray]:
    """The file names, sorted, and their vectors. Delete the cache when the encoder changes."""
    path = CACHE / f"{photo_set}.npz"
    if not path.exists():
        files = sorted((DATA / photo_set / "images").iterdir())
        embed = partial(embed_file, encoder())
        vectors = dict(in_parallel(lambda file: (file, embed(file)), files))
        np.savez(path, files=[f.name for f in files], vectors=[vectors[f] for f in files])
    stored = np.load(path)
    return stored["files"].tolist(), stored["vectors"]


def keywords(photo_set: str, *tables: str) -> Keywords:
    return {
        file: [keyword[-1] for keyword in carried]
        for table in tables
        for file, carried in read_keyword_table(DATA / photo_set / f"{table}.csv").items()
    }


def photos_by_keyword(table: Keywords, at_least: int = 1) -> dict[str, set[str]]:
    """In alphabetical order, whose first third is the development part."""
    photos = defaultdict(set)
    for file, carried in table.items():
        for keyword in carried:
            photos[keyword].add(file)
    return {name: photos[name] for name in sorted(photos) if len(photos[name]) >= at_least}


def whole_and_rest(scores: list[float]) -> str:
    """The mean over all keywords, and over those outside the development part."""
    return f"{np.mean(scores):.3f} ({np.mean(scores[len(scores) // 3 :]):.3f})"


@contextmanager
def collection(photo_set: str, table: Keywords | None = None) -> Iterator[Collection]:
    """A new index of a set, with the given keywords, before any learning."""
    files, vectors = photo_vectors(photo_set)
    with (
        TemporaryDirectory() as folder,
        Collection.open(folder, model=RememberingEncoder()) as photos,
    ):
        carried = [(table or {}).get(file, []) for file in files]
        photos.add_vectors([f"/{file}" for file in files], vectors, carried)
        yield photos


def ranked(photos: Collection, query: str, **options: object) -> list[str]:
    return [os.path.basename(hit.path) for hit in photos.search(query, **options)]
