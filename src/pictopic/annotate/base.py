"""What the methods share. `tags` is always a photos x keywords matrix, dense or sparse."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating[Any]]
Marks = NDArray[np.bool_]
Matrix = Any  # whatever SciPy reads as a matrix


def as_marks(tags: Matrix, photos: int | None = None) -> Marks:
    marks: Marks = (sparse.csr_array(tags) > 0).toarray()
    if photos not in (None, len(marks)):
        raise ValueError(f"there are features of {photos} photos, but tags of {len(marks)}")
    if not marks.any():
        raise ValueError("no photo has a keyword")
    return marks
