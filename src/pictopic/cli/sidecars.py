from typing import Annotated

from typer import Option

from pictopic.cli.options import Index, Json, opened
from pictopic.cli.output import counted, note, print_columns, print_json


def write_xmp(
    apply: Annotated[bool, Option("--apply", help="Write the sidecars.")] = False,
    index: Index = None,
    as_json: Json = False,
) -> None:
    """Show how XMP sidecars must change to hold the index's keywords. Photos are never touched."""
    from pictopic.records import sidecar_edit

    with opened(index) as photos:
        report = photos.write_sidecars(apply=apply)
    for edit in map(sidecar_edit, report.changes):
        if as_json:
            print_json(edit)
        else:
            keywords = [f"+{name}" for name in edit.added] + [f"-{name}" for name in edit.removed]
            print_columns("new" if edit.new else "edit", edit.sidecar, "; ".join(keywords))
            for twin in edit.twin_sidecars:
                print_columns("new", twin, "keeps its twin's keywords apart")
    for path, reason in report.failed:
        note(f"Left alone: {path}: {reason}")
    sidecars = counted(sum(1 + len(change.twin_sidecars) for change in report.changes), "sidecar")
    note(f"Wrote {sidecars}." if apply else f"{sidecars} would change; --apply writes them.")
