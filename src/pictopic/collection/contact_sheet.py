"""Search results, or the photos for an article, as one HTML file that needs nothing else."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from pictopic.collection.api.browsing import Group
from pictopic.collection.search.articles.choosing import Illustration
from pictopic.collection.search.articles.outline import outline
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
            parts += _section(group.hits, pictures)
    _write(path, parts)


def write_article_sheet(
    path: Path, articles: Sequence[tuple[str, str, Sequence[Illustration]]]
) -> None:
    """Write each article, given as its name, text and photos, with those under their passages."""
    pictures = dict(in_parallel(_picture, {each.path for *_, found in articles for each in found}))
    parts = [head("Photos for an article")]
    for name, text, found in articles:
        article = outline(text)
        title = article.title or os.path.basename(name)
        parts.append(f"<h1>{escape(title)} <small>{len(found)} found</small></h1>")
        if lead := [each for each in found if each.lead]:
            parts += ["<h2>Lead picture</h2>", *_section(lead, pictures)]
        by_passage = defaultdict(list)
        for each in found:
            if each.likely and not each.lead:
                by_passage[each.passage].append(each)
        for passage, _ in article.passages:
            parts += [f"<p>{escape(passage)}</p>", *_section(by_passage[passage], pictures)]
        if others := [each for each in found if not each.likely]:
            parts += ["<h2>Less likely</h2>", *_section(others, pictures)]
    _write(path, parts)


def _write(path: Path, parts: list[str]) -> None:
    write_output(path, "\n".join(parts).encode(errors="replace"), ".html", ".htm")


def _section(hits: Iterable[Hit | Illustration], pictures: dict[str, str]) -> list[str]:
    return ["<section>", *(_figure(hit, pictures[hit.path]) for hit in hits), "</section>"]


def _figure(hit: Hit | Illustration, picture: str) -> str:
    return (
        f'<figure><a href="{Path(hit.path).as_uri()}" title="{escape(hit.path)}">'
        f"{picture}</a><figcaption>{escape(os.path.basename(hit.path))}"
        f"<span>{escape(hit.why)}</span></figcaption></figure>"
    )
