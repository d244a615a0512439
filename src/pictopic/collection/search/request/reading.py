"""A request's text to the queries that answer it, and an account of how it was read."""

import re
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import cast

from pictopic.arrays import Ids
from pictopic.collection.search.filters import passing
from pictopic.collection.search.query import MAX_QUERY_CHARACTERS, Query
from pictopic.collection.search.request import clauses, punctuation
from pictopic.collection.search.request.choices import read_choices
from pictopic.collection.search.request.conditions import (
    AnyOf,
    Condition,
    Filter,
    Typed,
    filters_in,
    written,
)
from pictopic.collection.search.request.countries import read_countries
from pictopic.collection.search.request.dates import read_dates
from pictopic.collection.search.request.files import read_files
from pictopic.collection.search.request.fillers import drop_fillers
from pictopic.collection.search.request.lexicon import Lexicon
from pictopic.collection.search.request.names import read_names
from pictopic.collection.search.request.properties import read_properties
from pictopic.collection.search.request.remarks import read_remarks
from pictopic.collection.search.request.sentence import WORD, Found, Part, Role, Sentence
from pictopic.collection.search.request.spelling import correct, meant_field
from pictopic.collection.search.request.syntax import FIELDS, quote, tokens
from pictopic.collection.search.request.values import Sort, choice
from pictopic.errors import QueryError

MAX_ALTERNATIVES = 32


@dataclass(frozen=True)
class Understood:
    """A part of a request that was taken as more than words to look for."""

    text: str
    """As it was typed."""
    as_: str
    """In the query language. In JSON it is `as`."""
    kind: str
    """filter, preference, exclusion, wish, file, sort, choice or spelling."""
    without: str
    """The request without this part."""
    literally: str | None
    """The request with this part as mere words; None if it was written in the query language."""


@dataclass
class Request:
    queries: list[Query]
    """A photo answers the request if it answers any of them."""
    understood: list[Understood] = field(default_factory=list)
    files: list[Ids] = field(default_factory=list)
    """The photos that it names, the surest first."""
    only_files: bool = False
    """It has no other subject."""
    written_filters: list[Condition] = field(default_factory=list)
    """Even a named file must pass these."""
    preferences: list[Condition] = field(default_factory=list)
    """The photos that meet them come before others."""
    sort: Sort | None = None
    words_only_rank: bool = False
    """All of a named person's photos are hits."""


def read_request(text: str, lexicon: Lexicon, *, literal: bool = False) -> Request:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise QueryError(f"a query can have {MAX_QUERY_CHARACTERS} characters, not {len(text)}")
    sentence, files = Sentence(text, lexicon), []
    _keep_keywords_with_colons(sentence)
    if not literal:
        files = _read_plain_english(sentence)
    read_choices(sentence, literal=True)
    parts = sentence.parts
    roles = {part.role for part in parts}
    slots = [part.options or [[part]] for part in parts]
    if prod(map(len, slots)) > MAX_ALTERNATIVES:
        raise QueryError(f"a query can have {MAX_ALTERNATIVES} alternatives with words in them")
    sorts = [cast(Sort, choice("sort", part.text)) for part in parts if part.role == "sort"]
    return Request(
        [_query([part for some in each for part in some]) for each in product(*slots)],
        [each for part in parts if (each := _understood(text, part))],
        files,
        "file" in roles and not roles & {"word", "phrase", "choice"},
        [p.condition for p in parts if p.role == "filter" and p.condition and not p.guessed],
        [wish for part in parts if (wish := _preference(part, lexicon, roles))],
        sorts[-1] if sorts else None,
        any(map(_names_person, parts)),
    )


def _read_plain_english(sentence: Sentence) -> list[Ids]:
    """Surer readings come first, and take their words away from the others."""
    as_typed = Sentence(sentence.text, sentence.lexicon)
    _check_filters(sentence)
    files = read_files(sentence)
    punctuation.part_clauses(sentence)
    read_dates(sentence)
    punctuation.part_at_dashes(sentence)
    read_properties(sentence)
    punctuation.part_at_slashes(sentence)
    correct(sentence)
    read_names(sentence)
    read_countries(sentence)
    clauses.read_purposes(sentence)
    clauses.join_filters(sentence)
    clauses.read_negations(sentence)
    clauses.read_wishes(sentence)
    drop_fillers(sentence)
    read_choices(sentence, literal=False)
    read_remarks(sentence)
    if not any(part.guessed for part in sentence.parts):  # a caption keeps its commas
        _keep_keywords_with_colons(as_typed)
        sentence.parts = as_typed.parts
    return files


def _keep_keywords_with_colons(sentence: Sentence) -> None:
    """The owner may have a keyword such as "type:portrait"."""
    for part in sentence.parts:
        typed = sentence.text[part.start : part.end]
        if part.role in ("filter", "wish", "sort") and sentence.lexicon.terms(typed):
            part.role, part.text, part.condition = "phrase", typed, None


def _check_filters(sentence: Sentence) -> None:
    """Say so if a filter is mistyped, and forgive a space after its colon."""
    lexicon = sentence.lexicon

    def spaced(found: Found) -> Part | None:
        condition = Filter(found["field"], found.text_of("value"))
        try:
            fits = found.parts[0].text.endswith(":") and passing(lexicon, condition).any()
        except QueryError:
            return None
        return Part("filter", condition=condition) if fits else None

    if not re.search("[:=]", sentence.text):
        return
    for token in tokens(sentence.text):
        match = re.fullmatch(r"([A-Za-z]{2,})[:=]([^/\s].*)", token.value)
        if not match or token.field or token.quoted:
            continue
        if (meant := meant_field(match[1].lower())) and not lexicon.typed_on(token.value).any():
            raise QueryError(
                f"{token.value} is not a filter. Did you mean {meant}:{match[2]}?"
                " To look for these words, put them in quotes"
            )
    fields = "|".join(each for each in FIELDS if each not in ("prefer", "sort", "name"))
    sentence.rewrite(rf"(?P<field>{fields}) (?P<value>¶|{WORD})", spaced)


def _query(parts: list[Part]) -> Query:
    query = Query()
    for part in parts:
        if part.role in ("word", "phrase"):
            query.words += part.text.split() if part.role == "word" else [part.text]
        elif part.role == "filter" and part.condition:
            query.filters.append(part.condition)
        elif part.role == "wish":
            query.wishes.append(part.text)
        query.excluded += part.items
    return query


def _preference(part: Part, lexicon: Lexicon, roles: set[Role]) -> Condition | None:
    if part.role == "preference":
        return part.condition
    if part.role == "choice" and part.text:  # a country's adjective
        return part.options[0][0].condition
    if part.role == "filter" and isinstance(part.condition, AnyOf) and "word" not in roles:
        typed = part.condition.options[-1]  # "2012" alone: first the photos with that keyword
        if isinstance(typed, Typed) and lexicon.kinds(name := " ".join(typed.texts)):
            is_name = lexicon.store.names.called(name) or "person" in lexicon.kinds(name)
            return None if is_name else Filter("keyword", name)
    return None


def _names_person(part: Part) -> bool:
    condition = part.condition
    if not (part.role == "filter" and part.guessed and isinstance(condition, AnyOf)):
        return False
    return not condition.negated and {each.field for each in filters_in(condition)} == {"person"}


def _written(part: Part) -> str:
    match part.role:
        case "filter" | "preference" if part.condition:
            return written(part.condition)
        case "exclusion":
            return " ".join(f"-{quote(item)}" for item in part.items)
        case "wish" | "file" | "sort":
            name = {"wish": "prefer", "file": "name", "sort": "sort"}[part.role]
            return f"{name}:{quote(part.text)}"
        case "choice":
            return " OR ".join(" ".join(map(_written, option)) for option in part.options)
    return quote(part.text, always=True) if part.role == "phrase" else part.text


def _understood(text: str, part: Part) -> Understood | None:
    if part.role in ("comma", "filler", "phrase") or (part.role == "word" and not part.guessed):
        return None
    before, typed, after = text[: part.start], text[part.start : part.end], text[part.end :]
    words = " ".join(quote(token.value, always=True) for token in tokens(typed))
    return Understood(
        typed,
        _written(part),
        "spelling" if part.role == "word" else part.role,
        f"{before.rstrip(' ,')} {after.lstrip(' ,')}".strip(),
        before + words + after if part.guessed else None,
    )
