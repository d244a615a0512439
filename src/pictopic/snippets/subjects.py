"""Broad subjects that need no corpus: a text's mixture of them comes from its sentence vector.

In subjects.txt, the indented lines describe the subject above them, each from another side.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from pictopic.arrays import Floats, Ids, unit_rows
from pictopic.encoders.sentences import BertEncoder, SentenceEncoder

_SHARPNESS = 1.5  # per standard deviation of a text's cosines, whose scale depends on the model


@dataclass(frozen=True)
class Subjects:
    """The centred vectors of the descriptions, and the row at which each subject's begin."""

    descriptions: Floats
    starts: Ids

    def vectors(self, sentences: Floats) -> Floats:
        """The roots of each mixture, which have unit length. A zero vector stays zero."""
        cosines = sentences @ self.descriptions.T
        spread = cosines.std(axis=-1, keepdims=True)
        odds = np.exp(_SHARPNESS * cosines / spread.clip(min=1e-6)) * (spread > 0)
        return unit_rows(np.sqrt(np.add.reduceat(odds, self.starts, axis=-1)))


def subjects_for(encoder: SentenceEncoder) -> Subjects:
    """A user's own encoder may be no key for a cache, and is asked each time."""
    return _remembered(encoder) if isinstance(encoder, BertEncoder) else _encoded(encoder)


def _encoded(encoder: SentenceEncoder) -> Subjects:
    blocks = Path(__file__).with_name("subjects.txt").read_text("utf-8").replace("\n\t", "\t")
    sides = [block.split("\t")[1:] for block in blocks.splitlines()]
    vectors = encoder.encode([side for subject in sides for side in subject])
    starts = np.cumsum([0, *map(len, sides[:-1])])
    return Subjects(unit_rows(vectors - vectors.mean(axis=0)), starts)


_remembered = cache(_encoded)
