"""Which photo should have which keywords, worked out without any of pictopic."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple


@dataclass(eq=False)
class Photo:
    path: object
    picture: int
    embedded: tuple = ()
    """The keywords inside its file."""
    added_outside: set = field(default_factory=set)
    rows: tuple = ()
    """The names of its rows in the table."""
    actions: set = field(default_factory=set)
    deleted: bool = False
    time: int = 0

    def copy(self, path):
        return replace(
            self, path=path, added_outside=set(self.added_outside), actions=set(self.actions)
        )


class Action(NamedTuple):
    """With both keywords it is a merge, and holds for every photo."""

    number: int
    dropped: str | None
    gained: str | None


class Model:
    def __init__(self):
        self.photos, self.table, self.done, self.undone = [], {}, [], []

    def act(self, action, photos=()):
        self.done.append(action)
        self.undone.clear()
        for photo in photos:
            photo.actions.add(action.number)

    def undo(self):
        self.undone.append(self.done.pop())

    def redo(self):
        self.done.append(self.undone.pop())

    def keywords(self, photo):
        keywords = {*photo.embedded, *photo.added_outside}.union(*map(self.table.get, photo.rows))
        for number, dropped, gained in self.done:
            is_merge = dropped and gained
            if dropped in keywords if is_merge else number in photo.actions:
                keywords = (keywords - {dropped} | {gained}) - {None}
        return keywords

    def listing(self):
        return {str(each.path): self.keywords(each) for each in self.photos if not each.deleted}
