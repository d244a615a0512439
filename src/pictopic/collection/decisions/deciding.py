"""The user's decisions about keywords: making, undoing and redoing them."""

import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Ids
from pictopic.collection.decisions import log, naming
from pictopic.collection.decisions.twins import with_twins
from pictopic.errors import FileError, PictopicError
from pictopic.keywords import KINDS, Keyword, fold_path
from pictopic.store import Store
from pictopic.store.decisions import Action
from pictopic.store.photos import State
from pictopic.store.replay import Decision


class Ruling(NamedTuple):
    """Whether a keyword belongs on a photo, or on every photo of a folder."""

    path: str | os.PathLike[str]
    keyword: str | Keyword
    """A name that fits one keyword, a path with `|`, or the names from root to leaf."""
    applies: bool


class Change(NamedTuple):
    action: Action
    photos: int
    """How many now have other keywords."""


def photos_at(store: Store, path: str | os.PathLike[str]) -> Ids:
    """The photo at a path, or all that are in a folder."""
    if not os.fspath(path) or "\0" in os.fspath(path):
        raise PictopicError(f"{os.fspath(path)!r} is not a path")
    typed = os.path.abspath(os.path.expanduser(path))
    if photo := store.photos.at(typed, State.PRESENT, State.OFFLINE):
        return np.array([photo.id])
    folder, name = os.path.split(typed)
    real = os.path.join(os.path.realpath(folder), name), os.path.realpath(typed)
    # An accent is typed composed, and macOS may have stored it decomposed, or only in the name.
    accented = [os.path.join(*pair) for pair in product(*map(_forms, os.path.split(real[0])))]
    for spelling in dict.fromkeys([*real, *accented]):
        if photo := store.photos.at(spelling, State.PRESENT, State.OFFLINE):
            return np.array([photo.id])
        if inside := [entry.id for entry in store.photos.under(spelling) if not entry.error]:
            return np.array(inside)
    raise FileError(path, "not in the index")


def _forms(text: str) -> list[str]:
    return [text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)]


class DecisionMaker:
    def __init__(self, store: Store) -> None:
        self._store = store

    def rule(self, rulings: Iterable[Ruling], label: str) -> int:
        """Make one action of them all. Returns the number of decisions."""
        store = self._store

        @cache
        def decision(keyword: str | Keyword, applies: bool) -> Decision:
            if applies:
                return Decision(None, None, naming.to_add(store, keyword))
            return Decision(None, fold_path(naming.to_remove(store, keyword)), None)

        decisions = [
            decision(keyword, applies)._replace(photo_id=photo)
            for path, keyword, applies in rulings
            for photo in with_twins(store, photos_at(store, path).tolist())
        ]
        decisions = list(dict.fromkeys(reversed(decisions)))[::-1]  # both twins may be named
        carried = store.keywords.of(d.photo_id for d in decisions if d.photo_id and d.dropped)
        decisions = [
            each._replace(match="path or flat")
            if each.dropped and each.dropped in map(fold_path, carried.get(each.photo_id or 0, ()))
            else each
            for each in decisions
        ]
        if decisions:
            self._act(label, decisions)
        return len(decisions)

    def merge(self, names: Sequence[str], into: str) -> int:
        """Returns the number of photos that change."""
        sources, target = naming.to_merge(self._store, names, into)
        is_taken = len(sources) > 1 or any(
            fold_path(term.path) != fold_path(sources[0])
            for term in self._store.keywords.terms_named("|".join(("", *target)))
        )
        given = ", ".join(names)
        label = f"merge {given} into {into}" if is_taken else f"rename {given} to {into}"
        return self.merge_paths(dict.fromkeys(sources, target), label)

    def merge_paths(self, targets: Mapping[Keyword, Keyword], label: str) -> int:
        """Each branch into its own target, as one action."""
        folded = {fold_path(source): target for source, target in targets.items()}
        deepest_first = sorted(folded, key=len, reverse=True)
        decisions = [Decision(None, source, folded[source], "branch") for source in deepest_first]
        return self._act(label, decisions)

    def delete(self, name: str) -> int:
        """Returns the number of photos that change."""
        term = naming.in_use(self._store, name)
        photos = np.unique(self._store.keywords.photos_with(term.id)).tolist()
        decisions = [Decision(photo, fold_path(term.path), None, "branch") for photo in photos]
        return self._act(f"delete {name}", decisions)

    def set_kind(self, name: str, kind: str) -> None:
        if not (known := [each for each in KINDS if each == kind.lower()]):
            raise PictopicError(f"there is no kind {kind!r}; choose from {', '.join(KINDS)}")
        branch = fold_path(naming.in_use(self._store, name).path)
        self._act(f"kind {name} {known[0]}", [Decision(None, branch, None, "branch", known[0])])

    def undo(self) -> Change | None:
        with self._store.transaction():
            for action in self._store.decisions.actions()[-1:]:
                change = self.take_back(action)
                log.back_up_undoing(self._store, action)
                return change
        return None

    def take_back(self, action: Action) -> Change:
        """Without a line in the backup."""
        decisions = self._store.decisions
        photos = decisions.photos_merged_by(action)
        photos += [each.photo_id for each in decisions.of_action(action) if each.photo_id]
        decisions.set_undone(action, True)
        return Change(action, len(self._store.keywords.apply_decisions(photos)))

    def redo(self) -> Change | None:
        store = self._store
        with store.transaction():
            for action in store.decisions.actions(undone=True)[:1]:
                store.decisions.set_undone(action, False)
                decisions = store.decisions.of_action(action)
                change = Change(action, self._apply(decisions))
                log.back_up(store, action, decisions)
                return change
        return None

    def _act(self, label: str, decisions: list[Decision]) -> int:
        action = Action(os.urandom(8).hex(), label, datetime.now(UTC).isoformat(timespec="seconds"))
        with self._store.transaction():
            changed = self.record(action, decisions)
            log.back_up(self._store, action, decisions)
            return changed

    def record(self, action: Action, decisions: list[Decision]) -> int:
        """Without a line in the backup. Returns the number of photos that change."""
        self._store.decisions.record(action, decisions)
        return self._apply(decisions)

    def _apply(self, decisions: Sequence[Decision]) -> int:
        keywords = self._store.keywords
        photos = []
        for photo_id, dropped, _, match, kind in decisions:
            if photo_id is not None:
                photos.append(photo_id)
            elif kind:  # it changes no photo's keywords
                self._store.raise_revision()
            elif dropped:
                photos += keywords.photos_concerned(dropped, by_name=match == "name").tolist()
        return len(keywords.apply_decisions(photos))
