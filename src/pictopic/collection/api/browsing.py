"""The part of `Collection` that arranges photos: groups, scenes, illustrations and regions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from pictopic.collection.api.base import CollectionBase
from pictopic.collection.groups.duplicates import DuplicateKind, Duplicates, find_duplicates
from pictopic.collection.search.articles.choosing import Illustration, illustrate
from pictopic.collection.search.articles.outline import outline
from pictopic.collection.search.ranking import Hit
from pictopic.collection.search.request.lexicon import Lexicon
from pictopic.collection.search.request.reading import read_request
from pictopic.collection.state.methods import DEFAULT
from pictopic.collection.state.offered import offered_files
from pictopic.errors import QueryError

if TYPE_CHECKING:
    from pictopic.media.features.regions import Box

MAX_GROUPS = 8
MAX_SCENES = 36
COVERS = 4

GroupBy = Literal["scene", "shoot"]


@dataclass(frozen=True)
class Group:
    label: str
    hits: list[Hit]


@dataclass(frozen=True)
class Scene:
    label: str
    count: int
    covers: list[int]
    """The ids of a few photos that show its label, and its range."""
    ids: list[int] = field(repr=False)
    """The most typical first."""


class Browsing(CollectionBase):
    def group(self, hits: Sequence[Hit], query: str = "", *, by: GroupBy = "scene") -> list[Group]:
        """Sort hits into labelled scenes or shoots, in the order of their best hits.

        No scene's label is `query`.
        """
        from pictopic.collection.groups.scenes import OTHER, find_scenes
        from pictopic.collection.groups.shoots import find_shoots

        if by not in get_args(GroupBy):
            raise QueryError(f"hits can be grouped by scene or by shoot, not by {by!r}")
        snapshot = self._snapshots.current()
        wanted = snapshot.mask(np.array([hit.id for hit in hits], np.int64))
        if by == "shoot":
            scenes = find_shoots(snapshot, np.flatnonzero(wanted & snapshot.listed))
        else:
            ids = np.flatnonzero(wanted & snapshot.embedded)
            beliefs = self._learner.beliefs(snapshot, DEFAULT)
            subject = read_request(query, Lexicon(snapshot, beliefs), literal=True).queries[0].text
            scenes = find_scenes(snapshot, self._words, beliefs, ids, MAX_GROUPS, subject)
        labels = {photo: scene.label for scene in scenes for photo in scene.ids.tolist()}
        groups: dict[str, list[Hit]] = {}
        for hit in hits:
            groups.setdefault(labels.get(hit.id, OTHER), []).append(hit)
        return [Group(label, groups[label]) for label in sorted(groups, key=OTHER.__eq__)]

    def scenes(self) -> list[Scene]:
        """Each picture that was not rejected in a labelled scene, the largest scene first."""
        from pictopic.collection.groups.scenes import find_scenes, varied

        snapshot = self._snapshots.current()
        beliefs = self._learner.beliefs(snapshot, DEFAULT)
        every = np.flatnonzero(snapshot.mask(offered_files(snapshot))[1:]) + 1
        scenes = []
        for label, ids in find_scenes(snapshot, self._words, beliefs, every, MAX_SCENES):
            typical = ids[: np.clip(len(ids) // 4, COVERS, 100)]
            covers = typical[varied(snapshot.vectors.read(typical), COVERS)]
            scenes.append(Scene(label, len(ids), covers.tolist(), ids.tolist()))
        return scenes

    def stack(self, photo_id: int) -> list[int]:
        """The ids of all files of a photo's picture, the best first."""
        return next(iter(self._store.pictures.files([photo_id])), [photo_id])

    def duplicates(
        self, *, kind: DuplicateKind | None = None, limit: int | None = None, offset: int = 0
    ) -> list[Duplicates]:
        """The pictures that have several files, and then the bursts; or one kind of group."""
        if min(limit or 0, offset) < 0:
            raise QueryError("a limit or an offset cannot be negative")
        page = slice(offset, None if limit is None else offset + limit)
        return find_duplicates(self._snapshots.current(), page, kind)

    def match(
        self,
        text: str,
        limit: int | None = None,
        cut_off: bool = True,
        *,
        less_likely: bool = False,
    ) -> list[Illustration]:
        """A lead picture and varied photos for an article's passages; none where nothing suits.

        With `less_likely`, the next best follow them. If `cut_off` is false, all others do.
        """
        if limit is not None and limit < 0:
            raise QueryError("a limit cannot be negative")
        snapshot = self._snapshots.current()
        return illustrate(
            snapshot, self._words, self._learner.beliefs(snapshot), outline(text), self._progress,
            limit=limit, less_likely=less_likely, cut_off=cut_off,
        )  # fmt: skip

    def region(self, photo_id: int, keyword: str) -> "Box | None":
        """Where a keyword shows: left, top, right and bottom, as shares of the upright photo.

        None if it does not show, or if the encoder cannot describe parts of a photo.
        """
        from pictopic.collection.search.regions import locate

        snapshot = self._snapshots.current()
        if not (0 <= photo_id < snapshot.size and snapshot.embedded[photo_id]):
            raise QueryError(f"there is no embedded photo with the id {photo_id}")
        if not keyword.strip():
            return None
        return locate(snapshot, self._words, self._learner.beliefs(snapshot), photo_id, keyword)
