"""Who may talk to the server, and how much they may send."""

import hmac
from dataclasses import dataclass, field
from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pictopic.web.refusals import as_page
from pictopic.web.tokens import check_token, new_token

MEGABYTE = 1_000_000
MAX_BODY_BYTES = 5 * MEGABYTE
MAX_IMAGE_BYTES = 100 * MEGABYTE
IMAGE_SEARCH = "/api/search/image"

_COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow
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


@dataclass(frozen=True)
class Access:
    token: str = field(default_factory=new_token, repr=False)
    read_only: bool = False

    def __post_init__(self) -> None:
        check_token(self.token)


class Guard:
    """Stands before every route, so that none can forget a check.

    A browser sends a host's cookies to all its ports, where other accounts can listen. So it gets
    two values in place of the token, and the API needs both: a cookie, and a page key that the
    app keeps in the storage of this port and adds to each address.
    """

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._token = app, access.token
        self._cookie, self._page_key, name = (
            hmac.new(access.token.encode(), purpose, "sha256").hexdigest()[:32]
            for purpose in (b"cookie", b"page key", b"cookie name")
        )
        self._cookie_name = f"pictopic-{name[:8]}"  # so that two servers keep theirs apart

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
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        follows_link = headers.get("sec-fetch-dest") == "document" and not _is_api(request)
        if (origin and origin.partition("://")[2] != host) or (foreign and not follows_link):
            return _refusal(request, 403, "requests from other sites are refused")
        return None

    def _for_token(self, request: HTTPConnection) -> Response | None:
        query = request.query_params
        if not _is_api(request) and _same(query.get("token", ""), self._token):
            return self._welcome(request)
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        cookie = request.cookies.get(self._cookie_name, "")
        if _same(bearer, self._token) or _same(cookie, self._token):
            return None
        if _same(cookie, self._cookie) and (
            not _is_api(request) or _same(query.get("page_key", ""), self._page_key)
        ):
            return None
        return _refusal(
            request,
            401,
            "open the address that pictopic serve printed, which holds the token;"
            " programs send the header Authorization: Bearer TOKEN",
        )

    def _welcome(self, request: HTTPConnection) -> Response:
        """Lets a client in, and takes the token out of its address bar."""
        query = urlencode(
            [pair for pair in request.query_params.multi_items() if pair[0] != "token"]
        )
        address = "/" + request.scope["path"].lstrip("/") + (query and f"?{query}")
        if "text/html" in request.headers.get("accept", ""):
            address, cookie = f"{address}#page_key={self._page_key}", self._cookie
        else:  # a program with a cookie jar, which runs no page and follows no stranger's link
            cookie = self._token
        welcome = RedirectResponse(address, 303)
        welcome.set_cookie(
            self._cookie_name, cookie, _COOKIE_SECONDS, httponly=True, samesite="lax"
        )
        return welcome


def _same(given: str, secret: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, secret)


def _is_api(request: HTTPConnection) -> bool:
    return request.scope["path"].startswith("/api/")


def _refusal(request: HTTPConnection, status: int, reason: str) -> Response:
    challenge = {"www-authenticate": "Bearer"} if status == 401 else None
    page = as_page(request, status, reason, challenge)
    return page or JSONResponse({"detail": reason}, status, challenge)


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
