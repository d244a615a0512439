from typing import Annotated

from typer import Option

from pictopic.cli.options import Index, Json, opened
from pictopic.cli.output import counted, note, print_columns, print_json


def write_xmp(
    apply: Annotated[bool, Option("--apply", help="Write the changes.")] = False,
    embed: Annotated[
        bool,
        Option(
            "--embed",
            help="Put the keywords inside JPEG, TIFF, DNG, PNG and HEIC files. Needs ExifTool.",
        ),
    ] = False,
    plan: Annotated[
        str | None,
        Option(metavar="ID", help="Write nothing unless the changes are those of this preview."),
    ] = None,
    index: Index = None,
    as_json: Json = False,
) -> None:
    """Show how XMP sidecars must change to hold the index's keywords. Only --embed edits photos."""
    from pictopic.records import sidecar_edit

    with opened(index) as photos:
        report = photos.write_sidecars(apply=apply, embed=embed, plan=plan)
    for edit in map(sidecar_edit, report.changes):
        if as_json:
            print_json(edit)
            continue
        keywords = [f"+{name}" for name in edit.added] + [f"-{name}" for name in edit.removed]
        if edit.embedded:
            print_columns("embed", edit.path, "; ".join(keywords))
        if edit.sidecar:
            print_columns("new" if edit.new else "edit", edit.sidecar, "; ".join(keywords))
        for twin in edit.twin_sidecars:
            print_columns("new", twin, "keeps its twin's keywords apart")
    for path, reason in report.failed:
        note(f"Left alone: {path}: {reason}")
    changes = report.changes
    if unread := sum("Lightroom" not in change.read_by for change in changes if not embed):
        note(f"Lightroom will not read {counted(unread, 'sidecar')} of these; see --embed.")
    files = counted(sum(bool(c.sidecar) + len(c.twin_sidecars) for c in changes), "sidecar")
    if embed:
        files = f"{counted(sum(change.embedded for change in changes), 'photo')} and {files}"
    note(f"Wrote {files}." if apply else f"{files} would change; --apply writes them.")
    if changes and not apply:
        note(f"To write exactly these or nothing, add --plan {report.plan}")
