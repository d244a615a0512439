from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from fastapi import HTTPException, Query, Request, Response
from fastapi.responses import FileResponse

from pictopic.collection import Photo, Suggestion
from pictopic.collection.lightboxes.export import file_name
from pictopic.collection.state.thumbnails import Size
from pictopic.errors import FileError
from pictopic.media.fingerprint import fingerprint
from pictopic.web.api.common import (
    SLOW,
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

MAX_IDS = 1000
_BYTES = "application/octet-stream"

Ids = Annotated[list[PhotoId], Query(alias="id", max_length=MAX_IDS)]

routes = router("Photos")


@dataclass(frozen=True)
class Box:
    """Fractions of the upright photo's width and height."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Vector:
    id: int
    vector: list[float]


def _binary(*media_types: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {media_type: {} for media_type in media_types}}}


@contextmanager
def _files_found() -> Iterator[None]:
    try:
        yield
    except FileError as error:
        raise HTTPException(404, str(error)) from error


def _readable(photos: Sequence[Photo]) -> Sequence[Photo]:
    """Only pictures leave the server, whatever has been put at their paths since the scan."""
    with _files_found():
        for each in photos:
            fingerprint(Path(each.path))
    return photos


@routes.get("/photos", response_model=Page[Photo])
def photos(request: Request, ids: Ids = [], offset: Offset = 0, limit: Limit = MAX_IDS) -> Json:  # noqa: B006
    """The photos with these ids, leaving out any that are gone. Without ids, all, newest first."""
    collection = service(request).photos
    if ids:
        return Json(page(list(collection.photos(ids)), offset, limit))
    newest = [hit.id for hit in collection.newest(limit=limit, offset=offset)]
    return Json(Page(list(collection.photos(newest)), collection.status().photos))


@routes.get("/vectors", response_model=Page[Vector])
def vectors(request: Request, ids: Ids) -> Json:
    """The unit vectors of the photos with these ids, leaving out any that have none."""
    found = service(request).photos.vectors(ids)
    rows = list(map(Vector, found.ids.tolist(), found.vectors.tolist()))
    return Json(Page(rows, len(rows)))


@routes.get("/photos/{id}", response_model=Photo)
def photo(request: Request, id: PhotoId) -> Json:
    """A photo's keywords and metadata."""
    return Json(service(request).known([id])[0])


@routes.get("/photos/{id}/stack", response_model=Page[Photo])
def stack(request: Request, id: PhotoId) -> Json:
    """All files of a photo's picture: itself, its copies and its versions, the best first."""
    service(request).known([id])
    collection = service(request).photos
    files = list(collection.photos(collection.stack(id)))
    return Json(Page(files, len(files)))


@routes.get("/photos/{id}/thumbnail", response_class=Response, responses=_binary("image/jpeg"))
def thumbnail(request: Request, id: PhotoId, size: Size = "small") -> Response:
    """An upright JPEG with no metadata: small fits 960 x 480, and large 2560 x 1600."""
    (found,) = service(request).known([id])
    with _files_found():
        picture = service(request).photos.thumbnail(found, size)
        headers = {"etag": f'"{picture.version}"'}
        if request.headers.get("if-none-match") == headers["etag"]:
            return Response(None, 304, headers)
        return Response(picture.jpeg(), 200, headers, "image/jpeg")


@routes.get("/photos/{id}/original", response_class=Response, responses=_binary(_BYTES))
def original(request: Request, id: PhotoId) -> Response:
    """The photo's own file, with all its metadata, as a download."""
    (found,) = _readable(service(request).known([id]))
    return FileResponse(found.path, media_type=_BYTES, filename=file_name(found.path))


@routes.get("/photos/{id}/suggestions", response_model=Page[Suggestion], dependencies=SLOW)
def photo_suggestions(request: Request, id: PhotoId, top: Limit | None = None) -> Json:
    """Keywords that a photo probably lacks, or the `top` best. It does not wait for a learning."""
    (found,) = service(request).known([id])
    offers = service(request).photos.suggest(found.path, top=top, relearn=False)
    suggestions = [each for offer in offers for each in offer.suggestions]
    return Json(Page(suggestions, len(suggestions)))


@routes.get("/photos/{id}/region", response_model=Box | None, dependencies=SLOW)
def region(request: Request, id: PhotoId, keyword: KeywordName) -> Json:
    """The part of a photo that shows a keyword, or null if no part stands out."""
    service(request).known([id])
    with _files_found():
        box = service(request).photos.region(id, keyword)
    return Json(box and Box(*box))
