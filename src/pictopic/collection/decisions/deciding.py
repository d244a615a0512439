"""The user's decisions about keywords: making, undoing, backing up and importing them."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Ids
from pictopic.collection.decisions import log
from pictopic.errors import FileError, PictopicError
from pictopic.keywords import MAX_KEYWORD_CHARACTERS, Keyword, fold, make_keyword
from pictopic.store import Store
from pictopic.store.decisions import Action, Decision
from pictopic.store.photos import State

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Ruling(NamedTuple):
    """Whether a keyword belongs on a photo, or on every photo of a folder."""

    path: str | os.PathLike[str]
    keyword: str
    applies: bool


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


def _parsed(text: str) -> Keyword:
    keyword = make_keyword(text.split("|"))
    if not keyword or len(text) > MAX_KEYWORD_CHARACTERS or _UNPRINTABLE.search(text):
        raise PictopicError(
            f"a keyword is 1 to {MAX_KEYWORD_CHARACTERS} printable characters, not {text[:40]!r}"
        )
    return keyword


class DecisionMaker:
    def __init__(self, store: Store) -> None:
        self._store = store

    def rule(self, rulings: Iterable[Ruling], label: str) -> int:
        """Make one action of them all. Returns the number of decisions."""
        forms: dict[str, Keyword] = {}
        decisions = []
        for path, text, applies in rulings:
            keyword = forms[text] = forms.get(text) or self._in_owners_form(text)
            verdict = (None, keyword) if applies else (fold(keyword[-1]), None)
            decisions += [
                Decision(photo, *verdict) for photo in photos_at(self._store, path).tolist()
            ]
        if decisions:
            self._act(label, decisions)
        return len(decisions)

    def merge(self, names: Sequence[str], into: str) -> int:
        """Returns the number of photos that change."""
        dropped = [fold(_parsed(name)[-1]) for name in names]
        # Merging a name into itself changes its spelling, or gives it parents.
        target = _parsed(into) if fold(into) in dropped else self._in_owners_form(into)
        decisions = [Decision(None, name, target) for name in dropped]
        changing: set[int] = set()
        for name in dropped:
            term = self._store.keywords.term(name)
            if not term or not len(photos := self._store.keywords.photos_with(term.id)):
                raise PictopicError(f'no photo has the keyword "{name}"')
            changing.update(photos.tolist())
        self._act(f"merge {', '.join(names)} into {into}", decisions)
        return len(changing)

    def undo(self) -> Action | None:
        store = self._store
        with store.transaction():
            for action in store.decisions.actions()[-1:]:
                decisions = store.decisions.of_action(action)
                affected = self._affected(decisions)
                store.decisions.delete(action)
                store.keywords.apply_decisions(affected)
                log.back_up_undoing(store, action)
                return action
        return None

    def export(self, path: Path) -> int:
        return log.export(self._store, path)

    def import_from(self, path: Path) -> tuple[int, list[str]]:
        """Returns the number of new decisions, and what was left out and why."""
        actions, damaged_lines = log.read(path)
        news, strangers = [], set()
        with self._store.transaction():
            for action, entries in actions.items():
                decisions: list[Decision] = []
                for photo_path, fingerprint, decision in entries:
                    photos = self._recognise(photo_path, fingerprint) if photo_path else [None]
                    decisions += [decision._replace(photo_id=photo) for photo in photos]
                    if not photos:
                        strangers.add(photo_path)
                present = set(self._store.decisions.of_action(action))
                news.append((action, [d for d in dict.fromkeys(decisions) if d not in present]))
            if added := sum(len(new) for _, new in news):
                # Also those whose photos are yet to be indexed, to keep their place in the order.
                known = set(self._store.decisions.actions())
                for action, new in news:
                    if new or action not in known:
                        self._store_action(action, new)
        return added, [
            *(f"line {number}: damaged or cut short" for number in damaged_lines),
            *(f"{stranger}: not in the index" for stranger in sorted(strangers)),
        ]

    def _recognise(self, path: str, fingerprint: bytes) -> list[int | None]:
        """By its pixels if they are known, for it may have moved; else by its path."""
        twins = self._store.photos.twins(fingerprint) if fingerprint else []
        in_place = self._store.photos.at(path, *State)
        found = [twin for twin in twins if twin.path == path] or twins
        return [photo.id for photo in found] or ([in_place.id] if in_place else [])

    def _in_owners_form(self, text: str) -> Keyword:
        keyword = _parsed(text)
        return (len(keyword) == 1 and self._store.keywords.usual_form(keyword[0])) or keyword

    def _act(self, label: str, decisions: list[Decision]) -> None:
        action = Action(os.urandom(8).hex(), label, datetime.now(UTC).isoformat(timespec="seconds"))
        with self._store.transaction():
            self._store_action(action, decisions)

    def _store_action(self, action: Action, decisions: list[Decision]) -> None:
        self._store.decisions.record(action, decisions)
        self._store.keywords.apply_decisions(self._affected(decisions))
        log.back_up(self._store, action, decisions)

    def _affected(self, decisions: Sequence[Decision]) -> set[int]:
        """A merge bears on the photos that have its name or had it, from any source."""
        keywords = self._store.keywords
        photos = {decision.photo_id for decision in decisions if decision.photo_id is not None}
        for photo_id, dropped, _ in decisions:
            if photo_id is None and dropped and (term := keywords.term(dropped)):
                photos.update(keywords.photos_ever_with(term.id).tolist())
                photos.update(self._store.decisions.decided_photos())
        return photos
