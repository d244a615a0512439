"""The names by which a way of ranking is chosen."""

from pictopic.collection.state.subjects import general_digest
from pictopic.errors import QueryError

DEFAULT = "default"
UNLEARNED = "unlearned"
PAPER_METHODS = (
    "lsi",
    "lowrank",
    "c2mr",
    "rc2mr",
    "lsi+svm",
    "lowrank+svm",
    "c2mr+svm",
    "rc2mr+svm",
)
METHODS = (DEFAULT, UNLEARNED, *PAPER_METHODS)
COMPARED = (DEFAULT, UNLEARNED, "c2mr", "rc2mr")

QUICK_PHOTOS = 20_000
"""Up to here, a full learning is quick enough to follow every decision."""
FULL_AFTER_SHARE = 0.05

_RECIPE = 7  # raise it when earlier learned files would be read wrongly, or rank worse


def learning_digest() -> str:
    """What learning depends on, apart from the catalogue."""
    return f"{_RECIPE} {general_digest()}"


def checked_method(name: str) -> str:
    if name.lower() not in METHODS:
        raise QueryError(f"there is no method {name!r}; choose from {', '.join(METHODS)}")
    return name.lower()
