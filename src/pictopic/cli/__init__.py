"""The command line. Each command is one call into the library, and prints what comes back."""

import gc
import io
import os
import sys
from typing import Annotated

import typer

from pictopic.cli import (
    catalogue,
    check,
    cluster,
    duplicates,
    index,
    keyword,
    learning,
    lightbox,
    match,
    review,
    search,
    serve,
    sidecars,
    topics,
    vocabulary,
)
from pictopic.cli.output import note
from pictopic.errors import PictopicError

app = typer.Typer(
    help="Search photo collections by pixels, keywords and captions.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(serve.serve)
app.command()(index.index)
# With no short options, "-people" can only be a word of the query.
app.command(context_settings={"ignore_unknown_options": True})(search.search)
app.command()(duplicates.duplicates)
app.add_typer(lightbox.app, name="lightbox")
app.command()(review.audit)
app.command()(review.suggest)
app.add_typer(keyword.app, name="keyword")
app.add_typer(vocabulary.app, name="vocabulary")
app.command("write-xmp")(sidecars.write_xmp)
app.command()(learning.learn)
app.command()(learning.evaluate)
app.command("list")(catalogue.list_photos)
app.command()(catalogue.status)
app.command()(catalogue.forget)
app.command()(check.check)
app.command()(cluster.cluster)
app.command()(match.match)
app.add_typer(topics.app, name="topics")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"pictopic {version('pictopic')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Idle BLAS threads spin, and would take the cores from the image encoder.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    gc.set_threshold(50_000)  # imports make no garbage, yet looking for it took a tenth of a search
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Any word can be printed whatever the locale, and file names pass through byte for byte.
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        app(prog_name="pictopic")
    except (PictopicError, OSError) as error:  # such as a full disk under standard output
        note(f"pictopic: {error}")
        sys.exit(1)
    finally:
        gc.freeze()  # or Python looks for garbage once more as it exits
