"""Scenes that keep their labels and their photos while keywords are edited."""

from pictopic.collection import Collection, Scene


class KeptScenes:
    """They are sorted again when photos come or go, and after the first learning."""

    def __init__(self) -> None:
        self._kept: tuple[object, list[Scene]] = None, []

    def current(self, photos: Collection, *, fresh: bool = False) -> list[Scene]:
        status = photos.status()
        basis = status.photos - status.awaiting_embedding, photos.last_learning is None
        if fresh or basis != self._kept[0]:
            self._kept = basis, photos.scenes()
        return self._kept[1]

    def as_listed(self, photos: Collection) -> list[Scene]:
        return self._kept[1] or self.current(photos)
