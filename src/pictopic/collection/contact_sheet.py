"""Search results as one HTML file that needs nothing else."""

import os
from collections.abc import Sequence
from html import escape
from pathlib import Path

from pictopic.collection.api.browsing import Group
from pictopic.collection.search.ranking import Hit
from pictopic.collection.sheet_html import embedded_picture, head
from pictopic.errors import FileError
from pictopic.files import write_output
from pictopic.media.decode.pixels import jpeg_within
from pictopic.parallel import in_parallel

THUMBNAIL_SIDE = 360


def _picture(path: str) -> tuple[str, str]:
    try:
        jpeg = jpeg_within(Path(path), (THUMBNAIL_SIDE, THUMBNAIL_SIDE), THUMBNAIL_SIDE)
    except FileError as error:
        return path, escape(error.reason)
    return path, embedded_picture(jpeg)


def write_contact_sheet(path: Path, searches: Sequence[tuple[str, Sequence[Group]]]) -> None:
    """Write each query with its groups of hits. A group with no label gets no heading."""
    paths = {hit.path for _, groups in searches for group in groups for hit in group.hits}
    pictures = dict(in_parallel(_picture, paths))
    parts = [head("Contact sheet")]
    for query, groups in searches:
        found = sum(len(group.hits) for group in groups)
        parts.append(f"<h1>{escape(query)} <small>{found} found</small></h1>")
        for group in groups:
            if group.label:
                parts.append(f"<h2>{escape(group.label)} <small>{len(group.hits)}</small></h2>")
            figures = (_figure(hit, pictures[hit.path]) for hit in group.hits)
            parts += ["<section>", *figures, "</section>"]
    write_output(path, "\n".join(parts).encode(errors="replace"), ".html", ".htm")


def _figure(hit: Hit, picture: str) -> str:
    return (
        f'<figure><a href="{Path(hit.path).as_uri()}" title="{escape(hit.path)}">'
        f"{picture}</a><figcaption>{escape(os.path.basename(hit.path))}"
        f"<span>{escape(hit.why)}</span></figcaption></figure>"
    )
