"""Catalogues with just the tables and columns that are read, and ways to fill them."""

import sqlite3
import zlib
from contextlib import closing
from itertools import count
from xml.sax.saxutils import escape

_ids = count(1000)
_INTERNED = "Creator", "Location", "City", "State", "Country"
LIGHTROOM = {
    "Adobe_variablesTable": "name, value",
    "Adobe_images": "rootFile, masterImage, rating, pick, colorLabels, captureTime",
    "Adobe_AdditionalMetadata": "image, xmp",
    "AgLibraryRootFolder": "absolutePath",
    "AgLibraryFolder": "pathFromRoot, rootFolder",
    "AgLibraryFile": "baseName, extension, sidecarExtensions, folder",
    "AgLibraryKeyword": "name, parent, keywordType",
    "AgLibraryKeywordImage": "image, tag",
    "AgLibraryKeywordSynonym": "keyword, name",
    "AgLibraryIPTC": "image, caption, copyright",
    "AgHarvestedExifMetadata": "image, gpsLatitude, gpsLongitude, hasGPS",
    "AgHarvestedIptcMetadata": "image, " + ", ".join(f"{name}Ref" for name in _INTERNED),
    **{f"AgInternedIptc{name}": "value" for name in _INTERNED},
}


def run(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)
    return path


class Lightroom:
    """Stays open, as the program does, until it is closed. `schema` is a real one."""

    def __init__(self, path, root="D:/Pictures/", version="1100000", schema=None):
        self.path, self._known = path, {}
        self.database = sqlite3.connect(path)
        self.database.executescript(
            schema
            or "".join(
                f"CREATE TABLE {table} (id_local INTEGER PRIMARY KEY, id_global, {columns});"
                for table, columns in LIGHTROOM.items()
            )
        )
        self._global = {t for t in LIGHTROOM if "id_global" in self._columns(t)}
        self.insert("Adobe_variablesTable", name="Adobe_DBVersion", value=version)
        self._root = self.insert("AgLibraryRootFolder", absolutePath=root)
        self._known[()] = self.insert("AgLibraryKeyword", name=None)

    def _columns(self, table):
        return [row[1] for row in self.database.execute(f"PRAGMA table_info({table})")]

    def insert(self, table, **values):
        values["id_local"] = number = next(_ids)
        values |= {"id_global": number} if table in self._global else {}
        marks = ", ".join("?" * len(values))
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})"
        self.database.execute(sql, list(values.values()))
        return number

    def _once(self, table, **values):
        if (key := (table, *values.values())) not in self._known:
            self._known[key] = self.insert(table, **values)
        return self._known[key]

    def keyword(self, text, kind=None, synonyms=()):
        path = tuple(text.split("|")) if text else ()
        if path not in self._known:
            parent = self.keyword("|".join(path[:-1]))
            values = {"name": path[-1], "parent": parent, "keywordType": kind}
            self._known[path] = self.insert("AgLibraryKeyword", **values)
        for name in synonyms:
            self.insert("AgLibraryKeywordSynonym", keyword=self._known[path], name=name)
        return self._known[path]

    def add(self, path, keywords=(), *, caption=None, title="", stars=None, **more):
        folder, _, name = path.rpartition("/")
        stem, _, suffix = name.rpartition(".")
        folder = self._once(
            "AgLibraryFolder", pathFromRoot=folder and folder + "/", rootFolder=self._root
        )
        names = {"baseName": stem, "extension": suffix, "sidecarExtensions": more.get("beside")}
        image = self.insert(
            "Adobe_images",
            rootFile=self._once("AgLibraryFile", folder=folder, **names),
            masterImage=more.get("copy_of"),
            rating=stars,
            captureTime=more.get("taken"),
            pick=more.get("pick", 0),
            colorLabels=more.get("label", ""),
        )
        for keyword in keywords:
            self.insert("AgLibraryKeywordImage", image=image, tag=self.keyword(keyword))
        self.insert("AgLibraryIPTC", image=image, caption=caption)
        item = f'<rdf:li xml:lang="x-default">{escape(title)}</rdf:li>'
        xmp = f"<dc:title>\n <rdf:Alt>\n  {item}\n </rdf:Alt>\n</dc:title>" if title else ""
        packet = (more.get("xmp", "") + xmp).encode()
        packet = len(packet).to_bytes(4) + zlib.compress(packet, 1)
        self.insert("Adobe_AdditionalMetadata", image=image, xmp=packet)
        references = {
            f"{name}Ref": self._once(f"AgInternedIptc{name}", value=more[name.lower()])
            for name in _INTERNED
            if name.lower() in more
        }
        self.insert("AgHarvestedIptcMetadata", image=image, **references)
        if "position" in more:
            position = dict(zip(("gpsLatitude", "gpsLongitude"), more["position"], strict=True))
            self.insert("AgHarvestedExifMetadata", image=image, hasGPS=1, **position)
        return image

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.database.commit()
        self.database.close()
