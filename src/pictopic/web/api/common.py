"""Parameter types, paging and the JSON that every route answers with."""

import json
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from pictopic.keywords import MAX_KEYWORD_CHARACTERS
from pictopic.web.service import Service

MAX_PAGE = 10_000
_MAX_NUMBER = 2**31 - 1

PhotoId = Annotated[int, Field(ge=0, le=_MAX_NUMBER)]
Offset = Annotated[int, Field(ge=0, le=_MAX_NUMBER, description="How many results to skip.")]
Limit = Annotated[int, Field(ge=0, le=MAX_PAGE, description="The most results to return.")]
KeywordName = Annotated[str, Field(min_length=1, max_length=MAX_KEYWORD_CHARACTERS)]

Item = TypeVar("Item")


class Body(BaseModel):
    """A misspelt field is refused rather than ignored."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


@dataclass(frozen=True)
class Error:
    detail: str


@dataclass(frozen=True)
class Page(Generic[Item]):
    results: list[Item]
    total: int


def page(items: Sequence[Item], offset: int, limit: int) -> Page[Item]:
    return Page(list(items[offset : offset + limit]), len(items))


class Json(Response):
    """Dataclasses as ASCII, which can spell a file name that is not UTF-8, as `--json` does."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return json.dumps(content, default=vars, separators=(",", ":")).encode()


def service(request: Request) -> Service:
    return request.app.state.service


async def _in_turn(request: Request) -> AsyncIterator[None]:
    async with service(request).slow_work:
        yield


SLOW = [Depends(_in_turn)]
"""For routes that may wait for a model or a learning. Queued, they take no thread from a search."""


def router(tag: str, *, slow: bool = False) -> APIRouter:
    refused = {"model": Error, "description": "Refused; `detail` says why."}
    return APIRouter(
        prefix="/api",
        tags=[tag],
        responses={"4XX": refused, 503: refused},
        dependencies=SLOW if slow else None,
    )
