"""How far the download of a model has come, for whoever shows progress away from a terminal."""

from typing import Any

_bars: dict[int, tuple[int, int]] = {}


def under_way() -> tuple[int, int] | None:
    """The bytes that have arrived of the file that is being fetched, and its size."""
    return max(_bars.copy().values(), default=None)  # a file can have several bars


def watched_bar() -> Any:
    """The hub's own class of progress bar, which also counts where it is not drawn."""
    from huggingface_hub.utils.tqdm import tqdm

    class WatchedBar(tqdm):
        def update(self, n: float | None = 1) -> Any:
            done, _ = _bars.get(id(self), (0, 0))
            _bars[id(self)] = done + int(n or 0), int(self.total or 0)
            return super().update(n)

        def close(self) -> None:
            _bars.pop(id(self), None)
            super().close()

    return WatchedBar
