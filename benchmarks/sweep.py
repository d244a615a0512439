"""Time every photo command and route on an archive, and on one of ten times its size.

Usage: python benchmarks/sweep.py commands|routes [PHOTOS ...]

Each works on a copy of the index, and in order: later ones meet the edits of earlier ones.
"""

import shlex
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qs, urlsplit

from generated_files import archive
from indexing import PICTOPIC, run
from web import Client, copy_of, milliseconds, serving_at_rest

COMMANDS = """
status
search 'a boat near old walls' --limit 100
search 'vertical tigers in Kenya since 2005 without people, 3 stars or more' --stack --json
search 'hosres by Maria Rossi' --limit 100
search IMG_0042
search 'photos from Europe' --sort rating --csv {out}/hits.csv
search --like {photo} --limit 100
search water --group
search water --group-by shoot
search water --html {out}/hits.html
duplicates --json
match {home}/article.txt --html {out}/article.html
audit --csv {out}/audit.csv
audit --synonyms
audit --shoots
suggest {photo}
suggest --keyword tiger
suggest --json
list --json
list --vectors {out}/vectors.npz
keyword list
lightbox add some {tenth}
lightbox show some
lightbox export some {out}/some.zip
lightbox remove some {shoot}
keyword add Checked {home}/photos
keyword undo
keyword redo
keyword kind Checked housekeeping
keyword accept --above 0.9
keyword remove --above 0.9
keyword merge Subjects Things
keyword delete Archive
keyword history
keyword export {out}/decisions.jsonl
keyword import {out}/decisions.jsonl
write-xmp
index
index --vocabulary {home}/vocabulary.txt
vocabulary list
vocabulary outside
suggest --top 3 --json
audit --limit 100
vocabulary merge
vocabulary export {out}/vocabulary.txt
index --folder-labels
forget {shoot}
check
"""

ROUTES = """
/status
/search?q=a boat near old walls&stack=1&facets=1&limit=200
/search?q=vertical tigers in Kenya since 2005 without people&stack=1&facets=1&limit=200
/search?q=hosres by Maria Rossi&stack=1&facets=1&limit=200
/search?all=1&stack=1&facets=1&sort=newest&limit=200
/search?like=7&unlike=8&limit=200
/search/completions?q=tigers in ber
/search/groups?q=water
/search/groups?q=water&by=shoot
/scenes
/duplicates?limit=31
/photos/7/stack
/photos/7/suggestions
/photos/7/region?keyword=water
/vectors?id=7&id=8
/keywords/tree?stack=1&limit=10000
/audit/keywords?problem=missing&relearn=0
/audit?problem=missing&keyword=water&relearn=0&limit=30
/audit/shoots?relearn=0&limit=40
/synonyms?relearn=0
/suggestions?keyword=water&limit=30
/vocabulary/suggested?relearn=0
/proposals?keyword=Subjects|tiger&limit=30
/match
/lightboxes/add
/lightboxes
/export?lightbox=some&format=csv
/export?lightbox=some&format=html
/export?lightbox=some&format=zip
/decisions
/keywords/kind
/keywords/merge
/sidecars/first
/sidecars
/history
/undo
/redo
/keywords/delete
/search?q=tigers in Kenya&stack=1&facets=1&limit=200
"""


def commands(size):
    home = archive(size)
    shoots = sorted(home.glob("photos/*/*"))
    names = {"home": home, "shoot": shoots[0], "photo": min(shoots[1].iterdir())}
    names["tenth"] = shlex.join(map(str, shoots[::10]))
    with copy_of(home / "index") as index, TemporaryDirectory() as out:
        for line in COMMANDS.strip().splitlines():
            command = line.format(out=out, **names)
            seconds, megabytes = run(*PICTOPIC, *shlex.split(command), "--index", index)
            yield line, f"{seconds:6.2f} s {megabytes:5.0f} MB"


def routes(size):
    """The first call, and a second if it changes nothing."""
    home, some = archive(size), range(1, min(size // 50, 1000) + 1)
    bodies = {
        "/match": {"text": Path(home, "article.txt").read_text("utf-8")},
        "/lightboxes/add": {"name": "some", "ids": list(some)},
        "/decisions": {
            "decisions": [{"photo": n, "keyword": "new", "applies": True} for n in some]
        },
        "/keywords/kind": {"keyword": "new", "kind": "housekeeping"},
        "/keywords/merge": {"keywords": ["Subjects"], "into": "Things"},
        "/keywords/delete": {"keyword": "Archive"},
        "/undo": {},
        "/redo": {},
    }
    with copy_of(home / "index") as index, serving_at_rest(index) as port:
        time.sleep(1)
        for line in ROUTES.strip().splitlines():
            path, query, client = urlsplit(line).path, urlsplit(line).query, Client(port)

            def ask(client=client, path=path, query=query):
                client.ask(path, bodies.get(path), **parse_qs(query))

            times = [milliseconds(ask) for _ in range(1 if path in bodies else 2)]
            yield line, "".join(f"{each:7,.0f}" for each in times).ljust(14) + " ms"


if __name__ == "__main__":
    part = {"commands": commands, "routes": routes}[sys.argv[1]]
    for size in map(int, sys.argv[2:] or (5000, 50_000)):
        print(f"{size:,} photos")
        for line, figures in part(size):
            print(figures, line, flush=True)
