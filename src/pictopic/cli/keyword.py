from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option, Typer

from pictopic.cli.options import Index, Json, Words, opened
from pictopic.cli.output import counted, note, note_some, print_columns, print_json
from pictopic.keywords import fold_path, make_keyword

if TYPE_CHECKING:
    from pictopic.collection.decisions.deciding import Change

app = Typer(
    help="Decide on keywords. Decisions stay in the index until write-xmp.", no_args_is_help=True
)

Name = Annotated[str, Argument(metavar="KEYWORD", help='"Parent|Child" gives a hierarchy.')]
Photos = Annotated[list[str], Argument(metavar="PATH...", help="Photos or folders.")]
AnyName = Annotated[str | None, Argument(metavar="[KEYWORD]", help="Default with --above: any.")]
AnyPhotos = Annotated[list[str] | None, Argument(metavar="[PATH]...", help="Photos or folders.")]
Above = Annotated[
    float | None, Option(metavar="P", help="All with at least this probability, such as 0.9.")
]


def _done(count: int) -> None:
    print(
        f"{counted(count, 'decision')} stored"
        + "; `pictopic keyword undo` takes that back" * bool(count)
    )


@app.command("list")
def list_keywords(index: Index = None, as_json: Json = False) -> None:
    """List the keywords with their photos and kinds, the commonest first."""
    with opened(index) as photos:
        for each in photos.list_keywords():
            if as_json:
                print_json(each)
            else:
                print_columns(str(each.photos), each.kind, each.keyword)


@app.command()
def kind(
    keyword: Name,
    kind: Annotated[
        str, Argument(metavar="KIND", help="subject, occasion, person or housekeeping.")
    ],
    index: Index = None,
) -> None:
    """Set the kind of a keyword and of those below it."""
    with opened(index) as photos:
        photos.set_keyword_kind(keyword, kind)
    _done(1)


@app.command()
def add(keyword: Name, paths: Photos, index: Index = None) -> None:
    """Give photos a keyword."""
    with opened(index) as photos:
        _done(photos.add_keyword(keyword, paths))


@app.command()
def remove(
    keyword: AnyName = None, paths: AnyPhotos = None, above: Above = None, index: Index = None
) -> None:
    """Take a keyword from photos or, with --above, take those that the audit calls wrong."""
    with opened(index) as photos:
        if above is not None and not paths:
            _done(photos.remove_wrong(above=above, keyword=keyword))
        elif above is None and keyword and paths:
            ending = fold_path(make_keyword(keyword.split("|")))
            chosen = (photo for path in paths for photo in photos.photos(photos.ids(path)))
            carried = any(
                fold_path(path)[-len(ending) :] == ending
                for photo in chosen
                for path in (*photo.hierarchy, *zip(photo.keywords))
            )
            _done(photos.remove_keyword(keyword, paths))
            if not carried:  # a typing error, or the parent of a keyword
                note(f'None of these photos had "{keyword}"; it will not be suggested for them.')
        else:
            raise BadParameter("give a keyword and photos, or --above without photos")


def _answer(
    accept: bool,
    keyword: str | None,
    paths: list[str] | None,
    above: float | None,
    words: Path | None,
    index: Path | None,
) -> None:
    with opened(index) as photos:
        if above is not None:
            _done(
                photos.decide_suggestions(
                    accept=accept, above=above, keyword=keyword, paths=paths, words=words
                )
            )
        elif keyword and paths:
            _done((photos.add_keyword if accept else photos.remove_keyword)(keyword, paths))
        else:
            raise BadParameter("give a keyword and photos, or --above")


@app.command()
def accept(
    keyword: AnyName = None,
    paths: AnyPhotos = None,
    above: Above = None,
    words: Words = None,
    index: Index = None,
) -> None:
    """Accept suggestions."""
    _answer(True, keyword, paths, above, words, index)


@app.command()
def reject(
    keyword: AnyName = None,
    paths: AnyPhotos = None,
    above: Above = None,
    words: Words = None,
    index: Index = None,
) -> None:
    """Reject suggestions, for good."""
    _answer(False, keyword, paths, above, words, index)


@app.command()
def merge(
    keywords: Annotated[list[str], Argument(metavar="OLD...", help="The keywords to give up.")],
    into: Annotated[str, Argument(metavar="NEW", help="The one that takes their place.")],
    index: Index = None,
) -> None:
    """Rename or move keywords, with all below them, on every photo, now and in future."""
    with opened(index) as photos:
        print(f"{counted(photos.merge_keywords(keywords, into), 'photo')} changed")


@app.command()
def delete(keyword: Name, index: Index = None) -> None:
    """Take a keyword, and all below it, from every photo."""
    with opened(index) as photos:
        count = photos.delete_keyword(keyword)
    print(f"{counted(count, 'photo')} changed; `pictopic keyword undo` takes that back")


def _report(change: "Change", verb: str, if_no_effect: str) -> None:
    if change.photos:
        print_columns(f"{verb}: {change.action.label}")
        note(f"{counted(change.photos, 'photo')} changed")
    else:
        print_columns(f"{if_no_effect}: {change.action.label}. No photo's keywords changed")


@app.command()
def undo(index: Index = None) -> None:
    """Take back the last action. Repeat to go further back."""
    with opened(index) as photos:
        if change := photos.step_back():
            _report(change, "Undid", "No longer in force")
        else:
            print("Nothing to undo")


@app.command()
def redo(index: Index = None) -> None:
    """Bring back the action that was undone last."""
    with opened(index) as photos:
        if change := photos.step_forward():
            _report(change, "Redid", "In force again")
        else:
            print("Nothing to redo")


@app.command()
def history(
    undone: Annotated[
        bool, Option("--undone", help="List those that can be redone instead.")
    ] = False,
    index: Index = None,
    as_json: Json = False,
) -> None:
    """List the actions that stand, the oldest first."""
    from pictopic.records import Action

    with opened(index) as photos:
        for action in photos.history(undone=undone):
            if as_json:
                print_json(Action(*action))
            else:
                print_columns(action.time, action.label)


@app.command()
def export(file: Annotated[Path, Argument(help="A .jsonl file.")], index: Index = None) -> None:
    """Write all decisions to a file."""
    with opened(index) as photos:
        print(f"{counted(photos.export_decisions(file), 'decision')} exported")


@app.command("import")
def import_decisions(
    file: Annotated[Path, Argument(help="An export or a backup.")], index: Index = None
) -> None:
    """Take in decisions. Photos are recognised by content, wherever they are now."""
    with opened(index) as photos:
        count, left_out = photos.import_decisions(file)
    note_some("Left out", left_out)
    print(f"{counted(count, 'decision')} imported")


@app.command()
def dismiss(
    keyword: Name,
    other: Annotated[str, Argument(metavar="OTHER", help="The keyword to keep it apart from.")],
    undo: Annotated[bool, Option("--undo", help="Offer the pair again.")] = False,
    index: Index = None,
) -> None:
    """Keep a pair of keywords out of audit --synonyms."""
    with opened(index) as photos:
        photos.dismiss_synonyms(keyword, other, undo=undo)
    print(f'Merging "{keyword}" and "{other}" {"may be" if undo else "will not be"} offered again')
