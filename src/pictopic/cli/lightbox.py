from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Typer

from pictopic.cli.options import Index, Json, opened
from pictopic.cli.output import counted, note, note_some, print_columns, print_json, printable

if TYPE_CHECKING:
    from pictopic.collection import Lightbox, Unavailable

app = Typer(help="Keep named lists of photos, and share them.", no_args_is_help=True)

Name = Annotated[str, Argument(help="The lightbox's name.")]
Paths = Annotated[list[str], Argument(metavar="PATH...", help="Photos, or folders of them.")]


def _report(lightbox: "Lightbox") -> None:
    print(printable(f"{lightbox.name}: {counted(len(lightbox.ids), 'photo')}"))


def _note_left_out(photos: "list[Unavailable]") -> None:
    note_some("Left out", [f"{each.path}: {each.reason}" for each in photos])


@app.command("list")
def list_lightboxes(index: Index = None, as_json: Json = False) -> None:
    """List the lightboxes, with their numbers of photos."""
    with opened(index) as photos:
        for lightbox in photos.lightboxes():
            if as_json:
                print_json(lightbox)
            else:
                print_columns(f"{len(lightbox.ids):,}", lightbox.name)


@app.command()
def show(name: Name, index: Index = None, as_json: Json = False) -> None:
    """Print a lightbox's photos in order."""
    with opened(index) as photos:
        lightbox = photos.lightbox(name)
        for photo in photos.photos(lightbox.ids):
            if as_json:
                print_json(photo)
            else:
                print_columns(photo.path)
    _note_left_out(lightbox.gone)


@app.command()
def add(name: Name, paths: Paths, index: Index = None) -> None:
    """Put photos at the end of a lightbox, which is made if it is new."""
    with opened(index) as photos:
        _report(photos.add_to_lightbox(name, paths))


@app.command()
def remove(name: Name, paths: Paths, index: Index = None) -> None:
    """Take photos out of a lightbox."""
    with opened(index) as photos:
        _report(photos.remove_from_lightbox(name, paths))


@app.command()
def order(name: Name, paths: Paths, index: Index = None) -> None:
    """Put these of its photos first, in this order."""
    with opened(index) as photos:
        _report(photos.order_lightbox(name, paths))


@app.command()
def rename(
    name: Name,
    new_name: Annotated[str, Argument(help="The name that it gets.")],
    index: Index = None,
) -> None:
    """Give a lightbox another name."""
    with opened(index) as photos:
        _report(photos.rename_lightbox(name, new_name))


@app.command()
def delete(name: Name, index: Index = None) -> None:
    """Delete a lightbox. Its photos stay as they are."""
    with opened(index) as photos:
        photos.delete_lightbox(name)


@app.command()
def export(
    name: Name,
    file: Annotated[Path, Argument(help="A .html, .zip or .csv file.")],
    index: Index = None,
) -> None:
    """Write a contact sheet, an archive of the originals with sidecars, or a table."""
    with opened(index) as photos:
        exported = photos.export_lightbox(name, file.suffix[1:].lower())
        exported.write(file)
    _note_left_out(exported.left_out)
    note(f"Wrote {file}")
