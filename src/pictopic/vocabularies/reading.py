"""A vocabulary from a file, whose content tells its format."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from pictopic.errors import FileError, PictopicError
from pictopic.files import PathLike
from pictopic.vocabularies import skos
from pictopic.vocabularies.entries import Entry, as_tree
from pictopic.vocabularies.keyword_list import list_lines, parse_keyword_list

_XML = re.compile(r"\s*<(\?xml|!DOCTYPE|!--|\w+:RDF|RDF|html)", re.IGNORECASE)
_XML_DECLARATION = re.compile(r"\A\s*<\?xml.*?\?>")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*["}]')
_TURTLE = re.compile(r"^(@prefix\s|(?i:prefix)\s+\S*:\s*<|<\S+>\s+<\S+>\s)", re.MULTILINE)


def read_vocabulary(path: Path) -> list[Entry]:
    """The terms of a Lightroom keyword list, a SKOS file or a plain list, parents first."""
    from pictopic.plain_text import read_text

    text = read_text(path)
    try:
        tree = as_tree(_entries(text))
    except PictopicError as error:
        raise FileError(path, str(error)) from error
    if not tree:
        raise FileError(path, "it is empty")
    return tree


def as_vocabulary(terms: Iterable[str] | PathLike) -> list[Entry]:
    """From a file, or from the lines of a list."""
    if isinstance(terms, str | os.PathLike):
        return read_vocabulary(Path(terms).expanduser())
    return as_tree(parse_keyword_list(terms))


def everyday_vocabulary() -> list[Entry]:
    """The built-in subjects, settings, activities and kinds of shot."""
    return as_vocabulary(Path(__file__).with_name("everyday.txt").read_text("utf-8").splitlines())


def _entries(text: str) -> Iterable[Entry]:
    if _XML.match(text):  # it is decoded already, whatever encoding it declares
        return skos.concepts(skos.rdf_statements(_XML_DECLARATION.sub("", text), "xml"))
    if _JSON.match(text):
        return skos.concepts(skos.json_statements(text))
    if _TURTLE.search(text):
        return skos.concepts(skos.rdf_statements(text, "turtle"))
    return parse_keyword_list(list_lines(text))
