"""The ASGI application: the API, the pages, and how errors are answered."""

import mimetypes
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from pictopic.errors import ModelError, NotFound, PictopicError, StalePreview, StoreError
from pictopic.web.access import Guard
from pictopic.web.api import keywords, lightboxes, photos, review, search, status, texts, vocabulary
from pictopic.web.api.common import Error, Json
from pictopic.web.service import Service

_STATIC = Path(__file__).with_name("static")
_SCREENS = (
    "/",
    "/explore",
    "/review",
    "/teach",
    "/match",
    "/keywords",
    "/lightboxes",
    "/history",
    "/status",
    "/docs",
)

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
    for module in search, photos, lightboxes, keywords, review, vocabulary, texts, status:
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


async def _refuse(request: Request, error: Exception) -> Json:
    if isinstance(error, HTTPException):
        return Json(Error(error.detail), error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return Json(Error(f"{'.'.join(map(str, first['loc']))}: {first['msg']}"), 422)
    if isinstance(error, NotFound):
        return Json(Error(str(error)), 404)
    if isinstance(error, StalePreview):
        return Json(Error(str(error)), 409)
    return Json(Error(str(error)), 503 if isinstance(error, ModelError | StoreError) else 400)
