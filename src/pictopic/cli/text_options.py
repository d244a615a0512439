"""What the commands that read texts share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from pictopic.cli.output import note_some

if TYPE_CHECKING:
    from pictopic.corpus import Documents, TopicModel

_COLUMNS = "Table columns"

IdColumn = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Names each text. Default: id, else the row's number.",
        rich_help_panel=_COLUMNS,
    ),
]
TitleColumn = Annotated[
    str | None,
    Option(
        metavar="NAME", help="Holds the titles. Default: title, if any.", rich_help_panel=_COLUMNS
    ),
]
TextColumn = Annotated[
    str | None,
    Option(metavar="NAME", help="Holds the texts. Default: text.", rich_help_panel=_COLUMNS),
]
KeywordsColumn = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Holds the keywords. Default: keywords, if any.",
        rich_help_panel=_COLUMNS,
    ),
]
Language = Annotated[
    str | None, Option(metavar="CODE", help="Such as en or vi. Default: detected.")
]
SentenceModel = Annotated[
    str | None,
    Option(metavar="NAME", help="A BERT sentence model's hub name or folder. Default: MiniLM."),
]
Topics = Annotated[
    Path | None, Option(metavar="MODEL", help="Add hidden topics from `pictopic topics train`.")
]


def load_topics(path: Path | None) -> "TopicModel | None":
    from pictopic.corpus import TopicModel

    return TopicModel.load(path) if path else None


def note_skipped(documents: "Documents") -> None:
    note_some("Skipped", [str(error) for error in documents.skipped])
