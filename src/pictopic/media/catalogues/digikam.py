"""digiKam's `digikam4.db`."""

from collections import defaultdict
from urllib.parse import unquote

from pictopic.media.catalogues.database import Connection
from pictopic.media.catalogues.entries import Catalogue, Entry, keyword_paths
from pictopic.media.metadata.fields import join_names
from pictopic.media.metadata.labels import colour_named

_INTERNAL_ROOT = "_Digikam_Internal_Tags_"
_COLOUR, _REJECTED = "Color Label ", "Pick Label Rejected"
_NOT_KEYWORDS = {"internalTag", "unknownPerson", "unconfirmedPerson", "ignoredPerson"}
_COMMENT_TYPES = {1: "caption", 2: "comment", 3: "title"}
_PLACE = "location", "city", "provinceState", "country"

# Status 2 is an earlier version that digiKam hides; 3 and 4 are trashed and deleted.
_FILES = """SELECT Images.id, albumRoot, relativePath, name, rating, creationDate
    FROM Images JOIN Albums ON Albums.id = album LEFT JOIN ImageInformation ON imageid = Images.id
    WHERE status IN (1, 2) ORDER BY Images.id"""


def version(database: Connection) -> int:
    sql = "SELECT CAST(value AS INTEGER) FROM Settings WHERE keyword = 'DBVersion'"
    return int(next(database.execute(sql), [0])[0])


def read(database: Connection, path: str) -> Catalogue:
    catalogue, entries = Catalogue(), defaultdict[int, Entry](Entry)
    _read_tags(database, entries)
    _read_texts(database, entries)
    sql = "SELECT imageid, latitudeNumber, longitudeNumber FROM ImagePositions"
    for image, latitude, longitude in database.execute(sql):
        entries[image].locate(latitude, longitude)
    rows = database.execute("SELECT id, identifier, specificPath FROM AlbumRoots")
    roots = {
        root: _volume(volume or "") + (below or "").rstrip("/") for root, volume, below in rows
    }
    for image, root, album, name, stars, taken in database.execute(_FILES):
        entries[image].mark(stars=stars)
        entries[image].date(taken)
        catalogue.add(f"{roots.get(root, '')}{album.rstrip('/')}/{name}", entries[image])
    return catalogue


def _volume(identifier: str) -> str:
    """Its path, unless it is known by a label or UUID, as in `volumeid:?uuid=...`."""
    pairs = (pair.partition("=") for pair in identifier.partition("?")[2].split("&"))
    paths = (unquote(value) for name, _, value in pairs if name in ("path", "mountpath"))
    return next(paths, "").rstrip("/")


def _read_tags(database: Connection, entries: dict[int, Entry]) -> None:
    paths = keyword_paths(database.execute("SELECT id, pid, name FROM Tags WHERE id > 0"))
    properties = defaultdict[int, set[str]](set)
    for tag, name in database.execute("SELECT tagid, property FROM TagProperties"):
        properties[tag].add(name)
    for image, tag in database.execute("SELECT imageid, tagid FROM ImageTags ORDER BY 1, 2"):
        if not (path := paths.get(tag)):
            continue
        entry, name = entries[image], path[-1]
        if path[0] == _INTERNAL_ROOT:
            colour = name.removeprefix(_COLOUR).replace("Magenta", "Purple")  # as in its sidecars
            label = colour_named(colour).lower() if name.startswith(_COLOUR) else ""
            entry.mark(rejected=name == _REJECTED, label=label)
        elif _NOT_KEYWORDS.isdisjoint(properties[tag]):
            entry.keywords.append(path)
            if "person" in properties[tag]:
                entry.people.append(name)


def _read_texts(database: Connection, entries: dict[int, Entry]) -> None:
    sql = (
        "SELECT imageid, type, comment FROM ImageComments ORDER BY language IS NOT 'x-default', id"
    )
    for image, kind, text in database.execute(sql):
        if kind in _COMMENT_TYPES:
            entries[image].describe(**{_COMMENT_TYPES[kind]: text})
    creators, places = defaultdict[int, list[str]](list), defaultdict[int, dict[str, str]](dict)
    for image, name, text in database.execute(
        "SELECT imageid, property, value FROM ImageCopyright"
        " ORDER BY extraValue IS NOT 'x-default', id"
    ):
        if name == "creator":
            creators[image].append(text)
        elif name == "copyrightNotice":
            entries[image].describe(rights=text)
    for image, names in creators.items():
        entries[image].describe(creator=join_names(names))
    sql = f"SELECT imageid, property, value FROM ImageProperties WHERE property IN {_PLACE}"
    for image, name, text in database.execute(sql):
        places[image][name] = text
    for image, place in places.items():
        entries[image].name_place(*map(place.get, _PLACE))
