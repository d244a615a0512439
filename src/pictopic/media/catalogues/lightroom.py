"""Lightroom Classic's `.lrcat`."""

import html
import re
import zlib
from collections import defaultdict

from pictopic.keywords import tidy
from pictopic.media.catalogues.database import Connection
from pictopic.media.catalogues.entries import Catalogue, Entry, keyword_paths
from pictopic.media.metadata.labels import colour_named

_MAX_XMP_BYTES = 16 << 20
_TITLE = re.compile(rb"<dc:title>\s*<rdf:Alt>\s*<rdf:li[^>]*>([^<]*)</rdf:li>")

_FILES = """SELECT image.id_local, absolutePath || pathFromRoot || baseName, extension,
        sidecarExtensions, rating, pick, colorLabels, captureTime
    FROM Adobe_images AS image
    JOIN AgLibraryFile AS file ON file.id_local = rootFile
    JOIN AgLibraryFolder AS folder ON folder.id_local = file.folder
    JOIN AgLibraryRootFolder AS root ON root.id_local = rootFolder
    ORDER BY masterImage IS NOT NULL, image.id_local"""
_INTERNED = ", ".join(
    f"(SELECT value FROM AgInternedIptc{name} WHERE id_local = {name}Ref)"
    for name in ("Creator", "Location", "City", "State", "Country")
)


def version(database: Connection) -> int:
    """As in "1100000" for Lightroom 11."""
    sql = "SELECT CAST(value AS INTEGER) / 100000 FROM Adobe_variablesTable WHERE name = ?"
    return int(next(database.execute(sql, ["Adobe_DBVersion"]), [0])[0])


def read(database: Connection, path: str) -> Catalogue:
    catalogue, entries = Catalogue(), defaultdict[int, Entry](Entry)
    _read_keywords(database, catalogue, entries)
    _read_texts(database, entries)
    sql = "SELECT image, gpsLatitude, gpsLongitude FROM AgHarvestedExifMetadata WHERE hasGPS"
    for image, latitude, longitude in database.execute(sql):
        entries[image].locate(latitude, longitude)
    for image, stem, suffix, others, stars, pick, label, taken in database.execute(_FILES):
        entry = entries[image]
        entry.mark(stars=stars, rejected=pick == -1, label=label and colour_named(tidy(label)))
        entry.date(taken)
        # The JPEG of a RAW+JPEG pair counts as a sidecar.
        for each in filter(None, (suffix, *(others or "").split(","))):
            catalogue.add(f"{stem}.{each.strip()}", entry)
    return catalogue


def _read_keywords(database: Connection, catalogue: Catalogue, entries: dict[int, Entry]) -> None:
    paths = keyword_paths(database.execute("SELECT id_local, parent, name FROM AgLibraryKeyword"))
    sql = "SELECT id_local FROM AgLibraryKeyword WHERE keywordType = 'person'"
    people = {keyword for (keyword,) in database.execute(sql)}
    sql = "SELECT image, tag FROM AgLibraryKeywordImage ORDER BY id_local"
    for image, keyword in database.execute(sql):
        if keyword in paths:
            entries[image].keywords.append(paths[keyword])
            if keyword in people:
                entries[image].people.append(paths[keyword][-1])
    for keyword, name in database.execute("SELECT keyword, name FROM AgLibraryKeywordSynonym"):
        if name and keyword in paths:
            catalogue.synonyms.setdefault(paths[keyword], []).append(tidy(str(name)))


def _read_texts(database: Connection, entries: dict[int, Entry]) -> None:
    sql = "SELECT image, caption, copyright FROM AgLibraryIPTC"
    for image, caption, rights in database.execute(sql):
        entries[image].describe(caption=caption, rights=rights)
    sql = f"SELECT image, {_INTERNED} FROM AgHarvestedIptcMetadata"
    for image, creator, *place in database.execute(sql):
        entries[image].describe(creator=creator)
        entries[image].name_place(*place)
    sql = "SELECT image, typeof(xmp) = 'blob', CAST(xmp AS BLOB) FROM Adobe_AdditionalMetadata"
    for image, is_compressed, packet in database.execute(sql):
        entries[image].describe(title=_title(_inflated(packet) if is_compressed else packet or b""))


def _inflated(packet: bytes) -> bytes:
    """Later versions store four bytes of length, and then a zlib stream."""
    try:
        return zlib.decompressobj().decompress(packet[4:], _MAX_XMP_BYTES)
    except zlib.error:
        return packet


def _title(packet: bytes) -> str:
    """Only the XMP has it. Lightroom writes it in one way, and parsing all would take minutes."""
    match = _TITLE.search(packet)
    return html.unescape(match[1].decode(errors="replace")) if match else ""
