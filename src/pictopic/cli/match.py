import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option

from pictopic.cli.options import Device, Index, Json, opened
from pictopic.cli.output import counted, note, print_columns, print_json, progress_bars
from pictopic.cli.text_options import (
    IdColumn,
    KeywordsColumn,
    Language,
    TextColumn,
    TitleColumn,
    Topics,
    load_topics,
    note_skipped,
)

if TYPE_CHECKING:
    from pictopic.corpus import ColumnNames, Document
    from pictopic.snippets import Inventory

SCREEN_MATCHES = 10
SHEET_PHOTOS = 300


def match(
    pages: Annotated[
        list[Path] | None,
        Argument(metavar="PAGES...", help="Text, Markdown or HTML files, folders, or tables."),
    ] = None,
    against: Annotated[
        Path | None,
        Option(metavar="TABLE", help="Ads, or a file from --save. Default: your photos."),
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="FILE", help="Keep the prepared ads, for --against.")
    ] = None,
    topics: Topics = None,
    method: Annotated[
        str | None, Option(metavar="NAME", help="mixed, or the thesis's: ad, ad-kw, aak-exp, ht.")
    ] = None,
    corpus: Annotated[
        Path | None, Option(metavar="PATH", help="For aak-exp: the documents that expand a page.")
    ] = None,
    limit: Annotated[int | None, Option(metavar="N", min=0, help="At most this many.")] = None,
    everything: Annotated[
        bool, Option("--all", help="Rank every photo or ad, also those that do not suit.")
    ] = False,
    less_likely: Annotated[
        bool, Option("--less-likely", help="Add the next best photos, also where nothing suits.")
    ] = False,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write the article with its photos.")
    ] = None,
    language: Language = None,
    model: Annotated[
        str | None,
        Option(metavar="NAME", help="Hub name or folder: a sentence model for ads, else SigLIP."),
    ] = None,
    id_column: IdColumn = None,
    title_column: TitleColumn = None,
    text_column: TextColumn = None,
    keywords_column: KeywordsColumn = None,
    page_id_column: IdColumn = None,
    page_text_column: TextColumn = None,
    device: Device = "auto",
    index: Index = None,
    as_json: Json = False,
) -> None:
    """Propose photos for an article, or with --against, ads for a page."""
    from pictopic.corpus import ColumnNames

    preparation = {"method": method, "topics": topics, "corpus": corpus, "language": language}
    if not (pages or save):
        raise BadParameter("give pages, or --against with --save")
    if not against:
        _refuse({**preparation, "save": save}, "needs --against")
    else:
        _refuse({"less-likely": less_likely, "html": html}, "is for photos, not for --against")
    columns = ColumnNames(id_column, title_column, text_column, keywords_column)
    page_columns = ColumnNames(page_id_column, text=page_text_column)
    if not against and page_columns == ColumnNames():
        page_columns = columns  # there is only one table that they could mean
    documents = _read_pages(pages or [], page_columns)
    cap = (
        SCREEN_MATCHES
        if sys.stdout.isatty() and not (as_json or everything or less_likely)
        else None
    )
    if html:
        cap = SHEET_PHOTOS if everything else None
    sheet = []

    def report(find: Callable[..., Sequence[Any]], show: Callable[[Any], None]) -> None:
        for page in documents:
            found = find(
                page.content, limit=cap if limit is None else limit, cut_off=not everything
            )
            if html:
                sheet.append((page.id, page.content, found))
            if as_json:
                print_json({"page": page.id, "results": found})
                continue
            if len(documents) > 1 and not html:
                print_columns(f"# {page.id}")
            for result in () if html else found:
                show(result)
            if not found:
                advice = (
                    "" if against or less_likely else "; --less-likely shows the nearest photos"
                )
                note(
                    f"Nothing suits {page.id}{advice}" if page.content else f"{page.id} has no text"
                )
            elif limit is None and len(found) == cap:
                note(f"These are the best {cap}; --limit shows more.")

    if against:
        inventory = _inventory(against, columns, model, save, preparation)
        report(
            inventory.match, lambda ad: print_columns(f"{ad.score:.2f}", ad.id, ad.title, ad.why)
        )
    else:
        with opened(index, model, device) as photos:
            report(partial(photos.match, less_likely=less_likely), _show_photo)
    if html:
        from pictopic.collection.contact_sheet import write_article_sheet

        write_article_sheet(html, sheet)
        note(f"Wrote {html}")


def _show_photo(photo: Any) -> None:
    print_columns(f"{photo.score:.2f}", photo.path, "lead picture; " * photo.lead + photo.why)
    print_columns("", photo.passage)


def _refuse(options: dict[str, Any], reason: str) -> None:
    for name, value in options.items():
        if value:
            raise BadParameter(f"--{name} {reason}")


def _read_pages(paths: list[Path], columns: "ColumnNames") -> list["Document"]:
    from pictopic.corpus import Documents

    pages = []
    for path in paths:
        source = Documents(path, columns)
        pages += source.distinct()
        note_skipped(source)
    return pages


def _inventory(
    path: Path, columns: "ColumnNames", model: str | None, save: Path | None, given: dict[str, Any]
) -> "Inventory":
    from pictopic.corpus import Documents
    from pictopic.snippets.inventory import INVENTORY_FILE, Inventory

    if INVENTORY_FILE.recognises(path):
        _refuse({**given, "save": save}, f"cannot change {path}; prepare it again from the table")
        return Inventory.load(path, model)
    if save:
        INVENTORY_FILE.check_destination(save)
    ads, corpus = Documents(path, columns, table=True), given["corpus"]
    with progress_bars() as progress:
        inventory = Inventory.prepare(
            ads.distinct(),
            method=given["method"] or ("aak-exp" if corpus else "mixed"),
            topics=load_topics(given["topics"]),
            corpus=Documents(corpus, table=True).texts(progress) if corpus else None,
            language=given["language"],
            encoder=model,
            progress=progress,
        )
    note_skipped(ads)
    if save:
        inventory.save(save)
        note(f"Wrote {save}: {counted(len(inventory), 'ad')}")
    return inventory
