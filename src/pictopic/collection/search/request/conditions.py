"""What a request can ask of a photo exactly, and how that is written."""

from typing import NamedTuple

from pictopic.collection.search.request.syntax import quote


class Filter(NamedTuple):
    field: str
    value: str
    negated: bool = False


class Typed(NamedTuple):
    """Holds where all of these were typed. It keeps a guessed filter from dropping such photos."""

    texts: tuple[str, ...]
    even_as_person: bool = True


class AnyOf(NamedTuple):
    options: "tuple[Filter | Typed | AnyOf, ...]"
    negated: bool = False


Condition = Filter | Typed | AnyOf


def or_typed(texts: str | list[str], *filters: Filter, even_as_person: bool = True) -> AnyOf:
    typed = (texts,) if isinstance(texts, str) else tuple(texts)
    return AnyOf((*filters, Typed(typed, even_as_person)))


def negated(condition: Condition) -> AnyOf:
    return AnyOf((condition,), negated=True)


def filters_in(condition: Condition) -> list[Filter]:
    if isinstance(condition, AnyOf):
        return [each for option in condition.options for each in filters_in(option)]
    return [condition] if isinstance(condition, Filter) else []


def written(condition: Condition, *, opposite: bool = False) -> str:
    """In the query language."""
    if isinstance(condition, Typed):
        return ""
    opposite ^= condition.negated
    if isinstance(condition, Filter):
        return f"{'-' * opposite}{condition.field}:{quote(condition.value)}"
    options = (written(option, opposite=opposite) for option in condition.options)
    return (" " if opposite else " OR ").join(filter(None, options))
