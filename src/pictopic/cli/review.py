from dataclasses import astuple
from operator import attrgetter
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from pictopic.cli.options import Csv, Index, Json, Words, opened
from pictopic.cli.output import counted, note, note_some, print_columns, print_json, write_csv

if TYPE_CHECKING:
    from pictopic.collection import Shoot

OneKeyword = Annotated[str | None, Option(metavar="NAME", help="Only this keyword.")]


def audit(
    keyword: OneKeyword = None,
    everything: Annotated[bool, Option("--all", help="Also those less than 50% likely.")] = False,
    limit: Annotated[
        int | None, Option(metavar="N", min=0, help="At most N wrong and N missing keywords.")
    ] = None,
    synonyms: Annotated[bool, Option("--synonyms", help="List keywords to merge instead.")] = False,
    shoots: Annotated[
        bool, Option("--shoots", help="List shoots that lack a place, event or client instead.")
    ] = False,
    csv: Csv = None,
    index: Index = None,
    as_json: Json = False,
) -> None:
    """Rank the keywords that are probably wrong or missing."""
    if shoots and (keyword or everything or synonyms or csv):
        raise BadParameter("--shoots goes only with --limit and --json")
    with opened(index) as photos:
        if shoots:
            _print_shoots(photos.audit_shoots()[:limit], as_json)
            return
        merges = photos.synonyms()[:limit] if synonyms or not (as_json or csv or keyword) else []
        findings = (
            []
            if synonyms
            else photos.audit(keyword=keyword, limit=limit, at_least=0 if everything else 0.5)
        )
    records = merges if synonyms else findings
    if csv:
        header = (
            ("keyword", "into", "kind", "photos")
            if synonyms
            else ("path", "keyword", "problem", "probability", "evidence")
        )
        write_csv(csv, header, map(attrgetter(*header), records))
    elif as_json:
        for record in records:
            print_json(record)
    elif synonyms:
        for merge in merges:
            print_columns(*map(str, astuple(merge)))
    else:
        for finding in findings:
            print_columns(
                f"{finding.probability:4.0%}",
                finding.problem,
                finding.keyword,
                finding.path,
                finding.evidence,
            )
        note_some(
            "Worth merging", [f"{each.keyword} into {each.into} ({each.kind})" for each in merges]
        )
    if not records:
        note("Nothing to report.")


def _print_shoots(shoots: "list[Shoot]", as_json: bool) -> None:
    for shoot in shoots:
        if as_json:
            print_json(shoot)
            continue
        for each in shoot.missing:
            where = counted(len(each.ids), "photo"), shoot.folder, shoot.start or ""
            print_columns(f"{each.probability:4.0%}", each.keyword, *where, each.evidence)
    if not shoots:
        note("Nothing to report.")


def suggest(
    paths: Annotated[
        list[str] | None, Argument(metavar="[PATH]...", help="Photos or folders. Default: all.")
    ] = None,
    top: Annotated[
        int | None, Option(metavar="N", min=0, help="The best N, however unlikely.")
    ] = None,
    keyword: OneKeyword = None,
    words: Words = None,
    method: Annotated[
        str,
        Option(metavar="NAME", help="default, or the thesis's: sml, fwt, misvm, cmlmi and more."),
    ] = "default",
    csv: Csv = None,
    index: Index = None,
    as_json: Json = False,
) -> None:
    """Suggest keywords from your own vocabulary."""
    with opened(index) as photos:
        offers = photos.suggest(
            paths,
            top=top,
            keyword=keyword,
            words=words,
            method=method,
        )
    note_some("Not read", [f"{offer.path}: {offer.problem}" for offer in offers if offer.problem])
    if not any(offer.suggestions for offer in offers):
        note("Nothing likely to suggest. --top N shows the best guesses; --words takes a list.")
    if csv:
        rows = (
            (offer.path, each.keyword, each.probability, each.evidence)
            for offer in offers
            for each in offer.suggestions
        )
        write_csv(csv, ("path", "keyword", "probability", "evidence"), rows)
        return
    for offer in offers:
        if as_json:
            print_json({"path": offer.path, "suggestions": offer.suggestions})
        elif offer.suggestions:
            print_columns(
                offer.path,
                "; ".join(f"{each.keyword} {each.probability:.0%}" for each in offer.suggestions),
            )
