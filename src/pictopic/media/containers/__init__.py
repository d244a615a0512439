"""The structure of photo files, read without decoding any pixels."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from pictopic.errors import FileError
from pictopic.media.containers.base import Container
from pictopic.media.containers.boxed import Jpeg2000, JpegXl
from pictopic.media.containers.heif import Heif
from pictopic.media.containers.jpeg import Jpeg
from pictopic.media.containers.png import Png
from pictopic.media.containers.psd import Psd
from pictopic.media.containers.raw import Cr3, Raf, Raw, Rw2, TiffRaw
from pictopic.media.containers.simple import Bmp, Gif, WebP
from pictopic.media.containers.source import TRUNCATED, Source, Unreadable
from pictopic.media.containers.tiff import Tiff
from pictopic.media.suffixes import RAW_SUFFIXES

_SIGNATURES: tuple[tuple[int, tuple[bytes, ...], type[Container]], ...] = (
    (0, (b"\xff\xd8\xff",), Jpeg),
    (0, (b"\x89PNG\r\n\x1a\n",), Png),
    (0, (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"), Tiff),
    (0, (b"IIRO", b"IIRS", b"MMOR"), TiffRaw),
    (0, (b"IIU\0",), Rw2),
    (0, (b"FUJIFILM",), Raf),
    (0, (b"GIF87a", b"GIF89a"), Gif),
    (0, (b"BM",), Bmp),
    (0, (b"8BPS",), Psd),
    (0, (b"\xff\x0a", b"\0\0\0\x0cJXL \r\n\x87\n"), JpegXl),
    (0, (b"\xff\x4f\xff\x51", b"\0\0\0\x0cjP  \r\n\x87\n"), Jpeg2000),
    (8, (b"WEBP",), WebP),
    (4, (b"ftypcrx ",), Cr3),
    (4, (b"ftyp",), Heif),
    (6, (b"HEAPCCDR",), Raw),
    (0, (b"\0MRM",), Raw),
)


def name_of(photo: Path | BinaryIO) -> str:
    return str(photo if isinstance(photo, str | os.PathLike) else getattr(photo, "name", "image"))


@contextmanager
def open_container(photo: Path | BinaryIO) -> Iterator[Container]:
    """Open a photo. Whatever goes wrong, also in the body of the block, becomes a FileError."""
    name = name_of(photo)
    try:
        with ExitStack() as stack:
            file = (
                stack.enter_context(open(photo, "rb")) if isinstance(photo, Path | str) else photo
            )
            yield _identify(Source(file), name)
    except Exception as error:  # decoders raise every kind of exception on damaged data
        raise FileError(name, _cause(error)) from error


def _identify(source: Source, name: str) -> Container:
    head = source.peek(0, 16)
    if not head:
        raise Unreadable("the file is empty")
    for offset, signatures, kind in _SIGNATURES:
        if head.startswith(signatures, offset):
            container = kind(source)
            named_raw = name.rpartition(".")[2].lower() in RAW_SUFFIXES
            if type(container) is Tiff and (named_raw or container.holds_sensor_data()):
                return TiffRaw(source)
            return container
    raise Unreadable("not an image in a format that pictopic reads")


def _cause(error: Exception) -> str:
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    if isinstance(error, MemoryError):
        return "there is not enough memory to decode it"
    detail = " ".join(str(error).split()) or type(error).__name__
    if isinstance(error, ImportError):
        return f"its decoder is not installed ({detail})"
    return TRUNCATED if "truncated" in detail.lower() else f"the image data is damaged ({detail})"
