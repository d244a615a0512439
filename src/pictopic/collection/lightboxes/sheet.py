"""A contact sheet to send to others. It shows credits, and neither folders nor positions."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from html import escape

from pictopic.collection.lightboxes.selection import Unavailable
from pictopic.collection.sheet_html import embedded_picture, head
from pictopic.collection.state.thumbnails import Thumbnail
from pictopic.errors import FileError
from pictopic.parallel import in_parallel
from pictopic.store import Store
from pictopic.store.photos import Photo


def contact_sheet(
    store: Store, title: str, photos: Sequence[Photo], left_out: Sequence[Unavailable]
) -> Iterator[str]:
    count = f"{len(photos):,} photo{'s' * (len(photos) != 1)}"
    yield f"{head(title)}<h1>{escape(title)} <small>{count}</small></h1>\n<section>\n"
    yield from in_parallel(partial(_figure, store), enumerate(photos, 1))
    yield "</section>\n"
    if names := [os.path.basename(each.path) for each in left_out]:
        yield f"<p>Left out: {escape(', '.join(names))}</p>\n"


def _figure(store: Store, numbered: tuple[int, Photo]) -> str:
    number, photo = numbered
    try:
        picture = embedded_picture(Thumbnail(store, photo, "small").jpeg())
    except FileError:
        picture = "No preview"
    lines = dict.fromkeys([photo.title, photo.caption, photo.creator, photo.rights])
    details = "".join(f"<span>{escape(line)}</span>" for line in lines if line)
    name = escape(os.path.basename(photo.path))
    caption = f"<figcaption><b>{number}</b> {name}{details}</figcaption>"
    return f"<figure><div>{picture}</div>{caption}</figure>\n"
