"""Photos as the rows of a CSV file, which reads back whole as a keyword table."""

from collections.abc import Sequence

from pictopic.keywords import merge_keywords
from pictopic.media.keyword_cells import write_cell
from pictopic.spreadsheet import spreadsheet_csv
from pictopic.store.photos import Photo

PHOTO_COLUMNS = "file", "keywords", "title", "caption", "creator", "rights"


def photo_row(photo: Photo, name: str) -> tuple[str, ...]:
    keywords = write_cell(merge_keywords([*zip(photo.keywords), *photo.hierarchy]))
    return name, keywords, photo.title, photo.caption, photo.creator, photo.rights


def photo_table(photos: Sequence[Photo], names: Sequence[str] = ()) -> bytes:
    rows = map(photo_row, photos, names or [photo.path for photo in photos])
    return spreadsheet_csv(PHOTO_COLUMNS, rows)
