import re
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from pictopic.collection import Collection, Lightbox, Unavailable
from pictopic.collection.lightboxes.export import Export, Format
from pictopic.collection.lightboxes.lists import MAX_PHOTOS
from pictopic.web.api.common import Body, Json, Limit, Offset, Page, PhotoId, page, router, service
from pictopic.web.api.photos import Ids

_MEDIA_TYPES = {"csv": "text/csv", "html": "text/html", "zip": "application/zip"}
_UNFIT_FOR_FILE_NAMES = re.compile(r'[\\/:*?"<>|]')

routes = router("Lightboxes")


class Named(Body):
    name: str


class Members(Named):
    ids: list[PhotoId] = Field(max_length=MAX_PHOTOS)


class Renaming(Named):
    new_name: str


def _writable(request: Request) -> Collection:
    service(request).require_writable()
    return service(request).photos


@routes.get("/lightboxes", response_model=Page[Lightbox])
def lightboxes(request: Request, offset: Offset = 0, limit: Limit = 100) -> Json:
    """The named lists of photos, by name."""
    return Json(page(service(request).photos.lightboxes(), offset, limit))


@routes.get("/lightboxes/photos", response_model=Lightbox)
def lightbox(request: Request, name: str) -> Json:
    """One lightbox: its photos in order, and those that are gone."""
    return Json(service(request).photos.lightbox(name))


@routes.post("/lightboxes/add", response_model=Lightbox)
def add_to_lightbox(request: Request, body: Members) -> Json:
    """Put photos at the end of a lightbox, which is made if it is new."""
    return Json(_writable(request).add_to_lightbox(body.name, body.ids))


@routes.post("/lightboxes/remove", response_model=Lightbox)
def remove_from_lightbox(request: Request, body: Members) -> Json:
    """Take photos out of a lightbox."""
    return Json(_writable(request).remove_from_lightbox(body.name, body.ids))


@routes.post("/lightboxes/order", response_model=Lightbox)
def order_lightbox(request: Request, body: Members) -> Json:
    """Put these of its photos first, in this order."""
    return Json(_writable(request).order_lightbox(body.name, body.ids))


@routes.post("/lightboxes/rename", response_model=Lightbox)
def rename_lightbox(request: Request, body: Renaming) -> Json:
    """Give a lightbox another name."""
    return Json(_writable(request).rename_lightbox(body.name, body.new_name))


@routes.post("/lightboxes/delete", response_model=Lightbox)
def delete_lightbox(request: Request, body: Named) -> Json:
    """Delete a lightbox, and answer with what it held. Its photos stay as they are."""
    photos = _writable(request)
    held = photos.lightbox(body.name)
    photos.delete_lightbox(body.name)
    return Json(held)


def _export(
    request: Request,
    ids: Ids = [],  # noqa: B006
    lightbox: Annotated[str | None, Query(description="Its name, in place of ids.")] = None,
    format: Format = "csv",
) -> Export:
    if bool(ids) == bool(lightbox):
        raise HTTPException(400, "give either the ids of photos or the name of a lightbox")
    photos = service(request).photos
    return photos.export_lightbox(lightbox, format) if lightbox else photos.export(ids, format)


Exported = Annotated[Export, Depends(_export)]


@routes.get(
    "/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}},
)
def export(exported: Exported, lightbox: str | None = None) -> Response:
    """A table, a contact sheet, or the originals with their sidecars and that table."""
    name = quote(_UNFIT_FOR_FILE_NAMES.sub("_", lightbox or "selection"))
    headers = {"content-disposition": f"attachment; filename*=utf-8''{name}.{exported.format}"}
    return StreamingResponse(iter(exported), 200, headers, _MEDIA_TYPES[exported.format])


@routes.get("/export/left-out", response_model=Page[Unavailable])
def left_out_of_export(exported: Exported) -> Json:
    """The photos that the same export would go on without, and why."""
    return Json(Page(exported.left_out, len(exported.left_out)))
