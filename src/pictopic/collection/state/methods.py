"""The names by which a way of ranking is chosen."""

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


def checked_method(name: str) -> str:
    if name.lower() not in METHODS:
        raise QueryError(f"there is no method {name!r}; choose from {', '.join(METHODS)}")
    return name.lower()
