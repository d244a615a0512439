"""Time every photo command on a copy of one of scale.py's indexes.

Usage: python benchmarks/commands.py PHOTOS
"""

import shlex
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from indexing import PICTOPIC, run
from photo_sets import DATA
from scale import SENTENCES, index_of

COMMANDS = """
status
search 'a boat near old walls' --limit 100
search kw10 --limit 100
search 'harbour after:2020 -people' --limit 100
search --like {photo} --limit 100
search 'a boat near old walls' --group
match {home}/article.txt
audit --limit 100
audit --keyword kw10
suggest /archive/0/0/IMG_0000007.jpg
suggest --keyword kw10
suggest --json
list --json
keyword add kw10 /archive/0/0
audit --limit 100
keyword merge kw400 kw401
keyword undo
write-xmp
index {home}/new
index
check
"""


def main(size: int) -> None:
    with TemporaryDirectory() as name:
        home, photo = Path(name), min((DATA / "nuswide" / "images").iterdir())
        shutil.copytree(index_of(size), home / "index")
        (home / "article.txt").write_text("\n\n".join(SENTENCES))
        (home / "new").mkdir()
        shutil.copy(photo, home / "new")
        for line in COMMANDS.strip().splitlines():
            arguments = shlex.split(line.format(home=home, photo=photo))
            seconds, megabytes = run(*PICTOPIC, *arguments, "--index", home / "index")
            print(f"{seconds:7.2f} s {megabytes:6.0f} MB  {line}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
