from dataclasses import dataclass
from typing import Annotated

from fastapi import HTTPException, Query, Request, Response
from pydantic import Field, StrictBool

from pictopic.collection import OutsideKeyword, VocabularyTerm
from pictopic.records import Action
from pictopic.web.api.common import (
    MAX_PAGE,
    SLOW,
    Body,
    Json,
    KeywordName,
    Limit,
    Offset,
    Page,
    page,
    router,
    service,
)
from pictopic.web.api.keywords import Edit
from pictopic.web.api.review import AtLeast, Relearn

routes = router("Vocabulary")


@dataclass(frozen=True)
class SuggestedKeyword:
    keyword: str
    levels: tuple[str, ...]
    photos: int


class TermMerge(Body):
    keyword: KeywordName
    into: KeywordName
    """A term of the vocabulary."""


class TermMerges(Body):
    merges: list[TermMerge] | None = Field(None, min_length=1, max_length=MAX_PAGE)
    """By default, the sure ones that `/api/vocabulary/outside` lists."""
    guesses: StrictBool = False
    """Without `merges`: also those that are not sure."""


@routes.get("/vocabulary", response_model=Page[VocabularyTerm])
def vocabulary(
    request: Request,
    q: Annotated[str, Query(description="Part of a name or synonym.")] = "",
    parent: Annotated[
        str | None, Query(description="Only this path's children; if empty, the top level.")
    ] = None,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """The terms of the controlled vocabulary, each after its parent. Empty if there is none."""
    return Json(page(service(request).photos.vocabulary(q, parent=parent), offset, limit))


@routes.get("/vocabulary/suggested", response_model=Page[SuggestedKeyword], dependencies=SLOW)
def suggested_keywords(
    request: Request,
    at_least: AtLeast = 0.5,
    relearn: Relearn = True,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """For how many photos each keyword or term is suggested. `/api/suggestions` lists them."""
    counts = service(request).photos.suggestion_counts(at_least, relearn=relearn)
    found = [SuggestedKeyword(*each) for each in counts]
    return Json(page(found, offset, limit))


@routes.get("/vocabulary/outside", response_model=Page[OutsideKeyword], dependencies=SLOW)
def outside_vocabulary(request: Request, offset: Offset = 0, limit: Limit = 100) -> Json:
    """The keywords that the vocabulary lacks, with the term that each should become."""
    return Json(page(service(request).photos.outside_vocabulary(), offset, limit))


@routes.post("/vocabulary/merge", response_model=Edit, dependencies=SLOW)
def merge_into_vocabulary(request: Request, body: TermMerges) -> Json:
    """Turn keywords into terms on every photo, as one action."""
    shared = service(request)
    merges = {each.keyword: each.into for each in body.merges} if body.merges else None
    with shared.editing():
        before = shared.photos.history()
        changed = shared.photos.merge_into_vocabulary(merges, guesses=body.guesses)
        if (history := shared.photos.history()) == before:
            raise HTTPException(409, "there is nothing to merge")
        return Json(Edit(changed, Action(*history[-1])))


@routes.get(
    "/vocabulary/export",
    response_class=Response,
    responses={200: {"content": {"text/plain": {"schema": {"type": "string"}}}}},
)
def export_vocabulary(request: Request) -> Response:
    """The vocabulary and all keywords in use, as a Lightroom keyword list."""
    headers = {"Content-Disposition": 'attachment; filename="keywords.txt"'}
    return Response(service(request).photos.keyword_list(), 200, headers, "text/plain")
