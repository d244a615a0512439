"""Versioned files of plain arrays with a JSON header. Reading one runs none of its content."""

import json
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pictopic.errors import FileError, PictopicError
from pictopic.files import as_file_error, replacing

MAX_UNPACKED_BYTES = 16 << 30

Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Archive:
    """One kind of file. It is a zip of .npy files, whose checksums reveal damage.

    It is written as `version`, and read in that or any earlier one.
    """

    kind: str
    version: int

    @property
    def _header_name(self) -> str:
        return f"pictopic {self.kind}.json"

    def recognises(self, path: Path) -> bool:
        """Looks only at the name of the first member, which a file that was cut short has too."""
        name = self._header_name.encode()
        with suppress(OSError):
            if path.is_file():
                with open(path, "rb") as file:
                    return file.read(30 + len(name))[30:] == name
        return False

    def check_destination(self, path: Path) -> None:
        """Call before long work. A slip of the keyboard must not overwrite some other file."""
        if path.exists() and not (self.recognises(path) or _is_empty_file(path)):
            raise FileError(path, f"it exists and is no {self.kind}; choose another name")
        if not os.access(path.parent, os.W_OK):
            raise FileError(path, "its folder does not exist or cannot be written")

    def write(self, path: Path, header: Mapping[str, Any], arrays: Arrays) -> None:
        self.check_destination(path)
        with (
            as_file_error(path),
            replacing(path) as file,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            with archive.open(self._header_name, "w", force_zip64=True) as member:
                member.write(json.dumps({"version": self.version, **header}).encode())
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)

    @contextmanager
    def reading(self, path: Path) -> Iterator[tuple[dict[str, Any], Arrays]]:
        """The header and arrays. Whatever goes wrong inside the block counts as damage too."""
        try:
            with open(path, "rb") as file:
                if not self.recognises(path):
                    raise FileError(path, f"it is no pictopic {self.kind}")
                with zipfile.ZipFile(file) as archive:
                    yield self._contents(path, archive)
        except PictopicError:
            raise
        except Exception as error:  # zip, zlib, JSON and NumPy each have exceptions of their own
            reason = getattr(error, "strerror", None) or f"the {self.kind} is damaged ({error})"
            raise FileError(path, reason) from error

    def _contents(self, path: Path, archive: zipfile.ZipFile) -> tuple[dict[str, Any], Arrays]:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise FileError(path, f"it unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB")
        header = json.loads(archive.read(self._header_name))
        if header["version"] not in range(1, self.version + 1):
            raise FileError(
                path,
                f"it has format {header['version']}, and this pictopic reads up to {self.version};"
                f" upgrade it, or make the {self.kind} again",
            )
        arrays = {}
        for name in archive.namelist()[1:]:
            with archive.open(name) as member:
                arrays[name.removesuffix(".npy")] = np.lib.format.read_array(member, False)
        return header, arrays


def _is_empty_file(path: Path) -> bool:
    return path.is_file() and path.stat().st_size == 0
