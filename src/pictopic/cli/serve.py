from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Option

from pictopic.cli.options import Catalogues, Column, Device, Encoding, Folders, Index, Model
from pictopic.cli.output import note


def serve(
    folders: Folders = None,
    tags: Annotated[
        list[Path] | None,
        Option(
            metavar="TABLE",
            exists=True,
            help="A table of file names and keywords. It is remembered.",
        ),
    ] = None,
    encoding: Encoding = None,
    column: Column = None,
    catalogue: Catalogues = None,
    port: Annotated[
        int | None, Option(metavar="N", min=0, max=65535, help="Default: 8741, or a free one.")
    ] = None,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="0.0.0.0 lets other machines connect.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        Option(
            metavar="SECRET",
            envvar="PICTOPIC_TOKEN",
            help="What every client must present. Default: $PICTOPIC_TOKEN, else the index's own.",
        ),
    ] = None,
    read_only: Annotated[
        bool, Option("--read-only", help="Let clients look and download, but change nothing.")
    ] = False,
    watch: Annotated[bool, Option(help="Keep looking for new and changed files.")] = True,
    browser: Annotated[bool, Option(help="Open the app in a browser.")] = True,
    model: Model = None,
    device: Device = "auto",
    index: Index = None,
) -> None:
    """Start the web app and the REST API, and index in the background."""
    from pictopic.collection import Collection
    from pictopic.web.access import Access
    from pictopic.web.browser import opened_in_browser
    from pictopic.web.server import Server, listen
    from pictopic.web.service import Service
    from pictopic.web.tokens import check_token, new_token, stored_token
    from pictopic.web.upkeep import Upkeep

    if token is not None:
        check_token(token)
    tables = list(map(str, tags or []))
    upkeep = Upkeep(
        folders or [], tables, catalogue or [], encoding=encoding, column=column, watch=watch
    )
    with (
        listen(host, port) as listener,
        Collection.open(index, model=model, device=device, progress=upkeep.progress) as photos,
    ):
        if folders:
            photos.check_folders(folders)
        lasting = token or stored_token(photos.folder)
        server = Server(
            Service(photos, upkeep, Access(lasting or new_token(), read_only)), listener
        )
        note(f"pictopic is at {server.address} (Ctrl+C stops it)")
        if not lasting:
            note(f"{photos.folder} cannot keep a token private. To keep one, set PICTOPIC_TOKEN.")
        with opened_in_browser(server.address) if browser else nullcontext():
            server.run()
