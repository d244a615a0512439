import io
from dataclasses import dataclass
from typing import Annotated, BinaryIO

from fastapi import Query, Request
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool

from pictopic.collection import Collection, Duplicates, Hit
from pictopic.collection.search.query import MAX_QUERY_CHARACTERS, parse_query
from pictopic.web.api.common import SLOW, Json, Limit, Offset, Page, PhotoId, page, router, service

MAX_EXAMPLES = 100
MAX_GROUPED = 1000

routes = router("Search")


class Question(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    q: str = Field("", max_length=MAX_QUERY_CHARACTERS)
    """Words, -unwanted words, and filters: keyword: folder: after: before: rating:"""
    like: list[PhotoId] = Field(default_factory=list, max_length=MAX_EXAMPLES)
    """Ids of photos that the results should resemble."""
    unlike: list[PhotoId] = Field(default_factory=list, max_length=MAX_EXAMPLES)
    """Ids of photos that they should not."""
    all: bool = False
    """Go on past the end of relevance. With no words, that lists the newest photos first."""
    stack: bool = False
    """Give each picture once, with its other files in `stack`. Paging then counts pictures."""
    offset: Offset = 0
    limit: Limit = 100

    def hits(self, photos: Collection, *images: BinaryIO) -> list[Hit]:
        if self.all and not (self.like or self.unlike or images or parse_query(self.q).words):
            return photos.newest(self.q, limit=self.limit, offset=self.offset, stack=self.stack)
        return photos.search(
            self.q,
            like=[*self.like, *images],
            unlike=[*self.unlike],
            limit=self.limit,
            offset=self.offset,
            cut_off=not self.all,
            stack=self.stack,
        )


class QuestionToGroup(Question):
    limit: int = Field(200, ge=0, le=MAX_GROUPED)
    """How many results to sort into groups."""


@dataclass(frozen=True)
class Answer:
    query: str
    results: list[Hit]


@dataclass(frozen=True)
class HitGroup:
    label: str
    results: list[Hit]


@dataclass(frozen=True)
class GroupedAnswer:
    query: str
    groups: list[HitGroup]


@dataclass(frozen=True)
class SceneCover:
    label: str
    count: int
    covers: list[int]


@dataclass(frozen=True)
class DuplicatesPage:
    results: list[Duplicates]


@routes.get("/search", response_model=Answer)
async def search(request: Request, question: Annotated[Question, Query()]) -> Json:
    """The photos that answer a query, best first. A page shorter than `limit` is the last."""
    return Json(Answer(question.q, await run_in_threadpool(question.hits, service(request).photos)))


@routes.post(
    "/search/image",
    response_model=Answer,
    openapi_extra={
        "requestBody": {
            "required": True,
            "content": {
                "application/octet-stream": {"schema": {"type": "string", "format": "binary"}}
            },
        }
    },
)
async def search_by_image(request: Request, question: Annotated[Question, Query()]) -> Json:
    """The photos that resemble the image in the request's body. The image is not kept."""
    image = io.BytesIO(await request.body())
    hits = await run_in_threadpool(question.hits, service(request).photos, image)
    return Json(Answer(question.q, hits))


@routes.get("/search/groups", response_model=GroupedAnswer, dependencies=SLOW)
def search_in_groups(request: Request, question: Annotated[QuestionToGroup, Query()]) -> Json:
    """The best results, sorted into groups with readable labels."""
    photos = service(request).photos
    groups = photos.group(question.hits(photos), question.q)
    return Json(GroupedAnswer(question.q, [HitGroup(each.label, each.hits) for each in groups]))


@routes.get("/duplicates", response_model=DuplicatesPage, dependencies=SLOW)
def duplicates(request: Request, offset: Offset = 0, limit: Limit = 100) -> Json:
    """Copies and versions, and then bursts. A page shorter than `limit` is the last."""
    return Json(DuplicatesPage(service(request).photos.duplicates(limit=limit, offset=offset)))


@routes.get("/scenes", response_model=Page[SceneCover], dependencies=SLOW)
def scenes(request: Request, offset: Offset = 0, limit: Limit = 100) -> Json:
    """The collection's scenes, each with a label and the ids of its cover photos."""
    shared = service(request)
    shared.scenes = shared.photos.scenes()
    covers = [SceneCover(scene.label, scene.count, scene.covers) for scene in shared.scenes]
    return Json(page(covers, offset, limit))


@routes.get("/scenes/photos", response_model=Page[int], dependencies=SLOW)
def scene_photos(request: Request, label: str, offset: Offset = 0, limit: Limit = 100) -> Json:
    """The ids of a scene's photos, the most typical first, as of the last listing of scenes."""
    shared = service(request)
    shared.scenes = shared.scenes or shared.photos.scenes()
    chosen = [scene for scene in shared.scenes if scene.label == label]
    return Json(page([photo for scene in chosen for photo in scene.ids], offset, limit))
