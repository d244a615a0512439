"""Small text files that a user names: queries, word lists."""

from pathlib import Path

from pictopic.errors import FileError
from pictopic.tables import detect_encoding


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise FileError(path, error.strerror or "cannot be read") from error
    if not (encoding := detect_encoding(data)):
        raise FileError(path, "it is not text in a known encoding; save it as UTF-8")
    return data.decode(encoding).removeprefix("\ufeff")


def read_lines(path: Path) -> list[str]:
    """The lines that are not blank, trimmed."""
    return [line.strip() for line in read_text(path).splitlines() if line.strip()]
