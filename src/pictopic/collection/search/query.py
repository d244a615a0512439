"""What ranking is asked for, once a request has been read."""

from dataclasses import dataclass, field

from pictopic.collection.search.request.conditions import Condition

MAX_QUERY_CHARACTERS = 2000


@dataclass
class Query:
    words: list[str] = field(default_factory=list)
    """What to look for. A quoted phrase is one entry."""
    excluded: list[str] = field(default_factory=list)
    filters: list[Condition] = field(default_factory=list)
    wishes: list[str] = field(default_factory=list)
    """Texts that only reorder the results."""

    @property
    def text(self) -> str:
        return " ".join(self.words)
