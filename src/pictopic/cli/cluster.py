import math
import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from pictopic.cli.options import Json
from pictopic.cli.output import note, print_columns, print_json, progress_bars
from pictopic.cli.text_options import (
    IdColumn,
    KeywordsColumn,
    Language,
    SentenceModel,
    TextColumn,
    TitleColumn,
    Topics,
    load_topics,
    note_skipped,
)

if TYPE_CHECKING:
    from pictopic.corpus import Document
    from pictopic.snippets import LabelWeights

SCREEN_TEXTS = 5


def cluster(
    table: Annotated[Path, Argument(help="A table of short texts, or a folder of pages.")],
    by: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Cluster each value's rows apart, as for a query."),
    ] = None,
    query: Annotated[
        str | None, Option(metavar="WORDS", help="What was searched for. Default: the --by value.")
    ] = None,
    topics: Topics = None,
    method: Annotated[
        str, Option(metavar="NAME", help="mixed, or the thesis's: terms, ht.")
    ] = "mixed",
    linkage: Annotated[str, Option(metavar="NAME", help="average, complete, single.")] = "average",
    threshold: Annotated[
        float | None, Option(metavar="X", min=0, max=1, help="Higher gives smaller clusters.")
    ] = None,
    min_size: Annotated[
        int | None, Option(metavar="N", min=1, help="Smaller clusters go under Other topics.")
    ] = None,
    label_weights: Annotated[
        str | None, Option(metavar="A,B,C,D,E", help="Rank labels by these five feature weights.")
    ] = None,
    language: Language = None,
    model: SentenceModel = None,
    id_column: IdColumn = None,
    title_column: TitleColumn = None,
    text_column: TextColumn = None,
    keywords_column: KeywordsColumn = None,
    as_json: Json = False,
) -> None:
    """Sort short texts, such as search results, into groups with readable labels."""
    from pictopic import snippets
    from pictopic.corpus import ColumnNames, Documents
    from pictopic.records import TextCluster
    from pictopic.text import detect_language

    weights = _weights(label_weights) if label_weights else None
    columns = ColumnNames(id_column, title_column, text_column, keywords_column, group=by)
    source = Documents(table, columns, table=True)
    documents, topic_model = source.distinct(), load_topics(topics)
    note_skipped(source)
    if not documents:
        note(f"{table} has no rows")
    if not (language or topic_model):  # once for all, since one query's results may mislead
        language = detect_language([document.content for document in documents])
    groups: dict[str | None, list[Document]] = defaultdict(list)
    for document in documents:
        groups[document.group].append(document)

    results = {}
    with progress_bars() as progress:
        for done, (group, members) in enumerate(groups.items()):
            progress("Clustering", done, len(groups))
            results[group] = snippets.cluster(
                [document.content for document in members],
                query=query or group or "",
                method=method,
                topics=topic_model,
                linkage=linkage,
                threshold=threshold,
                min_size=min_size,
                label_weights=weights,
                language=language,
                encoder=model,
            )
    for group, clusters in results.items():
        if by and not as_json:
            print_columns(f"# {group}")
        for found in clusters:
            members = [groups[group][position] for position in found.members]
            if as_json:
                record = TextCluster(found.label, [member.id for member in members], found.other)
                print_json({"group": group} | vars(record))
            else:
                _show(found.label, members)


def _weights(text: str) -> "LabelWeights":
    from pictopic.snippets import LabelWeights

    try:
        weights = LabelWeights(*map(float, text.split(",")))
        if all(map(math.isfinite, weights)):
            return weights
    except (TypeError, ValueError):
        pass
    raise BadParameter("give five numbers with commas between", param_hint="--label-weights")


def _show(label: str, members: list["Document"]) -> None:
    print_columns(f"{label} ({len(members):,})")
    shown = members[:SCREEN_TEXTS] if sys.stdout.isatty() else members
    for member in shown:
        print_columns(f"  {member.id}", member.caption)
    if len(shown) < len(members):
        print_columns(f"  and {len(members) - len(shown):,} more")
