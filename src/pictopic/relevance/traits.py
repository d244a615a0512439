"""What learning found out about each keyword. A search reads it without loading SciPy."""

from typing import NamedTuple

from pictopic.arrays import Codes, Floats
from pictopic.keywords import KINDS

SUBJECT, OCCASION, PERSON, HOUSEKEEPING = range(len(KINDS))
UNTOLD = -1


class KeywordTraits(NamedTuple):
    kinds: Codes
    photos: Floats
    rate: Floats
    """Among the photos that have keywords of its kind."""
    text_agreement: Floats
    """The mean text score of the photos that carry it. Near 0, the model does not know the word."""
    proven: Floats
    """How surely evidence bears on it. Only then can it be called wrong."""
