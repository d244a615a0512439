"""What the routes share: the collection, the background work, and the turn to edit."""

import asyncio
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from starlette.exceptions import HTTPException

from pictopic.collection import Collection, Photo
from pictopic.web.access import Access
from pictopic.web.upkeep import Upkeep

if TYPE_CHECKING:
    from pictopic.encoders.sentences import SentenceEncoder


_SLOW_AT_ONCE = 8  # of the server's 40 threads


@dataclass
class Service:
    photos: Collection
    upkeep: Upkeep
    access: Access = field(default_factory=Access)
    sentence_encoder: "SentenceEncoder | None" = None
    slow_work: asyncio.Semaphore = field(
        default_factory=lambda: asyncio.Semaphore(_SLOW_AT_ONCE), init=False
    )
    _turn: threading.Lock = field(default_factory=threading.Lock, init=False)

    def require_writable(self) -> None:
        if self.access.read_only:
            raise HTTPException(403, "this server is read-only")

    @contextmanager
    def editing(self) -> Iterator[None]:
        """One edit at a time, so that the last action inside the block is the block's own."""
        self.require_writable()
        with self._turn:
            yield
        self.upkeep.learn_soon()

    def known(self, ids: Sequence[int]) -> list[Photo]:
        found = list(self.photos.photos(ids))
        for absent in self.photos.gone(sorted(set(ids) - {photo.id for photo in found})):
            raise HTTPException(404, f"{absent.path}: {absent.reason}")
        return found
