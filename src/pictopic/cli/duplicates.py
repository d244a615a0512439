from typing import Annotated, Literal

from typer import Option

from pictopic.cli.options import Index, Json, opened
from pictopic.cli.output import note, print_columns, print_json


def duplicates(
    kind: Annotated[
        Literal["copy", "version", "burst"] | None, Option(help="Only copy, version or burst.")
    ] = None,
    index: Index = None,
    as_json: Json = False,
) -> None:
    """List copies, versions and bursts, each with its best file first. Nothing is deleted."""
    with opened(index) as photos:
        found = photos.duplicates(kind=kind)
    for group in found:
        if as_json:
            print_json(group)
        else:
            for position, path in enumerate(group.paths):
                print_columns("" if position else group.kind, path)
    if not (found or as_json):
        note("No copies, versions or bursts were found.")
