"""The photos that pass an exact filter."""

import os

import numpy as np

from pictopic.arrays import Ids, Mask
from pictopic.collection.search.request import values
from pictopic.collection.search.request.conditions import AnyOf, Condition, Filter, Typed
from pictopic.collection.search.request.lexicon import Lexicon
from pictopic.collection.state.snapshot import Snapshot
from pictopic.store.names import PLACES, NameField, key_of
from pictopic.store.words import plain

CONTINENTS = "africa", "antarctica", "asia", "europe", "north america", "oceania", "south america"


def passing(lexicon: Lexicon, condition: Condition) -> Mask:
    """By photo id."""
    if isinstance(condition, Typed):
        return _typed(lexicon, condition)
    if isinstance(condition, AnyOf):
        holds = np.logical_or.reduce([passing(lexicon, option) for option in condition.options])
    else:
        holds = _holds(lexicon, condition)
    return ~holds if condition.negated else holds


def _holds(lexicon: Lexicon, condition: Filter) -> Mask:
    snapshot, (field, value, _) = lexicon.snapshot, condition
    files = snapshot.store.names.files
    match field:
        case "keyword":
            return lexicon.carrying(lexicon.terms(value))
        case "folder":
            return snapshot.mask(in_folder(snapshot, value))
        case "name":
            return snapshot.mask(files.matching(value))
        case "type":
            return snapshot.mask(files.with_suffix(*values.suffixes(value)))
        case "date":
            return _taken_in(snapshot.days, *values.day_range(value))
        case "after":
            return snapshot.days >= values.first_day(value)
        case "before":
            return (snapshot.days > 0) & (snapshot.days < values.first_day(value))
        case "place":
            return np.logical_and.reduce([_at(lexicon, name) for name in value.split(",")])
        case "person":
            return _showing(lexicon, value)
        case "creator" | "camera" | "rights" | "label":
            return _with_name(snapshot, value, field)
        case "rating":
            compare, stars = values.rating_comparison(value)
            return compare(snapshot.ratings, stars)
        case "megapixels":
            return _of_size(snapshot.columns.pixels, value)
        case "orientation":
            return snapshot.columns.orientations[values.choice(field, value)]
    return _being(lexicon, values.choice("is", value))


def _typed(lexicon: Lexicon, condition: Typed) -> Mask:
    holds = np.logical_and.reduce(list(map(lexicon.typed_on, condition.texts)))
    if not condition.even_as_person:
        holds &= ~_showing(lexicon, " ".join(condition.texts), for_sure=True)
    return holds


def in_folder(snapshot: Snapshot, name: str) -> Ids:
    """A path names one folder. A name, or several joined by "/", is looked for at any depth."""
    name, photos = os.path.expanduser(name), snapshot.store.photos
    if os.path.isabs(name) or name.split("/")[0] in (".", ".."):
        return photos.ids_under(os.path.realpath(name) if "\0" not in name else name)
    wanted = "/" + plain(name).replace("\\", "/").strip("/") + "/"
    folders = snapshot.columns.plain_folders
    return photos.ids_in(each for each, path in folders.items() if wanted in path)


def _taken_in(days: Ids, first: int, last: int) -> Mask:
    if last > 10000:
        return (first <= days) & (days <= last)
    since, until = days % 10000 >= first, days % 10000 <= last
    return (days > 0) & (since & until if first <= last else since | until)


def _of_size(pixels: Ids, size: str) -> Mask:
    """As cameras are sold: 11.9 megapixels are 12."""
    compare, megapixels = values.size_comparison(size)
    decimals = len(size.rstrip("+").partition(".")[2])
    is_rough = megapixels >= 8 or (size[0] not in "<>" and size[-1] != "+")
    known = np.round(pixels / 1e6, decimals) if is_rough else pixels / 1e6
    return (pixels > 0) & compare(known, megapixels)


def _with_name(snapshot: Snapshot, text: str, *fields: NameField) -> Mask:
    """The whole name if a photo has it, so that "York" is not also New York. Else any part."""
    names = snapshot.store.names
    whole = [name for name in names.called(text) if name.field in fields]
    return snapshot.mask(names.photos_with(whole or names.containing(text, fields)))


def _at(lexicon: Lexicon, place: str) -> Mask:
    terms = [term for term in lexicon.terms(place) if lexicon.kind(term) == "occasion"]
    if key_of(place) in CONTINENTS:
        return _on_continent(lexicon, key_of(place)) | lexicon.carrying(terms)
    return _with_name(lexicon.snapshot, place, *PLACES) | lexicon.carrying(terms)


def _on_continent(lexicon: Lexicon, continent: str) -> Mask:
    from pictopic.media.gazetteer import countries

    snapshot, of_country = lexicon.snapshot, {key_of(k): key_of(v) for k, v in countries().items()}
    names = [
        name
        for name in snapshot.columns.names.values()
        if name.field in PLACES
        and (of_country.get(name.key) if name.field == "country" else name.key) == continent
    ]
    # The first country of a path counts, so that "USA|Georgia" is not in Asia.
    terms = [
        term
        for term in lexicon.of_kind("occasion")
        if next(filter(None, (of_country.get(key_of(level)) for level in term.path)), "")
        == continent
    ]
    return snapshot.mask(snapshot.store.names.photos_with(names)) | lexicon.carrying(terms)


def _showing(lexicon: Lexicon, person: str, *, for_sure: bool = False) -> Mask:
    """A keyword of another kind counts only if no person has the name."""
    named = [term for term in lexicon.terms(person) if lexicon.kind(term) == "person"]
    holds = _with_name(lexicon.snapshot, person, "person")
    holds |= lexicon.carrying(named or lexicon.people_with(person))
    return holds if for_sure or holds.any() else lexicon.carrying(lexicon.terms(person))


def _being(lexicon: Lexicon, state: str) -> Mask:
    snapshot = lexicon.snapshot
    match state:
        case "monochrome":
            return snapshot.monochrome
        case "colour":
            return ~snapshot.monochrome
        case "rejected":
            return snapshot.columns.rejected
        case "undated":
            return snapshot.days == 0
    return ~lexicon.carrying(lexicon.of_kind("subject"))
