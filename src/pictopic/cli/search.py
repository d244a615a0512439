import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, BadParameter, Option

from pictopic.cli.options import Device, Index, Json, Method, Model, opened
from pictopic.cli.output import note, print_columns, print_json, write_csv
from pictopic.plain_text import read_lines

if TYPE_CHECKING:
    from pictopic.collection import Group, Hit, Photo
    from pictopic.collection.api.browsing import GroupBy
    from pictopic.collection.search.request.values import Sort

SCREEN_HITS = 30
GROUPED_HITS = 100
SHEET_HITS = 300
_CSV_FIELDS = (
    "title", "caption", "taken", "place", "city", "region", "country", "creator", "rights",
    "rating", "label", "width", "height",
)  # fmt: skip


def search(
    words: Annotated[
        list[str] | None,
        Argument(
            metavar="[QUERY]",
            help="Plain English, -unwanted words, and filters such as keyword: place: date:",
        ),
    ] = None,
    like: Annotated[Path | None, Option(metavar="IMAGE", help="Find photos like this one.")] = None,
    queries: Annotated[
        Path | None, Option(metavar="FILE", help="Run each line of this file as a query.")
    ] = None,
    limit: Annotated[int | None, Option(metavar="N", min=0, help="At most this many hits.")] = None,
    everything: Annotated[
        bool, Option("--all", help="Rank every photo, also those that do not fit.")
    ] = False,
    literal: Annotated[
        bool, Option("--literal", help="Read no filters from plain English, and correct nothing.")
    ] = False,
    sort: Annotated[
        str | None, Option(metavar="ORDER", help="relevance, newest, oldest or rating.")
    ] = None,
    group: Annotated[bool, Option("--group", help="Sort the hits into labelled groups.")] = False,
    group_by: Annotated[
        str | None, Option(metavar="WHAT", help="scene, as with --group, or shoot.")
    ] = None,
    stack: Annotated[
        bool | None,
        Option("--stack/--no-stack", help="Show each picture once. Default: on a terminal."),
    ] = None,
    null: Annotated[bool, Option("--null", help="End each path with NUL, for xargs -0.")] = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a contact sheet.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write a table of the hits.")] = None,
    method: Method = None,
    model: Model = None,
    device: Device = "auto",
    index: Index = None,
    as_json: Json = False,
) -> None:
    """Find photos by what they show and by what was typed about them."""
    from pictopic import records
    from pictopic.collection import Group

    texts = _query_texts(words, queries, like)
    group, by = group or bool(group_by), cast("GroupBy", group_by or "scene")
    if group and null:
        raise BadParameter("--null prints only paths, so it cannot show groups")
    on_screen = sys.stdout.isatty() and not (as_json or null or csv)
    screenful = GROUPED_HITS if group else SCREEN_HITS
    cap = None if everything else SHEET_HITS if html else screenful if on_screen else None
    sheet = []
    rows: list[tuple[object, ...]] = []
    with opened(index, model, device) as photos:
        for text in texts:
            results = photos.find(
                text,
                like=like,
                limit=cap if limit is None else limit,
                cut_off=not everything,
                method=method,
                sort=cast("Sort | None", sort),
                literal=literal,
                stack=on_screen and not html if stack is None else stack,
            )
            hits = results.hits
            if csv:
                rows += _rows(text, hits, photos.photos([hit.id for hit in hits]))
            groups = photos.group(hits, text, by=by) if group else [Group("", hits)]
            if html:
                sheet.append((text or f"like {like}", groups))
            if as_json:
                read = {
                    "understood": records.understood(results.understood),
                    "total": results.total,
                }
                print_json({"query": text} | _record(hits, groups if group else None) | read)
            elif (on_screen or group) and not html:
                _show(text if queries else None, groups)
            elif not (html or csv):
                sys.stdout.writelines(hit.path + ("\0" if null else "\n") for hit in hits)
            guesses = [each for each in results.understood if each.literally and not as_json]
            if guesses:
                read_as = "; ".join(f'"{each.text}" as {each.as_}' for each in guesses)
                note(f"Read {read_as}. --literal takes the words as they are.")
            if not (hits or as_json):
                note(f"Nothing found for: {text or like}")
            elif limit is None and results.total > len(hits):
                note(f"These are the first {cap} of {results.total:,}; --limit shows more.")
    if csv:
        write_csv(csv, ("query", "file", "score", "why", *_CSV_FIELDS, "people", "keywords"), rows)
    if html:
        from pictopic.collection.contact_sheet import write_contact_sheet

        write_contact_sheet(html, sheet)
        note(f"Wrote {html}")


def _query_texts(words: list[str] | None, queries: Path | None, like: Path | None) -> list[str]:
    if words and queries:
        raise BadParameter("give a query or --queries, not both")
    if queries:
        return read_lines(queries)
    for word in words or []:
        if word.startswith("--") and word[2:3].isalpha() and " " not in word:
            raise BadParameter(f"no such option: {word}")
    if not (words or like):
        raise BadParameter("give a query, --like or --queries")
    return [" ".join(words or [])]


def _record(hits: list["Hit"], groups: list["Group"] | None) -> dict[str, Any]:
    if groups is None:
        return {"results": hits}
    labels = {hit.id: group.label for group in groups for hit in group.hits}
    return {
        "results": [vars(hit) | {"group": labels[hit.id]} for hit in hits],
        "groups": [
            {"label": group.label, "paths": [hit.path for hit in group.hits]} for group in groups
        ],
    }


def _rows(query: str, hits: list["Hit"], photos: Iterable["Photo"]) -> Iterator[tuple[object, ...]]:
    by_id = {hit.id: hit for hit in hits}
    for photo in photos:
        hit, fields = by_id[photo.id], (getattr(photo, name) for name in _CSV_FIELDS)
        lists = "; ".join(photo.people), "; ".join(photo.keywords)
        yield query, hit.path, round(hit.score, 2), hit.why, *fields, *lists


def _show(heading: str | None, groups: list["Group"]) -> None:
    if heading:
        print_columns(f"# {heading}")
    for group in groups:
        if group.label:
            print_columns(f"## {group.label} ({len(group.hits):,})")
        for hit in group.hits:
            files = f"{len(hit.stack) + 1} files; " if hit.stack else ""
            marks = "rejected; " * hit.rejected + files + "offline; " * hit.offline
            print_columns(f"{hit.score:6.2f}  {hit.path}  {marks}{hit.why}")
