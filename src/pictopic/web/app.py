"""The ASGI application: the API, the pages, and how errors are answered."""

import mimetypes
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from pictopic.errors import ModelError, NotFound, PictopicError, StalePreview, StoreError
from pictopic.web.access import Guard
from pictopic.web.api import (
    explore,
    keywords,
    lightboxes,
    photos,
    review,
    search,
    sources,
    status,
    texts,
    vocabulary,
)
from pictopic.web.api.common import Error, Json
from pictopic.web.refusals import as_page, in_words
from pictopic.web.service import Service

_STATIC = Path(__file__).with_name("static")
_SCREENS = (
    "/",
    "/explore",
    "/duplicates",
    "/review",
    "/teach",
    "/match",
    "/keywords",
    "/lightboxes",
    "/history",
    "/status",
    "/docs",
)
_API = search, explore, photos, lightboxes, keywords, review, vocabulary, texts, sources, status
_STATUSES = {
    NotFound: 404,
    StalePreview: 409,
    RequestValidationError: 422,
    ModelError: 503,
    StoreError: 503,
}

mimetypes.add_type("text/javascript", ".js")  # the Windows registry often says otherwise


def create_app(service: Service) -> FastAPI:
    app = FastAPI(
        title="pictopic",
        summary="Search photos, review their keywords, and cluster or match texts.",
        version=version("pictopic"),
        docs_url=None,  # FastAPI's own pages load scripts from other sites
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    for module in _API:
        app.include_router(module.routes)
    for screen in _SCREENS:
        app.add_route(screen, _page, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=_STATIC))
    for kind in PictopicError, RequestValidationError, HTTPException:
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, access=service.access)
    return app


async def _page(request: Request) -> FileResponse:
    return FileResponse(_STATIC / "index.html")


async def _refuse(request: Request, error: Exception) -> Response:
    status, reason, headers = _status_of(error), str(error), None
    if isinstance(error, HTTPException):
        reason, headers = error.detail, error.headers
        if reason == "Not Found":
            reason = f"pictopic has nothing at {request.url.path}"
    elif isinstance(error, RequestValidationError):
        reason = in_words(error.errors()[0])
    return as_page(request, status, reason, headers) or Json(Error(reason), status, headers)


def _status_of(error: Exception) -> int:
    if isinstance(error, HTTPException):
        return error.status_code
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
