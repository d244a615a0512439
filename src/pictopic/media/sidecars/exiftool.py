"""One ExifTool process for many files. It works in a folder of its own, on names that we choose."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pictopic.errors import PictopicError
from pictopic.media.containers.source import Unreadable

PATIENCE_SECONDS = 600.0

_KEEPER = Path(__file__).with_name("exiftool_keeper.py")
_COMMON = ("-api", "LargeFileSupport=1")


def find_exiftool() -> str:
    if program := shutil.which("exiftool"):
        return os.path.abspath(program)
    raise PictopicError(
        "writing keywords inside photos needs ExifTool, and `exiftool` is not on the PATH. Install"
        " it with `apt install libimage-exiftool-perl` or `brew install exiftool`, or from"
        " https://exiftool.org. Sidecars can be written without it"
    )


class ExifTool:
    """Files are given by their names in `folder`, which is deleted on closing."""

    def __init__(self) -> None:
        command = [find_exiftool(), "-config", "", "-stay_open", "True", "-@", "-"]
        self.folder = Path(tempfile.mkdtemp(prefix="pictopic-"))
        self._process: Any = subprocess.Popen(
            [sys.executable, "-I", "-S", _KEEPER, self.folder, *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    @property
    def is_running(self) -> bool:
        return not self._process.stdin.closed

    def read(self, name: str) -> dict[str, Any]:
        """Every tag, previews and unknown ones included, as `Group:Subgroup:Name`."""
        every_tag = ("-json", "-G0:1:4", "-all", "-unknown", "-binary", "-n", "-struct", "-e")
        output = self._run([*every_tag, "-charset", "iptc=UTF8", name])
        try:
            [tags], _ = json.JSONDecoder(parse_int=str, parse_float=str).raw_decode(
                output, output.index("[{")
            )
        except ValueError as error:
            raise Unreadable(f"ExifTool cannot read it ({output.strip()[:200]})") from error
        return dict(tags)

    def write(self, name: str, copy: str, tags: Mapping[str, Sequence[str]], *options: str) -> None:
        """Make a copy with these tags. One without values is deleted."""
        assignments = [
            f"-{tag}={_escaped(value)}" for tag, values in tags.items() for value in values or [""]
        ]
        output = self._run(["-escapeHTML", *options, *assignments, "-out", copy, name])
        if errors := re.findall(r"^Error:? (.*?)(?: - \S+)?\s*$", output, re.MULTILINE):
            raise Unreadable(f"ExifTool cannot write it ({errors[0]})")
        if not (self.folder / copy).exists():
            raise Unreadable(f"ExifTool cannot write it ({' '.join(output.split())})")

    def close(self) -> None:
        self._stop()
        self._process.wait()
        self._process.stdout.close()

    def _stop(self) -> None:
        with suppress(OSError):
            self._process.stdin.close()

    def _run(self, arguments: Iterable[str]) -> str:
        number = int.from_bytes(os.urandom(7))  # no text in a photo can pass for the last line
        lines, last = list[bytes](), b"{ready%d}" % number
        patience = threading.Timer(PATIENCE_SECONDS, self._stop)
        patience.start()
        try:
            with suppress(BrokenPipeError):
                command = "\n".join([*_COMMON, *arguments, f"-execute{number}\n"])
                self._process.stdin.write(command.encode("ascii"))
                self._process.stdin.flush()
            for line in self._process.stdout:
                if line.rstrip() == last:
                    return b"".join(lines).decode(errors="replace")
                lines.append(line)
        finally:
            patience.cancel()
        self.close()
        said = b" ".join(lines[-1:]).decode(errors="replace").strip()[:200]
        raise Unreadable(f"ExifTool stopped before it had finished. {said}".strip())


def _escaped(text: str) -> str:
    """Only letters, digits and character references, so that no text can become an option."""
    return re.sub(r"[^A-Za-z0-9]", lambda match: f"&#{ord(match[0])};", text)
