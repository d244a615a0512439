"""Adding and forgetting sources, such as folders and tables, by their paths on this machine."""

import os
import re
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Depends, Query, Request
from pydantic import Field

from pictopic.errors import FileError, PictopicError
from pictopic.files import as_file_error, resolved
from pictopic.web.api.common import SLOW, Body, Json, Limit, Offset, page, router, service
from pictopic.web.upkeep import Sources

Kind = Literal["folder", "table", "catalogue", "vocabulary"]
PathText = Annotated[str, Field(min_length=1, max_length=4096, pattern=r"^[^\x00]*$")]

# Rows that match no photo are shown, so no other kind of file may pass for a table.
_TABLE = re.compile(r"\.(csv|tsv|txt|xlsx|jsonl?|ndjson)(\.(gz|xz|bz2))?$", re.IGNORECASE)
_VOCABULARY = re.compile(r"\.(txt|json|jsonld|rdf|ttl|xml)$", re.IGNORECASE)
_CATALOGUE = re.compile(r"(\.lrcat|\.photoslibrary|^digikam4\.db|^library\.db)$", re.IGNORECASE)


def _writable(request: Request) -> None:
    service(request).require_writable()


routes = router("Sources")
routes.dependencies.append(Depends(_writable))


class NewSource(Body):
    kind: Kind
    path: PathText
    """A whole path, or one that begins with ~."""


class OldSource(Body):
    path: PathText
    """As `status` lists it."""


@dataclass(frozen=True)
class Forgotten:
    path: str
    photos: int


@dataclass(frozen=True)
class Choice:
    path: str
    kind: Kind


@dataclass(frozen=True)
class Listing:
    folder: str
    parent: str | None
    results: list[Choice]
    total: int


def _whole(typed: str) -> str:
    path = os.path.expanduser(typed.strip().strip('"'))  # Windows copies a path with its quotes
    if not os.path.isabs(path):
        raise FileError(typed, f"give the whole path, such as {os.path.expanduser('~/Pictures')}")
    return resolved(path)


def _kind(entry: os.DirEntry[str]) -> Kind | None:
    if _CATALOGUE.search(entry.name):
        return "catalogue"
    if os.path.isdir(entry):
        return "folder"
    if _TABLE.search(entry.name):
        return "table"
    return "vocabulary" if _VOCABULARY.search(entry.name) else None


@routes.get("/sources/choices", response_model=Listing)
def source_choices(
    request: Request,
    folder: Annotated[PathText, Query()] = "~",
    offset: Offset = 0,
    limit: Limit = 1000,
) -> Json:
    """The folders, tables, catalogues and vocabularies in a folder of the server's machine."""
    folder = _whole(folder)
    with as_file_error(folder), os.scandir(folder) as entries:
        shown = (entry for entry in entries if not entry.name.startswith("."))
        choices = [Choice(entry.path, kind) for entry in shown if (kind := _kind(entry))]
    choices.sort(key=lambda choice: (choice.kind == "folder", choice.path.casefold()))
    parent = os.path.dirname(folder)
    found = page(choices, offset, limit)
    return Json(Listing(folder, parent if parent != folder else None, **vars(found)))


@routes.post("/sources", response_model=Choice)
def add_source(request: Request, body: NewSource) -> Json:
    """Index a folder, or apply another source to all folders. `status` follows the work."""
    shared, path = service(request), _whole(body.path)
    if body.kind == "folder":
        shared.photos.check_folders(path)
        added = Sources([path])
    elif not (shared.upkeep.awaits_folders or shared.photos.status().folders):
        raise PictopicError(f"add the folder with the photos first, and then their {body.kind}")
    elif body.kind == "catalogue":
        added = Sources(catalogue=[path])
    elif body.kind == "vocabulary":
        if not _VOCABULARY.search(path):
            raise FileError(path, "a vocabulary ends in .txt, .rdf, .xml, .ttl, .json or .jsonld")
        added = Sources(vocabulary=[path])
    elif _TABLE.search(path):
        added = Sources(tags=[path])
    else:
        raise FileError(path, "a table's name ends in .csv, .tsv, .txt, .xlsx, .json or .jsonl")
    shared.photos.check_sources(added.tags, added.catalogue, added.vocabulary)
    shared.upkeep.add(added)
    return Json(Choice(path, body.kind))


@routes.post("/sources/forget", response_model=Forgotten, dependencies=SLOW)
def forget_source(request: Request, body: OldSource) -> Json:
    """Drop a folder's photos and their decisions, or what another source gave. Files stay."""
    shared, path = service(request), _whole(body.path)
    return Json(Forgotten(path, shared.upkeep.forget(shared.photos, path)))
