from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option, Typer

from pictopic.cli.options import Json
from pictopic.cli.output import counted, note, print_columns, print_json, progress_bars
from pictopic.cli.text_options import (
    IdColumn,
    KeywordsColumn,
    Language,
    TextColumn,
    TitleColumn,
    note_skipped,
)
from pictopic.errors import PictopicError
from pictopic.plain_text import read_text

app = Typer(help="Learn topics from texts, and find them in others.", no_args_is_help=True)

_DOCUMENTS_AT_ONCE = 500
_TOPICS_ON_SCREEN = 3
_MAX_TOPICS = 10_000

ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A file from `pictopic topics train`.")]


class Method(StrEnum):
    lda = "lda"
    ctm = "ctm"
    plsa = "plsa"
    lsa = "lsa"


@app.command()
def train(
    corpus: Annotated[
        Path, Argument(help="A folder of text, Markdown or HTML files, or a table of texts.")
    ],
    out: Annotated[Path, Option(metavar="MODEL", help="The file to write.")],
    method: Annotated[
        Method, Option(case_sensitive=False, help="lda, plsa, ctm or lsa.")
    ] = Method.lda,
    n_topics: Annotated[
        str | None,
        Option(
            "-k",
            metavar="N",
            help="Topics. Default: up to 100. `auto` or a list such as 10,20,50 takes the best.",
        ),
    ] = None,
    iterations: Annotated[
        int | None, Option(metavar="N", min=1, help="Default: the method's own.")
    ] = None,
    seed: Annotated[
        int, Option(metavar="N", min=0, max=2**32 - 1, help="Another gives other topics.")
    ] = 0,
    language: Language = None,
    stop_words: Annotated[
        Path | None, Option(metavar="FILE", help="More words to leave out, one a line.")
    ] = None,
    min_documents: Annotated[
        int | None, Option(metavar="N", min=1, help="Drop words in fewer documents. Default: 5.")
    ] = None,
    max_share: Annotated[
        float | None,
        Option(metavar="X", min=0.001, max=1, help="Drop words in more of them. Default: 0.5."),
    ] = None,
    max_terms: Annotated[int, Option(metavar="N", min=1, help="Keep the commonest.")] = 50_000,
    keep_plurals: Annotated[
        bool, Option("--keep-plurals", help="Count a plural apart from its singular.")
    ] = False,
    no_examples: Annotated[
        bool, Option("--no-examples", help="Keep no openings of typical documents in the model.")
    ] = False,
    title_column: TitleColumn = None,
    text_column: TextColumn = None,
    keywords_column: KeywordsColumn = None,
    as_json: Json = False,
) -> None:
    """Learn a topic model, and save it with its vocabulary and collocations."""
    from pictopic.corpus import ColumnNames, Corpus, Documents, TopicModel
    from pictopic.corpus.model import MODEL_FILE
    from pictopic.text import Analyzer

    numbers = _numbers(n_topics) if n_topics else None
    MODEL_FILE.check_destination(out)
    if language and not (stop_words or Analyzer(language).stop_words):  # such as "vn" for "vi"
        raise PictopicError(
            f"there are no stop words for the language {language!r}; check its two-letter code,"
            " or give some with --stop-words"
        )
    columns = ColumnNames(None, title_column, text_column, keywords_column)
    documents = Documents(corpus, columns, table=True)
    settings = {"random_state": seed} | ({"max_iter": iterations} if iterations else {})
    with progress_bars() as progress:
        counts = Corpus.count(
            documents.texts(progress),
            language=language,
            stop_words=read_text(stop_words).splitlines() if stop_words else (),
            min_documents=min_documents,
            max_share=max_share,
            max_terms=max_terms,
            merge_plurals=not keep_plurals,
        )
        model = TopicModel.train(
            counts, method.value, numbers, examples=not no_examples, progress=progress, **settings
        )
    model.save(out)
    note_skipped(documents)
    sizes = {
        "topic": model.n_topics,
        "document": counts.counts.shape[0],
        "term": len(model.vocabulary),
        "collocation": len(model.collocations),
    }
    if as_json:
        record = {"model": str(out.absolute()), "language": model.analyzer.language}
        trials = {"trials": [trial._asdict() for trial in model.trials]}
        print_json(record | {f"{noun}s": number for noun, number in sizes.items()} | trials)
    else:
        for number, perplexity, _, coherence in model.trials:
            scores = f"perplexity {perplexity:,.1f}", f"coherence {coherence:.3f}"
            print_columns(counted(number, "topic"), *scores)
        summary = ", ".join(counted(number, noun) for noun, number in sizes.items())
        print_columns(f"Wrote {out}: {summary}; language {model.analyzer.language}")


def _numbers(text: str) -> int | list[int] | Literal["auto"]:
    if text.lower() == "auto":
        return "auto"
    numbers = [int(part) if part.strip().isdecimal() else 0 for part in text.split(",")]
    if not all(1 <= number <= _MAX_TOPICS for number in numbers):
        raise BadParameter(f"give auto, or numbers from 1 to {_MAX_TOPICS:,}", param_hint="-k")
    return numbers if len(numbers) > 1 else numbers[0]


@app.command()
def show(
    model_file: ModelFile,
    words: Annotated[int, Option(metavar="N", min=1, help="Words for each topic.")] = 10,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a page instead.")] = None,
    as_json: Json = False,
) -> None:
    """Print each topic's number, share of the corpus and likeliest words."""
    from pictopic.corpus import TopicModel
    from pictopic.corpus.page import write_topic_page

    model = TopicModel.load(model_file)
    if html:
        write_topic_page(html, model, words)
        note(f"Wrote {html}")
        return
    for number, share, terms, weights in model.topics(words):
        if as_json:
            record = {"topic": number, "share": share, "words": terms, "weights": weights}
            examples = model.examples[number] if model.examples else ()
            described = {
                "name": model.names[number],
                "coherence": model.coherences[number] if model.coherences else None,
                "examples": [example._asdict() for example in examples],
            }
            print_json(record | described)
        else:
            print_columns(str(number), f"{share:.1%}", ", ".join(terms))


@app.command()
def infer(
    model_file: ModelFile,
    texts: Annotated[Path, Argument(help="A page, a folder of pages, or a table of texts.")],
    id_column: IdColumn = None,
    title_column: TitleColumn = None,
    text_column: TextColumn = None,
    keywords_column: KeywordsColumn = None,
    as_json: Json = False,
) -> None:
    """Print each text's mixture of topics."""
    from pictopic.corpus import ColumnNames, Documents, TopicModel

    model = TopicModel.load(model_file)
    names = [] if as_json else [", ".join(topic.words) for topic in model.topics(3)]
    style = "+.2f" if model.method == "lsa" else ".0%"
    documents = Documents(texts, ColumnNames(id_column, title_column, text_column, keywords_column))
    waiting = iter(documents)
    while batch := list(islice(waiting, _DOCUMENTS_AT_ONCE)):
        mixtures = model.infer(document.content for document in batch)
        for document, mixture in zip(batch, mixtures, strict=True):
            if as_json:
                print_json({"id": document.id, "topics": mixture.tolist()})
            elif mixture.any():
                top = (-abs(mixture)).argsort(kind="stable")[:_TOPICS_ON_SCREEN]
                print_columns(document.id, *(f"{mixture[k]:{style}} #{k} {names[k]}" for k in top))
            else:
                print_columns(document.id, "no known word")
    note_skipped(documents)
