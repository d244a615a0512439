"""Results go to standard output; everything else goes to standard error."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pictopic.files import write_output
from pictopic.spreadsheet import spreadsheet_csv

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_EXAMPLES = 10
_LOG_SECONDS = 30


def printable(text: str) -> str:
    """Control characters in a keyword or a file name must not steer the terminal."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


def note_some(heading: str, lines: Sequence[str]) -> None:
    if lines:
        note(f"{heading} ({len(lines):,}):")
        for line in lines[:_EXAMPLES]:
            note(f"  {line}")
        if len(lines) > _EXAMPLES:
            note(f"  and {len(lines) - _EXAMPLES:,} more")


def print_columns(*cells: str) -> None:
    print(*map(printable, cells), sep="\t")


def print_json(record: object) -> None:
    """Dataclasses are written by their fields, as the REST API writes them."""
    print(json.dumps(record, default=vars))


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_output(path, spreadsheet_csv(header, rows), ".csv")
    note(f"Wrote {path}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class _Bars:
    """One bar at a time on a terminal. In a log, a line now and then."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._stage = ""
        self._logged_at = time.monotonic()

    def __call__(self, stage: str, done: int, total: int) -> None:
        if not sys.stderr.isatty():
            if time.monotonic() - self._logged_at > _LOG_SECONDS:
                self._logged_at = time.monotonic()
                note(f"{stage}: {done:,} of {total:,}")
            return
        if stage != self._stage or done >= total:
            self.close()
        if done < total:
            self._bar, self._stage = self._bar or self._start(stage), stage
            self._bar.update(self._bar.task_ids[0], completed=done, total=total)

    @staticmethod
    def _start(stage: str) -> Any:
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        bar = Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=2)
        bar.add_task(stage)
        bar.start()
        return bar

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    bars = _Bars()
    try:
        yield bars
    finally:
        bars.close()
