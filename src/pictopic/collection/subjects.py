"""Subjects in words, as the image-text model sees them."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from pictopic.collection.progress import Progress
from pictopic.encoders import Encoder
from pictopic.store.vectors import Floats, reporting_disk_errors

MAX_SUBJECT_WORDS = 3
_BATCH = 16


def prompt(text: str) -> str:
    """The model learned from captions, so it takes a bare name better inside a sentence."""
    return f"this is a photo of {text}." if len(text.split()) <= MAX_SUBJECT_WORDS else text


def encode_subjects(encoder: Encoder, subjects: Sequence[str], progress: Progress) -> Floats:
    vectors = np.empty((len(subjects), encoder.dimension), np.float32)
    for start in range(0, len(subjects), _BATCH):
        batch = subjects[start : start + _BATCH]
        vectors[start : start + _BATCH] = encoder.encode_texts([prompt(text) for text in batch])
        progress("Reading words", start + len(batch), len(subjects))
    return vectors


def general_vocabulary() -> list[str]:
    lines = Path(__file__).with_name("general_vocabulary.txt").read_text("utf-8").splitlines()
    return [name for line in lines if not line.startswith("#") for name in line.split(", ")]


def general_vectors(encoder: Encoder, progress: Progress) -> Floats:
    """The general vocabulary's vectors, computed once for each model."""
    subjects = general_vocabulary()
    digest = hashlib.sha256("\n".join(map(prompt, subjects)).encode()).hexdigest()[:12]
    path = encoder.cache_dir / f"subjects-{digest}.npy"
    if not path.exists():
        vectors = encode_subjects(encoder, subjects, progress)
        with reporting_disk_errors(path):
            with NamedTemporaryFile(dir=path.parent, delete=False) as file:
                np.save(file, vectors)
            os.replace(file.name, path)
    stored: Floats = np.load(path)
    return stored
