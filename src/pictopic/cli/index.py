import logging
import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from pictopic.cli.catalogue import status_record, unread_summary, vocabulary_summary
from pictopic.cli.options import (
    Catalogues,
    Column,
    Device,
    Encoding,
    Folders,
    Index,
    Json,
    Method,
    opened,
)
from pictopic.cli.output import counted, note, note_some, print_json

if TYPE_CHECKING:
    from pictopic.collection import IndexReport

_OF_MODEL = "former_model", "waiting_for_drive", "waiting_for_vectors"


def index(
    folders: Folders = None,
    tags: Annotated[
        list[Path] | None,
        Option(metavar="TABLE", help="A table of file names and keywords. It is remembered."),
    ] = None,
    encoding: Encoding = None,
    column: Column = None,
    catalogue: Catalogues = None,
    folder_labels: Annotated[
        bool | None,
        Option(show_default=False, help="Make each photo's subfolder a keyword. Remembered."),
    ] = None,
    vocabulary: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A Lightroom keyword list, SKOS or a plain list. Remembered."),
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="URL", help="Embed on a Dask cluster: tcp://HOST:8786.")
    ] = None,
    method: Method = None,
    model: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="A SigLIP model's hub name or folder. An index that has another moves to it.",
        ),
    ] = None,
    device: Device = "auto",
    index: Index = None,
    as_json: Json = False,
) -> None:
    """Scan folders, embed the photos that are new, and learn their keywords. Safe to interrupt."""
    from pictopic.records import file_problems

    if scheduler:
        logging.disable(logging.ERROR)  # Dask logs tracebacks of what it then mends or raises
    with opened(index, device=device, create=True) as photos:
        report = photos.index(
            folders or [],
            tags=tags,
            encoding=encoding,
            column=column,
            catalogue=catalogue,
            folder_labels=folder_labels,
            vocabulary=vocabulary,
            method=method,
            model=model,
            scheduler=scheduler,
        )
    status = report.status
    note_some("Out of reach", [f"{path}: {reason}" for path, reason in report.unreadable])
    note_some("Skipped", [f"{path}: {reason}" for path, reason in status.failed])
    note_some("In formats that are not read", unread_summary(status))
    note_some("Read in part", [f"{path}: {reason}" for path, reason in status.warnings])
    note_some("Unknown version", [f"{path}: {why}" for path, why in report.unknown_versions])
    guesses = [f"{path}: {how}" for path, how in report.guessed_encodings]
    note_some("Encoding guessed; --encoding overrules it", guesses)
    short_name = cache(os.path.basename)
    tables, catalogues = list[str](), list[str]()
    for source, name, reason in report.unmatched_rows:
        lines = catalogues if source in status.catalogues else tables
        lines.append(f"{short_name(source)}: {name}: {reason}")
    note_some("Table rows left out", tables)
    note_some("In a catalogue, and left out", catalogues)
    _note_model(report)
    if report.added or report.updated or tags or catalogue or folder_labels:
        note(vocabulary_summary(status.vocabulary))
    changes = {
        "added": report.added,
        "updated": report.updated,
        "moved": report.moved,
        "removed": report.removed,
        "embedded": report.embedded,
        "retagged": report.retagged,
    }
    if as_json:
        unreadable = file_problems(report.unreadable)
        unmatched = [row._asdict() for row in report.unmatched_rows]
        print_json(
            status_record(status)
            | changes
            | {"unreadable": unreadable, "unmatched_rows": unmatched}
            | {"unknown_versions": file_problems(report.unknown_versions)}
            | {"guessed_encodings": file_problems(report.guessed_encodings)}
            | {name: getattr(report, name) for name in _OF_MODEL}
        )
    else:
        changes["offline"] = status.offline
        summary = ", ".join(f"{count:,} {name}" for name, count in changes.items() if count)
        print(f"{counted(status.photos, 'photo')}: {summary or 'no change'}")


def _note_model(report: "IndexReport") -> None:
    if former := report.former_model:
        note(f"Moved to {report.status.model}. The old vectors are kept for --model {former}")
    if count := report.waiting_for_drive:
        note(f"Offline, and found by words alone until indexed again: {counted(count, 'photo')}")
    if count := report.waiting_for_vectors:
        note(f"Without a file, and waiting for add_vectors: {counted(count, 'photo')}")
