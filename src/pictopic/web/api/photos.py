import os
import threading
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse

from pictopic.collection import Photo, Suggestion
from pictopic.collection.thumbnails import Size
from pictopic.collection.workers import core_count
from pictopic.errors import FileError
from pictopic.web.api.common import (
    Json,
    KeywordName,
    Limit,
    Offset,
    Page,
    PhotoId,
    page,
    router,
    service,
)
from pictopic.web.export import photo_archive, photo_table

MAX_IDS = 1000

Ids = Annotated[list[PhotoId], Query(alias="id", max_length=MAX_IDS)]

routes = router("Photos")
_decoding = threading.Semaphore(core_count())  # each decoder may hold a whole photo in memory


@dataclass(frozen=True)
class Box:
    """Fractions of the upright photo's width and height."""

    left: float
    top: float
    right: float
    bottom: float


def _binary(*media_types: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {media_type: {} for media_type in media_types}}}


@routes.get("/photos", response_model=Page[Photo])
def photos(request: Request, ids: Ids = [], offset: Offset = 0, limit: Limit = MAX_IDS) -> Json:  # noqa: B006
    """The photos with these ids, leaving out any that are gone. Without ids, all, newest first."""
    collection = service(request).photos
    if ids:
        return Json(page(list(collection.photos(ids)), offset, limit))
    newest = [hit.id for hit in collection.newest(limit=limit, offset=offset)]
    return Json(Page(list(collection.photos(newest)), collection.status().photos))


@routes.get("/photos/{id}", response_model=Photo)
def photo(request: Request, id: PhotoId) -> Json:
    """A photo's keywords and metadata."""
    return Json(service(request).known([id])[0])


@routes.get("/photos/{id}/thumbnail", response_class=Response, responses=_binary("image/jpeg"))
def thumbnail(request: Request, id: PhotoId, size: Size = "small") -> Response:
    """An upright JPEG with no metadata: small fits 960 x 480, and large 2560 x 1600."""
    (found,) = service(request).known([id])
    try:
        picture = service(request).photos.thumbnail(found, size)
        headers = {"etag": f'"{picture.version}"'}
        if request.headers.get("if-none-match") == headers["etag"]:
            return Response(None, 304, headers)
        with _decoding:
            return Response(picture.jpeg(), 200, headers, "image/jpeg")
    except FileError as error:
        raise HTTPException(404, str(error)) from error


@routes.get("/photos/{id}/suggestions", response_model=Page[Suggestion])
def photo_suggestions(request: Request, id: PhotoId, top: Limit | None = None) -> Json:
    """Keywords that a photo probably lacks, or the `top` best. It does not wait for a learning."""
    (found,) = service(request).known([id])
    offers = service(request).photos.suggest(found.path, top=top, relearn=False)
    suggestions = [each for offer in offers for each in offer.suggestions]
    return Json(Page(suggestions, len(suggestions)))


@routes.get("/photos/{id}/region", response_model=Box | None)
def region(request: Request, id: PhotoId, keyword: KeywordName) -> Json:
    """The part of a photo that shows a keyword, or null if no part stands out."""
    service(request).known([id])
    with _decoding:
        box = service(request).photos.region(id, keyword)
    return Json(box and Box(*box))


@routes.get("/export", response_class=Response, responses=_binary("text/csv", "application/zip"))
def export(request: Request, ids: Ids, format: Literal["csv", "zip"] = "csv") -> Response:
    """A table of these photos, or their original files together with that table."""
    found = service(request).known(list(dict.fromkeys(ids)))
    headers = {"content-disposition": f'attachment; filename="selection.{format}"'}
    if format == "csv":
        return Response(photo_table(found), 200, headers, "text/csv")
    for each in found:
        if not os.access(each.path, os.R_OK):
            raise HTTPException(404, f"{each.path} is offline or unreadable")
    return StreamingResponse(photo_archive(found), 200, headers, "application/zip")
