"""Read the JSON file that Google Takeout puts beside each photo."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from pictopic.errors import FileError
from pictopic.files import as_file_error
from pictopic.keywords import make_keyword, tidy
from pictopic.media.metadata.dates import from_timestamp
from pictopic.media.metadata.fields import Fields, coordinates

_MAX_BYTES = 1 << 20


def read_takeout(path: Path) -> Fields:
    """JSON of any other origin says nothing."""
    with as_file_error(path), path.open("rb") as file:
        content = file.read(_MAX_BYTES)
    if b'"photoTakenTime"' not in content:
        return Fields()
    try:
        return _fields(json.loads(content))
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise FileError(path, "its JSON file from Google Takeout is damaged") from error


def _fields(record: dict[str, Any]) -> Fields:
    fields = Fields(
        keywords=[make_keyword([_text(tag)]) for tag in record.get("tags") or ()],
        caption=_text(record.get("description")),
        people=[_text(person.get("name")) for person in record.get("people") or ()] or None,
    )
    with suppress(KeyError, ValueError, OverflowError, OSError):
        seconds = int(record["photoTakenTime"]["timestamp"])
        fields.taken = from_timestamp(seconds) if seconds else None
    for position in filter(None, (record.get("geoData"), record.get("geoDataExif"))):
        degrees = position.get("latitude"), position.get("longitude")
        fields.position = fields.position or coordinates(*degrees)
    return fields


def _text(value: str | None) -> str:
    return tidy((value or "").encode(errors="ignore").decode())  # JSON allows half a character
