from dataclasses import dataclass
from typing import Annotated

from fastapi import Query, Request

from pictopic.collection import Duplicates
from pictopic.collection.groups.duplicates import DuplicateKind
from pictopic.web.api.common import Json, Limit, Offset, Page, page, router, service

routes = router("Explore", slow=True)


@dataclass(frozen=True)
class SceneCover:
    label: str
    count: int
    covers: list[int]


@dataclass(frozen=True)
class DuplicatesPage:
    results: list[Duplicates]


@routes.get("/scenes", response_model=Page[SceneCover])
def scenes(
    request: Request,
    fresh: Annotated[bool, Query(description="Sort them again, by today's keywords.")] = False,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """The collection's scenes, with labels and cover photos. They stay until photos come or go."""
    shared = service(request)
    found = shared.upkeep.scenes.current(shared.photos, fresh=fresh)
    return Json(page([SceneCover(s.label, len(s.ids), s.covers) for s in found], offset, limit))


@routes.get("/scenes/photos", response_model=Page[int])
def scene_photos(request: Request, label: str, offset: Offset = 0, limit: Limit = 100) -> Json:
    """The ids of a scene's photos, the most typical first, as of the last listing of scenes."""
    shared = service(request)
    for scene in shared.upkeep.scenes.as_listed(shared.photos):
        if scene.label == label:
            return Json(Page(scene.ids[offset : offset + limit].tolist(), len(scene.ids)))
    return Json(Page([], 0))


@routes.get("/duplicates", response_model=DuplicatesPage)
def duplicates(
    request: Request, kind: DuplicateKind | None = None, offset: Offset = 0, limit: Limit = 100
) -> Json:
    """Copies and versions, and then bursts. A page shorter than `limit` is the last."""
    found = service(request).photos.duplicates(kind=kind, limit=limit, offset=offset)
    return Json(DuplicatesPage(found))
