"""Writing files so that neither a reader nor a crash ever meets half of one."""

import math
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pictopic.errors import FileError, PictopicError

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]

_UNFINISHED = re.compile(r"\.pictopic-[0-9a-f]{16}")


def resolved(path: PathLike) -> str:
    """A path as a user gives it, made absolute and free of links."""
    if not os.fspath(path):  # an unset shell variable must not mean the current folder
        raise PictopicError("a path is empty")
    return os.path.realpath(os.path.expanduser(path))


def several(paths: Paths | None) -> list[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths or [])


@contextmanager
def as_file_error(path: PathLike) -> Iterator[None]:
    """Turn the system's errors into ones that name the file."""
    try:
        yield
    except OSError as error:
        raise FileError(path, error.strerror or str(error)) from error


def flush_to_disk(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Yields a new file, which takes the place of `path` unless the block raises."""
    target = path.resolve()  # a link stays a link
    unfinished = target.with_name(f".pictopic-{os.urandom(8).hex()}")
    try:
        with open(unfinished, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            flush_to_disk(file)
        os.replace(unfinished, target)
    finally:
        unfinished.unlink(missing_ok=True)
    with suppress(OSError):  # Windows and some network shares cannot sync a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def remove_unfinished(folder: Path, older_than_seconds: float = -math.inf) -> None:
    """Clear away what `replacing` left when its process was killed."""
    with suppress(OSError):
        for name in filter(_UNFINISHED.fullmatch, os.listdir(folder)):
            if time.time() - (folder / name).stat().st_mtime >= older_than_seconds:
                (folder / name).unlink()


def write_output(path: Path, content: bytes, *suffixes: str) -> None:
    """Write a file that the user named. The suffix guards against `--html *.jpg`."""
    if path.suffix.lower() not in suffixes:
        raise FileError(path, f"the name must end in {suffixes[0]}")
    with as_file_error(path), replacing(path) as file:
        file.write(content)
