from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from pictopic.cli.options import Csv, Index, Json, opened
from pictopic.cli.output import counted, note, print_columns, print_json, write_csv

if TYPE_CHECKING:
    from pictopic.collection import Status, Vocabulary


def list_photos(
    csv: Csv = None,
    vectors: Annotated[
        Path | None, Option(metavar="FILE", help="Write ids, paths and vectors to an .npz file.")
    ] = None,
    index: Index = None,
    as_json: Json = False,
) -> None:
    """Print every photo with its keywords."""
    with opened(index) as photos:
        if vectors:
            photos.vectors().write(vectors)
            note(f"Wrote {vectors}")
        if csv:
            from pictopic.collection.lightboxes.table import PHOTO_COLUMNS, photo_row

            write_csv(csv, PHOTO_COLUMNS, (photo_row(each, each.path) for each in photos.photos()))
        if csv or vectors:
            return
        for photo in photos.photos():
            if as_json:
                print_json(photo)
            else:
                print_columns(photo.path, "; ".join(photo.keywords))


def status_record(status: "Status") -> dict[str, Any]:
    from pictopic.records import file_problems, index_status

    more = {"warnings": file_problems(status.warnings), "model": status.model}
    return (
        vars(index_status(status))
        | more
        | {
            "tables": status.tables,
            "catalogues": status.catalogues,
            "labelled_folders": status.labelled_folders,
        }
    )


def unread_summary(status: "Status") -> list[str]:
    return [counted(files, f".{suffix} file") for suffix, files in status.unread_formats.items()]


def vocabulary_summary(vocabulary: "Vocabulary") -> str:
    parts = [f"{counted(vocabulary.learned, 'keyword')} learned"]
    if vocabulary.not_visual:
        examples = ", ".join(vocabulary.not_visual[:3])
        parts.append(f"{len(vocabulary.not_visual):,} found only where typed, such as {examples}")
    if vocabulary.too_rare:
        parts.append(f"{vocabulary.too_rare:,} with too few photos to learn from")
    if vocabulary.not_yet:
        parts.append(f"{vocabulary.not_yet:,} rarer ones that are learned when you ask about them")
    if len(parts) == 1 and not vocabulary.learned:
        return "no keywords to learn from; search goes by pixels and captions"
    return "; ".join(parts)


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
        "Learned": [vocabulary_summary(status.vocabulary)],
        "Model": [status.model] if status.model else [],
        "Folder": status.folders,
        "Table": status.tables,
        "Catalogue": status.catalogues,
        "Labels": [f"the subfolders of {folder}" for folder in status.labelled_folders],
        "Vocabulary": status.vocabulary_files,
        "Failed": [f"{path}: {reason}" for path, reason in status.failed],
        "Not read": unread_summary(status),
        "Warning": [f"{path}: {reason}" for path, reason in status.warnings],
    }
    for label, values in lines.items():
        for value in values:
            print_columns(label, value)


def forget(
    path: Annotated[str, Argument(help="A folder, keyword table, catalogue or vocabulary.")],
    index: Index = None,
) -> None:
    """Drop a folder's photos, or a table's keywords, from the index. No file is touched."""
    with opened(index) as photos:
        dropped = photos.forget(path)
    print_columns(f"Forgot {path}" + (f" and its {counted(dropped, 'photo')}" if dropped else ""))
