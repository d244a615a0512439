"""A user's word2vec file."""

import mmap
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pictopic.errors import FileError


def read_word_vectors(path: Path, names: Sequence[str]) -> NDArray[np.float32]:
    """A row for each name: its own vector, else the mean of its words', else zeros.

    The file is word2vec's binary format if its name ends in .bin, and its text format otherwise.
    """
    phrases = [name.lower().split() for name in names]
    wanted = {word.encode() for words in phrases for word in [*words, "_".join(words)]}
    found: dict[str, NDArray[np.float32]] = {}
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            count, dimension = map(int, data.readline().split())
            is_binary = path.suffix.lower() == ".bin"
            for word, numbers in _binary(data, count, dimension) if is_binary else _text(data):
                if word.lower() in wanted:
                    vector = (
                        np.frombuffer(numbers, "<f4")
                        if is_binary
                        else np.array(numbers.split(), "f4")
                    )
                    found.setdefault(word.lower().decode(), vector.reshape(dimension))
    except OSError as error:
        raise FileError(path, error.strerror or "cannot be read") from error
    except ValueError as error:
        raise FileError(path, f"it is not in word2vec's format ({error})") from error
    if not found:
        raise FileError(path, "it has none of the keywords")
    vectors = np.zeros((len(names), dimension), np.float32)
    for row, words in zip(vectors, phrases, strict=True):
        parts = ["_".join(words)] if "_".join(words) in found else [w for w in words if w in found]
        row[:] = np.mean([found[part] for part in parts], axis=0) if parts else 0
    return vectors


def _text(data: mmap.mmap) -> Iterator[tuple[bytes, bytes]]:
    for line in iter(data.readline, b""):
        word, _, numbers = line.partition(b" ")
        yield word, numbers


def _binary(data: mmap.mmap, count: int, dimension: int) -> Iterator[tuple[bytes, bytes]]:
    for _ in range(count):
        if (end := data.find(b" ")) < 0:
            raise ValueError("it ends early")
        yield data.read(end + 1 - data.tell()).strip(), data.read(4 * dimension)
