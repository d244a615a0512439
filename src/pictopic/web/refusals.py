"""How a refusal is put: in plain words, and for a person as a page."""

from collections.abc import Mapping
from html import escape
from typing import Any

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, Response

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>pictopic</title>
<main><h1>{heading}</h1><p>{reason}.</p>{way_on}</main>
</html>
"""
_HEADINGS = {401: "This browser has not been let in", 404: "There is nothing here"}
_NAMES = {"q": "the query", "text": "the text"}
_RULES = {
    "missing": "is missing",
    "extra_forbidden": "is not a known field",
    "string_too_long": "can have {max_length} characters at most",
    "string_too_short": "cannot be empty",
    "string_pattern_mismatch": "holds a character that is not allowed",
    "too_long": "can have {max_length} entries at most",
    "too_short": "cannot be empty",
    "greater_than_equal": "must be {ge} or more",
    "less_than_equal": "must be {le} or less",
    "literal_error": "must be {expected}",
}
_TYPES = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "string": "text",
    "list": "a list",
    "json": "valid JSON",
    "model": "a JSON object",
}


def in_words(fault: Mapping[str, Any]) -> str:
    """One of pydantic's findings on a request."""
    names = [part for part in fault["loc"][1:] if isinstance(part, str)]
    name = _NAMES.get(names[-1], f'"{names[-1]}"') if names else "the request's body"
    if rule := _RULES.get(fault["type"]):
        return f"{name} {rule.format_map(fault.get('ctx', {}))}"
    expected = _TYPES.get(fault["type"].partition("_")[0])
    return f"{name} must be {expected}" if expected else f"{name} is not valid"


def as_page(
    request: HTTPConnection, status: int, reason: str, headers: Mapping[str, str] | None = None
) -> Response | None:
    """None unless a person has opened the address in a browser."""
    if "text/html" not in request.headers.get("accept", ""):
        return None
    page = _PAGE.format(
        heading=_HEADINGS.get(status, "That did not work"),
        reason=escape(reason[:1].upper() + reason[1:]),
        way_on="" if status == 401 else '<p><a href="/">Go to the photos</a></p>',
    )
    return HTMLResponse(page.encode(errors="replace"), status, headers)
