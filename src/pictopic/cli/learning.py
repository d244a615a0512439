from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pictopic.cli.catalogue import vocabulary_summary
from pictopic.cli.options import Index, Json, Method, opened
from pictopic.cli.output import counted, note, note_some, print_columns, print_json
from pictopic.evaluate.plots import keyword_plot
from pictopic.files import write_output


def learn(
    method: Method = None,
    word_vectors: Annotated[
        Path | None, Option(metavar="FILE", help="A word2vec file, for the +svm methods.")
    ] = None,
    index: Index = None,
) -> None:
    """Learn without scanning, or choose the method that searches use."""
    with opened(index) as photos:
        print_columns(vocabulary_summary(photos.learn(method, word_vectors=word_vectors)))


def evaluate(
    truth: Annotated[Path, Argument(help="A table of file names and their true keywords.")],
    method: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Repeat it. Default: default, unlearned, c2mr and rc2mr."),
    ] = None,
    min_photos: Annotated[int, Option(metavar="N", min=1, help="Skip rarer keywords.")] = 1,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw each keyword's score, as SVG.")
    ] = None,
    index: Index = None,
    as_json: Json = False,
) -> None:
    """Score keyword search against the truth, method beside method."""
    with opened(index) as photos:
        result = photos.evaluate(truth, method, min_photos=min_photos)
    note_some("Rows that match no photo", result.unmatched_rows)
    for name, mean in result.mean_average_precision.items():
        keywords = result.average_precision[name]
        if as_json:
            print_json({"method": name, "map": mean, "keywords": keywords})
        else:
            scope = f"{counted(len(keywords), 'keyword')}, {counted(result.judged, 'photo')}"
            print_columns(f"{name:12} mAP {mean:.3f}  ({scope})")
    if plot:
        write_output(plot, keyword_plot(result.average_precision).encode(), ".svg")
        note(f"Wrote {plot}")
