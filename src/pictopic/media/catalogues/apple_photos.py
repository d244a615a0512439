"""The `database/Photos.sqlite` of an Apple Photos library, since macOS 10.15."""

import os
import plistlib
from collections import defaultdict
from pathlib import Path
from typing import Any

from pictopic.keywords import tidy
from pictopic.media.catalogues.database import Connection, column_names, table_names
from pictopic.media.catalogues.entries import Catalogue, Entry, checked_keyword

_FAVOURITE_STARS = 5
_ATTRIBUTES = "ZADDITIONALASSETATTRIBUTES AS attributes"
_ADDRESS = "_subLocality", "_city", "_state", "_country"


def version(database: Connection) -> int:
    """The thousands of its data model: 13 for macOS 10.15, and one more with each release."""
    content = next(database.execute("SELECT Z_PLIST FROM Z_METADATA"), [b""])[0]
    return int(_property_list(content).get("PLModelVersion", 0)) // 1000


def read(database: Connection, path: str) -> Catalogue:
    """Photos in the library are named from its folder of originals, and others by their paths."""
    catalogue, entries = Catalogue(), defaultdict[int, Entry](Entry)
    _read_names(database, entries)
    for asset, title, caption, address in database.execute(
        f"SELECT ZASSET, ZTITLE, ZLONGDESCRIPTION, ZREVERSELOCATIONDATA FROM {_ATTRIBUTES}"
        " LEFT JOIN ZASSETDESCRIPTION AS description"
        " ON description.Z_PK = attributes.ZASSETDESCRIPTION"
    ):
        entries[asset].describe(title=title, caption=caption)
        entries[asset].name_place(*_place(address) if address else ())
    assets = "ZASSET" if "ZASSET" in table_names(database) else "ZGENERICASSET"
    companions = _companions(Path(path).parent.with_name("originals"))
    for asset, name, is_withheld, is_favourite, latitude, longitude in database.execute(
        "SELECT Z_PK, ZDIRECTORY || '/' || ZFILENAME AS name, ZTRASHEDSTATE OR ZHIDDEN, ZFAVORITE,"
        f" ZLATITUDE, ZLONGITUDE FROM {assets} WHERE name NOT NULL ORDER BY Z_PK"
    ):
        entries[asset].mark(stars=_FAVOURITE_STARS if is_favourite else None)
        entries[asset].locate(latitude, longitude)
        for each in name, *companions.get(os.path.splitext(name)[0], ()):
            if is_withheld:
                catalogue.withheld.append(each)
            else:
                catalogue.add(each, entries[asset])
    return catalogue


def _read_names(database: Connection, entries: dict[int, Entry]) -> None:
    """Core Data renumbers and renames the columns that link tables with each release."""
    links = column_names(database, "Z_1KEYWORDS")
    link = next((name for name in links if name.endswith("KEYWORDS")), "").replace('"', '""')
    for asset, name in database.execute(
        f"SELECT ZASSET, ZKEYWORD.ZTITLE FROM Z_1KEYWORDS JOIN {_ATTRIBUTES}"
        " ON attributes.Z_PK = Z_1ASSETATTRIBUTES"
        f' JOIN ZKEYWORD ON ZKEYWORD.Z_PK = Z_1KEYWORDS."{link}" ORDER BY 1, 2'
    ):
        if keyword := checked_keyword([name or ""]):
            entries[asset].keywords.append(keyword)
    ending = "FORFACE" * ("ZASSETFORFACE" in column_names(database, "ZDETECTEDFACE"))
    for asset, name in database.execute(
        f"SELECT face.ZASSET{ending}, ZFULLNAME FROM ZDETECTEDFACE AS face"
        f" JOIN ZPERSON ON ZPERSON.Z_PK = face.ZPERSON{ending} WHERE ZFULLNAME != '' ORDER BY 1, 2"
    ):
        entries[asset].people.append(tidy(name))


def _companions(originals: Path) -> dict[str, list[str]]:
    """By a photo's name without its suffix: such as `UUID_4.cr2`, the RAW of a pair."""
    found = defaultdict(list)
    for path in originals.glob("*/*_*"):
        name = path.relative_to(originals).as_posix()
        found[name.rpartition("_")[0]].append(name)
    return found


def _place(archive: bytes) -> list[str | None]:
    """A keyed archive is a list of objects that name one another by their positions."""
    objects = _property_list(archive).get("$objects", [])
    address = next((each for each in objects if isinstance(each, dict) and "_city" in each), {})
    names = [objects[address[key].data] if key in address else None for key in _ADDRESS]
    return [name if isinstance(name, str) and name != "$null" else None for name in names]


def _property_list(content: bytes) -> dict[str, Any]:
    try:
        return dict(plistlib.loads(content, fmt=plistlib.FMT_BINARY))
    except ValueError:
        return {}
