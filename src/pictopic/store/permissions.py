"""Keep other accounts out of an index, and leave the user's other files in its folder alone."""

import os
import re
import stat
from contextlib import suppress
from pathlib import Path

# Whatever adds an entry to the folder names it here, and creates it for the owner only.
_OWN = re.compile(
    r"catalogue\.sqlite(-\w+)?|vectors(-\d+)?\.bin|learned|thumbnails|decisions-backup\.jsonl"
    r"|(creation|writer)\.lock|\.pictopic-\w+"
)
TOKEN_FILE = "serve.token"  # never restricted afterwards: one that others could read is replaced
_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def restrict_to_owner(catalogue: Path) -> None:
    """Covers the index's entries, and the folder too if it holds nothing else."""
    folder = catalogue.parent
    with suppress(OSError):  # SQLite gives its journals the permissions of this file
        catalogue.touch(0o600, exist_ok=False)
    names = set(os.listdir(folder)) - {TOKEN_FILE}
    own = [folder / name for name in names if _OWN.fullmatch(name)]
    for path in [folder, *own] if len(own) == len(names) else own:
        with suppress(OSError):  # another account's, or on a drive that has no permissions
            mode = path.stat().st_mode
            if mode & _OTHERS and not mode & stat.S_ISVTX:  # which marks a folder such as /tmp
                path.chmod(stat.S_IMODE(mode) & ~_OTHERS)


def is_private(status: os.stat_result) -> bool:
    """Windows has no such modes: there, a file has the access list of its folder."""
    return os.name == "nt" or (status.st_uid == os.geteuid() and not status.st_mode & _OTHERS)
