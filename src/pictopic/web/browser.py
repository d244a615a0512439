"""Open the app in a browser, without the token in a command line that any account can list."""

import html
import os
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_SECONDS_TO_OPEN = 120
_REDIRECT = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={address}">
<title>pictopic</title>
<a href="{address}">Open pictopic</a>
"""


@contextmanager
def opened_in_browser(address: str) -> Iterator[None]:
    """The browser is given a file that only the owner can read, which leads to the address."""
    if sys.platform == "linux" and not os.environ.keys() & {
        "DISPLAY",
        "WAYLAND_DISPLAY",
        "BROWSER",
    }:
        yield  # with no desktop, a text browser would take over the terminal
        return
    # Ubuntu's browsers are snaps, which see neither /tmp nor the hidden folders of a home.
    folder = Path.home() if (Path.home() / "snap").is_dir() else None
    descriptor, name = tempfile.mkstemp(".html", "pictopic-", folder)
    page = Path(name)
    removal = threading.Timer(_SECONDS_TO_OPEN, page.unlink, kwargs={"missing_ok": True})
    try:
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(_REDIRECT.format(address=html.escape(address)))
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        removal.start()
        yield
    finally:
        removal.cancel()
        page.unlink(missing_ok=True)
