"""Small text files that a user names: queries, word lists."""

from contextlib import suppress
from pathlib import Path

from pictopic.errors import FileError
from pictopic.files import as_file_error
from pictopic.text_encodings import detect_encoding

MAX_TEXT_BYTES = 64 << 20


def read_text(path: Path) -> str:
    with as_file_error(path), path.open("rb") as file:
        data = file.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise FileError(path, f"it is larger than {MAX_TEXT_BYTES >> 20} MB")
    with suppress(UnicodeError):
        if "\0" not in (text := data.decode(detect_encoding(data) or "utf-8")):
            return text.removeprefix("\ufeff")
    raise FileError(path, "it is not text in a known encoding; save it as UTF-8")


def read_lines(path: Path) -> list[str]:
    """The lines that are not blank, trimmed."""
    if lines := [line.strip() for line in read_text(path).splitlines() if line.strip()]:
        return lines
    raise FileError(path, "it is empty")
