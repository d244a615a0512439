"""What learning found out about each keyword. A search reads it without loading SciPy."""

from typing import NamedTuple

from pictopic.arrays import Floats


class KeywordTraits(NamedTuple):
    photos: Floats
    rate: Floats
    spread: Floats
    """Of the ridge prediction."""
    text_agreement: Floats
    """The mean text score of the photos that carry it. Near 0, the model does not know the word."""
    unsupported: Floats
    """Its rate on photos where nothing speaks for it."""
    mistaken: Floats
    """The part of that which the collection's habits put down to error."""
    proven: Floats
    """How surely its tags show that pixels bear on it. Only then can one be called wrong."""
    visual: Floats
    """The same, but with the benefit of the doubt while it has few tags."""
