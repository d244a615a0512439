"""Subjects in words, as the image-text model sees them."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from pictopic.arrays import Floats
from pictopic.collection.progress import Progress, no_progress
from pictopic.encoders import Encoder
from pictopic.files import as_file_error, replacing

MAX_SUBJECT_WORDS = 3
_BATCH = 16


def is_name(text: str) -> bool:
    """Whether a text names a subject, as opposed to describing a scene."""
    return len(text.split()) <= MAX_SUBJECT_WORDS


def _wordings(text: str) -> list[str]:
    """The model learned from captions, so a bare name is also tried inside a sentence."""
    text = text.replace("_", " ")  # as data sets write their labels
    return [text, f"a photo with {text} in it."] if is_name(text) else [text]


def as_sentence(subject: str) -> str:
    """The better of its wordings, if it is to have one alone."""
    return _wordings(subject)[-1]


def encode_subjects(
    encoder: Encoder, subjects: Sequence[str], progress: Progress = no_progress
) -> Floats:
    """Each subject's vector gives the mean of the similarities of its wordings."""
    vectors = []
    for start in range(0, len(subjects), _BATCH):
        wordings = list(map(_wordings, subjects[start : start + _BATCH]))
        encoded = encoder.encode_texts([text for some in wordings for text in some])
        ends = np.cumsum(list(map(len, wordings)))
        vectors += [rows.mean(axis=0) for rows in np.split(encoded, ends[:-1])]
        progress("Reading words", len(vectors), len(subjects))
    return np.array(vectors, np.float32).reshape(-1, encoder.dimension)


def listed_subjects(file_name: str) -> list[str]:
    lines = Path(__file__).with_name(file_name).read_text("utf-8").splitlines()
    return [name for line in lines if not line.startswith("#") for name in line.split(", ")]


def general_vocabulary() -> list[str]:
    return listed_subjects("general_vocabulary.txt")


def _digest(subjects: Sequence[str]) -> str:
    return hashlib.sha256(repr(list(map(_wordings, subjects))).encode()).hexdigest()[:12]


def general_digest() -> str:
    """Changes with the general vocabulary, and with how subjects are worded."""
    return _digest(general_vocabulary())


def wording_digest() -> str:
    return _digest(["subject", "a scene in several words"])


def general_vectors(encoder: Encoder, progress: Progress = no_progress) -> Floats:
    return remembered_vectors(encoder, general_vocabulary(), progress)


def remembered_vectors(encoder: Encoder, subjects: Sequence[str], progress: Progress) -> Floats:
    """The vectors of a fixed list, computed once for each model."""
    path = encoder.cache_dir / f"subjects-{_digest(subjects)}.npz"
    # Absent or damaged, which the zip's checksum reveals.
    with suppress(Exception), path.open("rb") as file:
        return np.load(file)["vectors"]
    vectors = encode_subjects(encoder, subjects, progress)
    with as_file_error(path), replacing(path) as file:
        np.savez(file, vectors=vectors)
    return vectors
