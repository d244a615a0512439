"""How long work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the name of a stage, the number of items done, and the total."""


def no_progress(stage: str, done: int, total: int) -> None:
    """The default, which shows nothing."""
