import io
from dataclasses import dataclass
from typing import Annotated, BinaryIO

from fastapi import Query, Request
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool

from pictopic import records
from pictopic.collection import Collection, Completion, Facets, Hit, Results
from pictopic.collection.api.browsing import GroupBy
from pictopic.collection.search.query import MAX_QUERY_CHARACTERS
from pictopic.collection.search.request.values import Sort
from pictopic.web.api.common import SLOW, Json, Limit, Offset, PhotoId, router, service

MAX_EXAMPLES = 100
MAX_GROUPED = 1000

routes = router("Search")


class Question(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    q: str = Field("", max_length=MAX_QUERY_CHARACTERS)
    """Plain English, -unwanted words, and filters such as keyword: place: date: rating:"""
    like: list[PhotoId] = Field(default_factory=list, max_length=MAX_EXAMPLES)
    """Ids of photos that the results should resemble."""
    unlike: list[PhotoId] = Field(default_factory=list, max_length=MAX_EXAMPLES)
    """Ids of photos that they should not."""
    all: bool = False
    """Go on past the end of relevance. With no words, that lists the newest photos first."""
    stack: bool = False
    """Give each picture once, with its other files in `stack`. Paging then counts pictures."""
    sort: Sort | None = None
    """By default as the query says, or by relevance."""
    literal: bool = False
    """Read no filters from plain English, and correct nothing."""
    facets: bool = False
    """Count all the hits by date, place, folder, person and orientation."""
    offset: Offset = 0
    limit: Limit = 100

    def results(self, photos: Collection, *images: BinaryIO) -> Results:
        return photos.find(
            self.q,
            like=[*self.like, *images],
            unlike=[*self.unlike],
            limit=self.limit,
            offset=self.offset,
            cut_off=not self.all,
            stack=self.stack,
            sort=self.sort,
            literal=self.literal,
            facets=self.facets,
        )

    def answer(self, photos: Collection, *images: BinaryIO) -> Json:
        found = self.results(photos, *images)
        return Json({"query": self.q, "results": found.hits} | _account(found))


def _account(found: Results) -> dict[str, object]:
    understood = records.understood(found.understood)
    return {"understood": understood, "total": found.total, "facets": found.facets}


class QuestionToGroup(Question):
    limit: int = Field(200, ge=0, le=MAX_GROUPED)
    """How many results to sort into groups."""
    by: GroupBy = "scene"
    """What the photos show, or the shoot on which they were taken."""


class Understood(BaseModel):
    """A part of the query that was taken as more than words to look for."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    text: str
    """As it was typed."""
    as_: str = Field(alias="as")
    """In the query language."""
    kind: str
    """filter, preference, exclusion, wish, file, sort, choice or spelling."""
    without: str
    """The query without this part."""
    literally: str | None
    """The query with this part as mere words; null if it was written in the query language."""


@dataclass(frozen=True)
class Account:
    query: str
    understood: list[Understood]
    total: int
    facets: Facets | None


@dataclass(frozen=True)
class Answer(Account):
    results: list[Hit]


@dataclass(frozen=True)
class Completions:
    results: list[Completion]


@dataclass(frozen=True)
class HitGroup:
    label: str
    results: list[Hit]


@dataclass(frozen=True)
class GroupedAnswer(Account):
    groups: list[HitGroup]


@routes.get("/search", response_model=Answer)
async def search(request: Request, question: Annotated[Question, Query()]) -> Json:
    """The photos that answer a query, best first. A page shorter than `limit` is the last."""
    return await run_in_threadpool(question.answer, service(request).photos)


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
    return await run_in_threadpool(question.answer, service(request).photos, image)


@routes.get("/search/groups", response_model=GroupedAnswer, dependencies=SLOW)
def search_in_groups(request: Request, question: Annotated[QuestionToGroup, Query()]) -> Json:
    """The best results, sorted into groups with readable labels."""
    photos = service(request).photos
    found = question.results(photos)
    groups = [
        HitGroup(each.label, each.hits)
        for each in photos.group(found.hits, question.q, by=question.by)
    ]
    return Json({"query": question.q, "groups": groups} | _account(found))


@routes.get("/search/completions", response_model=Completions)
def completions(
    request: Request,
    q: Annotated[str, Query(max_length=MAX_QUERY_CHARACTERS)],
    limit: Limit = 10,
) -> Json:
    """The keywords, places and people that the end of a query may be the start of."""
    return Json(Completions(service(request).photos.complete(q, limit)))
