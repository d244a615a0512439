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
    with opened(index) as photos:
        report = photos.write_sidecars(apply=apply)
    for change in report.changes:
        added, removed = (
            ["|".join(keyword) for keyword in some] for some in (change.added, change.removed)
        )
        if as_json:
            places = {
                "path": str(change.photo),
                "sidecar": str(change.sidecar),
                "new": change.is_new,
            }
            print_json(
                places
                | {
                    "added": added,
                    "removed": removed,
                    "twin_sidecars": list(map(str, change.twin_sidecars)),
                }
            )
        else:
            edits = [f"+{name}" for name in added] + [f"-{name}" for name in removed]
            print_columns("new" if change.is_new else "edit", str(change.sidecar), "; ".join(edits))
            for twin in change.twin_sidecars:
                print_columns("new", str(twin), "keeps its twin's keywords apart")
    for path, reason in report.failed:
        note(f"Left alone: {path}: {reason}")
    sidecars = counted(sum(1 + len(change.twin_sidecars) for change in report.changes), "sidecar")
    note(f"Wrote {sidecars}." if apply else f"{sidecars} would change; --apply writes them.")
