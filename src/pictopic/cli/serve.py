import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from pictopic.cli.options import Device, Folders, Index, Model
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
    port: Annotated[
        int | None, Option(metavar="N", min=0, max=65535, help="Default: 8741, or a free one.")
    ] = None,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Any but a loopback address brings a token with it.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        Option(metavar="SECRET", envvar="PICTOPIC_TOKEN", help="What every client must present."),
    ] = None,
    read_only: Annotated[
        bool, Option("--read-only", help="Let clients change no keyword or sidecar.")
    ] = False,
    watch: Annotated[bool, Option(help="Keep looking for new and changed files.")] = True,
    browser: Annotated[bool, Option(help="Open the app in a browser.")] = True,
    model: Model = None,
    device: Device = "cpu",
    index: Index = None,
) -> None:
    """Start the web app and the REST API, and index in the background."""
    from pictopic.collection import Collection
    from pictopic.web.access import Access
    from pictopic.web.server import Server, listen
    from pictopic.web.service import Service
    from pictopic.web.upkeep import Upkeep

    access = Access.on(host, token, read_only=read_only)
    upkeep = Upkeep(folders or [], list(map(str, tags or [])), watch=watch)
    with (
        listen(host, port) as listener,
        Collection.open(index, model=model, device=device, progress=upkeep.progress) as photos,
    ):
        if folders:
            photos.check_folders(folders)
        server = Server(Service(photos, upkeep, access), listener)
        note(f"pictopic is at {server.address} (Ctrl+C stops it)")
        if browser:
            _open_browser(server.address)
        server.run()


def _open_browser(address: str) -> None:
    import threading
    import webbrowser

    # With no desktop, a text browser would take over the terminal.
    if sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
