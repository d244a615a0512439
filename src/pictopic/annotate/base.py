"""What the methods share. `tags` is always a photos x keywords matrix, dense or sparse."""

from typing import Any

from scipy import sparse

from pictopic.arrays import Mask

Matrix = Any  # whatever SciPy reads as a matrix


def as_marks(tags: Matrix, photos: int | None = None) -> Mask:
    marks: Mask = (sparse.csr_array(tags) > 0).toarray()
    if photos not in (None, len(marks)):
        raise ValueError(f"there are features of {photos} photos, but tags of {len(marks)}")
    if not marks.any():
        raise ValueError("no photo has a keyword")
    return marks
