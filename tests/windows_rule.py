"""Windows refuses to replace, truncate or delete a file that is mapped or open.

Every test runs under that rule, for what pictopic's own code does, wherever /proc shows the files.
"""

import os
import sys
from contextlib import suppress

import pictopic

SOURCE = os.path.dirname(pictopic.__file__)
CHANGED_PATHS = {"os.rename": (0, 1), "os.remove": (0,), "os.truncate": (0,), "open": (0,)}


def mapped_files():
    with open("/proc/self/maps", errors="surrogateescape") as maps:
        return {line.rstrip("\n").split(maxsplit=5)[-1] for line in maps}


def open_files():
    found = set()
    for number in os.listdir("/proc/self/fd"):
        with suppress(OSError):
            found.add(os.readlink(f"/proc/self/fd/{number}"))
    return found


def is_ours(frame):
    """Other libraries have their own ways on Windows; the standard library acts for its caller."""
    while (
        frame and frame.f_globals.get("__name__", "").partition(".")[0] in sys.stdlib_module_names
    ):
        frame = frame.f_back
    return frame and frame.f_code.co_filename.startswith(SOURCE)


def refuse_files_in_use(event, arguments):
    if event not in CHANGED_PATHS or (event == "open" and not arguments[2] & os.O_TRUNC):
        return
    if not is_ours(sys._getframe(1)):
        return
    truncates = event in ("open", "os.truncate")
    for path in (arguments[at] for at in CHANGED_PATHS[event]):
        if isinstance(path, int):
            path = os.readlink(f"/proc/self/fd/{path}")
        elif event == "os.remove" and arguments[1] >= 0:
            path = os.path.join(f"/proc/self/fd/{arguments[1]}", path)
        path = os.fsdecode(os.path.realpath(path))
        if os.path.isfile(path) and path in mapped_files() | (set() if truncates else open_files()):
            raise PermissionError(13, "the file is in use", path)


def apply():
    if os.path.exists("/proc/self/maps"):
        sys.addaudithook(refuse_files_in_use)
