"""Options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from pictopic.cli.output import progress_bars

if TYPE_CHECKING:
    from pictopic.collection import Collection

Index = Annotated[
    Path | None,
    Option(
        "--index",
        metavar="DIR",
        help="The index folder. Default: $PICTOPIC_INDEX, else your data directory.",
    ),
]
Folders = Annotated[
    list[str] | None,
    Argument(metavar="[FOLDER]...", help="Default: the folders that were indexed before."),
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="The tables' encoding, such as cp1250. Default: detected."),
]
Column = Annotated[
    str | None, Option(metavar="HEADER", help="The tables' column that holds the keywords.")
]
Catalogues = Annotated[
    list[Path] | None,
    Option(
        metavar="FILE",
        exists=True,
        help="Lightroom's .lrcat, digikam4.db or darktable's library.db. Only read; remembered.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON Lines.")]
Model = Annotated[
    str | None,
    Option(metavar="NAME", help="A SigLIP model's hub name or folder. Default: the index's own."),
]
Method = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="default, unlearned, or a paper's: lsi, lowrank, c2mr or rc2mr, each also with +svm.",
    ),
]
Words = Annotated[
    Path | None, Option(metavar="FILE", help="Suggest from this list or vocabulary file alone.")
]
Csv = Annotated[Path | None, Option(metavar="FILE", help="Write a table for a spreadsheet.")]
Device = Annotated[
    str,
    Option(
        metavar="NAME",
        help="cpu, or an ONNX Runtime provider such as cuda. auto takes an installed GPU.",
    ),
]


@contextmanager
def opened(
    index: Path | None, model: str | None = None, device: str = "auto", *, create: bool = False
) -> Iterator["Collection"]:
    from pictopic.collection import Collection

    with (
        progress_bars() as progress,
        Collection.open(
            index, model=model, device=device, create=create, progress=progress
        ) as photos,
    ):
        yield photos
