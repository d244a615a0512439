"""The kinds of keyword that are known by name: set by the owner, or plain from a heading."""

import re

from pictopic.keywords import Keyword, Kind, fold_path

_HEADINGS: dict[Kind, str] = {
    "person": "people, person, persons, names, who, faces, family, friends, models, personen,"
    " personnes, personas, personer, persone, pessoas",
    "occasion": "places, place, locations, location, where, countries, cities, events, event,"
    " trips, trip, when, clients, client, customers, customer, jobs, job, projects, project, orte,"
    " lieux, lugares, steder, luoghi, kunden",
    "housekeeping": "workflow, admin, copyright, credit, photographer, photographers, invoice",
}
_KIND_BY_HEADING = {name: kind for kind, names in _HEADINGS.items() for name in names.split(", ")}
_DATE = re.compile(r"(1[89]|20)\d\d(s|[-/.]\d\d?([-/.]\d\d?)?)?")


def has_year(name: str) -> bool:
    """As a trip or an event has: "Iceland 2019"."""
    return any(map(_DATE.fullmatch, name.split()))


def declared_kind(path: Keyword, declared: dict[Keyword, Kind]) -> Kind | None:
    """What the owner set for the keyword, or for the nearest branch above it."""
    branches = (fold_path(path)[:depth] for depth in range(len(path), 0, -1))
    return next((declared[branch] for branch in branches if branch in declared), None)


def heading_kind(name: str) -> Kind | None:
    """Programs put brackets or marks around headings, to keep them at the top of a list."""
    return _KIND_BY_HEADING.get(re.sub(r"^[\W\d_]+|\W+$", "", name))


def kind_by_name(path: Keyword) -> Kind | None:
    """`Clients|Acme` and `Client: Acme` have a heading."""
    *parents, name = fold_path(path)
    if "©" in name:
        return "housekeeping"
    if _DATE.fullmatch(name):
        return "occasion"
    return next(filter(None, map(heading_kind, [*parents, *name.split(":")[:-1]])), None)
