from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from pictopic.cli.options import Index, Json, opened
from pictopic.cli.output import counted, note, note_some, print_columns, print_json

app = Typer(help="Work with the controlled vocabulary of index --vocabulary.", no_args_is_help=True)


@app.command("list")
def list_terms(
    text: Annotated[
        str, Argument(metavar="[TEXT]", help="Part of a name or synonym.", show_default=False)
    ] = "",
    index: Index = None,
    as_json: Json = False,
) -> None:
    """List the vocabulary's terms, with their numbers of photos and their synonyms."""
    with opened(index) as photos:
        terms = photos.vocabulary(text)
    for term in terms:
        if as_json:
            print_json(term)
        else:
            print_columns(f"{term.photos:,}", term.keyword, "; ".join(term.synonyms))
    if not terms:
        note("No such term." if text else "There is no vocabulary; give one to index --vocabulary.")


@app.command()
def outside(index: Index = None, as_json: Json = False) -> None:
    """List the keywords that the vocabulary lacks, with the term that each should become."""
    with opened(index) as photos:
        keywords = photos.outside_vocabulary()
    for each in keywords:
        if as_json:
            print_json(each)
        else:
            why = f"{'by' if each.sure else 'guessed by'} {each.reason}" if each.into else ""
            print_columns(f"{each.photos:,}", each.keyword, each.into or "", why)
    if not keywords:
        note("Every keyword is in the vocabulary.")


@app.command()
def merge(
    guesses: Annotated[
        bool, Option("--guesses", help="Also the keywords whose term is only a guess.")
    ] = False,
    index: Index = None,
) -> None:
    """Merge the keywords outside the vocabulary into its terms. It can be undone."""
    with opened(index) as photos:
        print(f"{counted(photos.merge_into_vocabulary(guesses=guesses), 'photo')} changed")


@app.command()
def export(file: Annotated[Path, Argument(help="A .txt file.")], index: Index = None) -> None:
    """Write the vocabulary, and all keywords in use, as a Lightroom keyword list."""
    with opened(index) as photos:
        renamed = photos.export_vocabulary(file)
    note_some("Renamed for Lightroom", [f"{old} to {new}" for old, new in renamed.items()])
    note(f"Wrote {file}")
