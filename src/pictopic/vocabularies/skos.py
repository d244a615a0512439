"""SKOS concept schemes, as RDF/XML, Turtle or JSON. Nothing that they link to is fetched."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pictopic.errors import PictopicError
from pictopic.keywords import Keyword, tidy
from pictopic.vocabularies.entries import Entry, checked_path

_LABELS = "prefLabel", "altLabel", "hiddenLabel"
_IDENTIFIERS = "@id", "id", "uri", "qcode"
_NOT_CONCEPTS = "ConceptScheme", "Collection", "OrderedCollection"


class Statement(NamedTuple):
    subject: str
    property: str
    """Without its namespace."""
    value: str
    language: str = ""


def _local_name(uri: str) -> str:
    return re.split("[#/:@]", uri)[-1]


def rdf_statements(data: bytes | str, syntax: str) -> Iterator[Statement]:
    from rdflib import Graph

    try:
        graph = Graph().parse(data=data, format=syntax, publicID="file:///terms/")
    except Exception as error:  # each parser has errors of its own
        raise PictopicError(f"it is not valid RDF: {' '.join(str(error).split())[:200]}") from error
    for subject, predicate, value in graph:
        language = getattr(value, "language", None) or ""
        yield Statement(str(subject), _local_name(str(predicate)), str(value), language)


def json_statements(text: str) -> Iterator[Statement]:
    """JSON-LD by its keys alone, since its context is usually a file on the web."""
    nodes: list[dict[str, Any]] = []

    def keep(node: dict[str, Any]) -> dict[str, Any]:
        nodes.append(node)
        return node

    try:
        json.loads(text, object_hook=keep)
    except (ValueError, RecursionError) as error:
        raise PictopicError(f"it is not valid JSON: {error}") from error
    first_name = {name: names[0] for names in map(_names, nodes) for name in names}
    for node in filter(_names, nodes):
        subject = first_name[_names(node)[0]]
        for key, values in node.items():
            for value, language in _values(values):
                yield Statement(subject, _local_name(key), first_name.get(value, value), language)


def _names(node: dict[str, Any]) -> list[str]:
    return [str(node[key]) for key in _IDENTIFIERS if key in node]


def _values(values: Any, language: str = "") -> Iterator[tuple[str, str]]:
    for value in values if isinstance(values, list) else [values]:
        if not isinstance(value, dict):
            if value is not None:
                yield str(value), language
        elif names := _names(value):
            yield names[0], ""
        elif text := value.get("@value", value.get("value")):
            yield str(text), str(value.get("@language", value.get("lang", "")))
        elif not language:
            for tag, texts in value.items():
                yield from _values(texts, tag or "und")


def concepts(statements: Iterable[Statement]) -> list[Entry]:
    """A concept with several broader ones goes under the first, and retired ones are left out."""
    labels: dict[str, list[Statement]] = defaultdict(list)
    broader: dict[str, list[str]] = defaultdict(list)
    left_out = set()
    for each in sorted(statements):
        if each.property in _LABELS and tidy(each.value):
            labels[each.subject].append(each)
        elif each.property == "broader":
            broader[each.subject].append(each.value)
        elif each.property == "narrower":
            broader[each.value].append(each.subject)
        elif _is_no_term(each):
            left_out.add(each.subject)
    names = {concept: named for concept, named in _named(labels).items() if concept not in left_out}

    def path(concept: str | None) -> Keyword:
        seen: set[str] = set()
        found: Keyword = ()
        while concept is not None and concept not in seen:
            seen.add(concept)
            if concept in names:
                found = checked_path((names[concept][0], *found))
            parents = broader.get(concept, [])
            concept = min(parents, key=lambda parent: (parent not in names, parent), default=None)
        return found

    if not names:
        raise PictopicError("it holds no concept with a skos:prefLabel")
    return sorted(Entry(path(concept), tuple(others)) for concept, (_, *others) in names.items())


def _is_no_term(statement: Statement) -> bool:
    _, name, value, _ = statement
    if name == "type":
        return _local_name(value) in _NOT_CONCEPTS
    return name in ("retired", "deprecated") and value.lower() not in ("false", "0", "")


def _named(labels: dict[str, list[Statement]]) -> dict[str, list[str]]:
    """Each concept's name, then its synonyms. English, or else the commonest language, names it."""
    preferred = [each for some in labels.values() for each in some if each.property == "prefLabel"]
    languages = Counter(each.language for each in preferred)

    def rank(label: Statement) -> tuple[bool, bool, int, str]:
        is_english = label.language.lower().partition("-")[0] == "en"
        common = languages[label.language]
        return label.property != "prefLabel", not is_english, -common, label.language

    return {
        concept: [
            " ".join(tidy(label.value).replace("|", "/").split())
            for label in sorted(labels[concept], key=rank)
        ]
        for concept in dict.fromkeys(each.subject for each in preferred)
    }
