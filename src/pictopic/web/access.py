"""Who may talk to the server, and how much they may send."""

import hmac
import ipaddress
import re
import secrets
from dataclasses import dataclass
from typing import Self

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pictopic.errors import PictopicError

MEGABYTE = 1_000_000
MAX_BODY_BYTES = 5 * MEGABYTE
MAX_IMAGE_BYTES = 100 * MEGABYTE
IMAGE_SEARCH = "/api/search/image"

_COOKIE = "pictopic-token"
_TOKEN = re.compile(r"[\w.~-]{16,}", re.ASCII)
_AROUND_HOST = re.compile(r"^\[|\]?(:\d+)?$")  # the brackets of IPv6, and a port
_POLICY = (
    b"default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none';"
    b" form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"private, no-cache"),
]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Access:
    token: str | None = None
    read_only: bool = False

    @classmethod
    def on(cls, host: str, token: str | None = None, *, read_only: bool = False) -> Self:
        """Beyond loopback there is always a token: the given one, or a new one."""
        if token is not None and not _TOKEN.fullmatch(token):
            raise PictopicError("a token is 16 or more letters, digits and the signs . _ ~ -")
        return cls(token or (None if is_loopback(host) else secrets.token_urlsafe(24)), read_only)


class Guard:
    """Stands before every route, so that none can forget a check."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._token = app, access.token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        request = HTTPConnection(scope)
        answer = self._against_other_sites(request) or self._for_token(request) or self._app
        return await answer(scope, _limited(receive, request), send_with_headers)

    def _against_other_sites(self, request: HTTPConnection) -> Response | None:
        headers = request.headers
        host, origin = headers.get("host", ""), headers.get("origin")
        # A site can point its own name at this machine. It cannot get at the token that way.
        if not (self._token or is_loopback(_AROUND_HOST.sub("", host))):
            return _refusal(403, "without a token, this server answers only as localhost")
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        follows_link = headers.get("sec-fetch-dest") == "document" and not _is_api(request)
        if (origin and origin.partition("://")[2] != host) or (foreign and not follows_link):
            return _refusal(403, "requests from other sites are refused")
        return None

    def _for_token(self, request: HTTPConnection) -> Response | None:
        if not self._token:
            return None
        if not _is_api(request) and self._is_token(request.query_params.get("token", "")):
            welcome = RedirectResponse("/", 303)  # which takes the token out of the address bar
            welcome.set_cookie(_COOKIE, self._token, httponly=True, samesite="lax")
            return welcome
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self._is_token(bearer) or self._is_token(request.cookies.get(_COOKIE, "")):
            return None
        return _refusal(401, "open the address that pictopic serve printed, which holds the token")

    def _is_token(self, given: str) -> bool:
        return given.isascii() and hmac.compare_digest(given, self._token or "")


def _is_api(request: HTTPConnection) -> bool:
    return request.scope["path"].startswith("/api/")


def _refusal(status: int, reason: str) -> Response:
    challenge = {"www-authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"detail": reason}, status, challenge)


def _limited(receive: Receive, request: HTTPConnection) -> Receive:
    limit = MAX_IMAGE_BYTES if request.scope["path"] == IMAGE_SEARCH else MAX_BODY_BYTES
    received = 0

    async def receive_within_limit() -> Message:
        nonlocal received
        if int(request.headers.get("content-length", 0)) <= limit:
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
        raise HTTPException(413, f"this request can carry {limit // MEGABYTE} MB at most")

    return receive_within_limit
