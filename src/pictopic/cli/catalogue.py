from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from pictopic.cli.options import Index, Json, opened
from pictopic.cli.output import counted, print_columns, print_json

if TYPE_CHECKING:
    from pictopic.collection import Status


def list_photos(index: Index = None, as_json: Json = False) -> None:
    """Print every photo with its keywords."""
    with opened(index) as photos:
        for photo in photos.photos():
            if as_json:
                print_json(vars(photo))
            else:
                print_columns(photo.path, "; ".join(photo.keywords))


def status_record(status: "Status") -> dict[str, Any]:
    failed = [problem._asdict() for problem in status.failed]
    warnings = [problem._asdict() for problem in status.warnings]
    return asdict(status) | {"failed": failed, "warnings": warnings}


def status(index: Index = None, as_json: Json = False) -> None:
    """Say what the index holds, and which files could not be read."""
    with opened(index, create=True) as photos:
        status = photos.status()
    if as_json:
        print_json(status_record(status))
        return
    print_columns("Photos", f"{status.photos:,}")
    lines = {
        "Offline": [f"{status.offline:,}"] if status.offline else [],
        "Waiting": [f"{status.awaiting_embedding:,} to embed"] if status.awaiting_embedding else [],
        "Model": [status.model] if status.model else [],
        "Folder": status.folders,
        "Table": status.tables,
        "Failed": [f"{path}: {reason}" for path, reason in status.failed],
        "Warning": [f"{path}: {reason}" for path, reason in status.warnings],
    }
    for label, values in lines.items():
        for value in values:
            print_columns(label, value)


def forget(
    path: Annotated[str, Argument(help="A folder, or a keyword table.")], index: Index = None
) -> None:
    """Drop a folder's photos, or a table's keywords, from the index. No file is touched."""
    with opened(index) as photos:
        dropped = photos.forget(path)
    print_columns(f"Forgot {path}" + (f" and its {counted(dropped, 'photo')}" if dropped else ""))
