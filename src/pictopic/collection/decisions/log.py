"""Decisions as JSON Lines, an action a line: the automatic backup, and exports."""

import io
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast, get_args

from pictopic.errors import FileError
from pictopic.files import as_file_error, flush_to_disk, write_output
from pictopic.keywords import Keyword, fold_path, make_keyword
from pictopic.store import Store
from pictopic.store.database import BACKUP
from pictopic.store.decisions import Action
from pictopic.store.replay import Decision, Match
from pictopic.tables import detect_encoding

_FORMAT = 2
_LINES_TO_RECOGNISE = 100


class Entry(NamedTuple):
    """A decision, with its photo as any index can recognise it. A merge has no path."""

    path: str
    fingerprint: bytes
    decision: Decision


def export(store: Store, path: Path) -> int:
    """Returns the number of decisions."""
    if path.resolve() == (store.folder / BACKUP).resolve():
        raise FileError(path, "that is the automatic backup; choose another name")
    records = [
        _record(store, action, store.decisions.of_action(action))
        for action in store.decisions.actions(empty=True)
    ]
    write_output(path, "".join(json.dumps(record) + "\n" for record in records).encode(), ".jsonl")
    return sum(len(record["decisions"]) for record in records)


def back_up(store: Store, action: Action, decisions: Sequence[Decision]) -> None:
    _append(store, _record(store, action, decisions))


def back_up_undoing(store: Store, action: Action) -> None:
    _append(store, {"format": _FORMAT, "undo": action.key})


def complete_backup(store: Store) -> int:
    """Add what copying, moving or editing photos changed. Returns the number of lost actions."""
    with store.transaction():
        try:
            backed_up, _ = read(store.folder / BACKUP)
        except FileError:
            backed_up = {}
        lost = 0
        for action in store.decisions.actions(empty=True):
            record = _record(store, action, store.decisions.of_action(action))
            lost += action not in backed_up
            if lost:  # all from the first loss on are written again, because their order matters
                back_up_undoing(store, action)
                _append(store, record)
                continue
            known = set(backed_up[action])
            if new := [fields for fields in record["decisions"] if _entry(fields) not in known]:
                _append(store, record | {"decisions": new})
    return lost


def _record(store: Store, action: Action, decisions: Sequence[Decision]) -> dict[str, Any]:
    ids = {decision.photo_id for decision in decisions if decision.photo_id is not None}
    photos: dict[int | None, dict[str, str]] = {
        photo.id: {"path": photo.path, "fingerprint": (photo.fingerprint or b"").hex()}
        for photo in store.photos.entries(ids)
    }
    entries = [
        {**photos.get(photo_id, {}), "dropped": dropped, "gained": gained, "match": match}
        for photo_id, dropped, gained, match in decisions
    ]
    return {"format": _FORMAT, **action._asdict(), "decisions": entries}


def _append(store: Store, record: dict[str, Any]) -> None:
    """Each record starts on a new line, even after one that a crash cut short."""
    path = store.folder / BACKUP
    with as_file_error(path):
        path.touch(0o600)
        with path.open("ab") as file:
            file.write(f"\n{json.dumps(record)}".encode())
            flush_to_disk(file)


def read(path: Path) -> tuple[dict[Action, list[Entry]], list[int]]:
    """The actions that were not undone, in order, and the numbers of the damaged lines."""
    actions: dict[str, tuple[Action, list[Entry]]] = {}
    damaged = []
    count = 0
    for count, (number, line) in enumerate(_lines(path), 1):
        try:
            record = json.loads(line)
            if record["format"] > _FORMAT:
                raise FileError(path, "it comes from a newer pictopic; upgrade to import it")
            if "undo" in record:
                actions.pop(record["undo"], None)
                continue
            action = Action(*(_whole(record[field]) for field in Action._fields))
            entries = list(map(_entry, record["decisions"]))
            actions.setdefault(action.key, (action, []))[1].extend(entries)
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
            damaged.append(number)
            if len(damaged) == count == _LINES_TO_RECOGNISE:
                break
    if damaged and len(damaged) == count:
        raise FileError(path, f"line {damaged[0]} is not a pictopic decision")
    return dict(actions.values()), damaged


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """An editor may have saved it in its own encoding. Failing that, it is UTF-8 with damage."""
    with as_file_error(path), open(path, "rb", buffering=1 << 20) as file:
        encoding = detect_encoding(cast(io.BufferedReader, file).peek()) or "utf-8"
        for number, line in enumerate(io.TextIOWrapper(file, encoding, "replace"), 1):
            if line := line.strip().lstrip("\ufeff"):
                yield number, line


def _whole(text: str) -> str:
    """Raises for half a character, which nothing could store."""
    return text.encode().decode()


def _keyword(levels: list[str]) -> Keyword:
    if not isinstance(levels, list | tuple):
        raise TypeError("a keyword is a list of names")
    return make_keyword(map(_whole, levels))


def _entry(fields: dict[str, Any]) -> Entry:
    old, match = fields.get("dropped") or [], fields.get("match", "path")
    if isinstance(old, str):  # format 1
        old, match = [old], "name"
    dropped = fold_path(_keyword(old)) or None
    gained = _keyword(fields.get("gained") or []) or None
    path = os.fsdecode(os.fsencode(fields.get("path", "")))
    if bool(dropped) + bool(gained) != (1 if path else 2):
        raise ValueError("a photo gains or drops a keyword; only a merge does both")
    if match not in get_args(Match) or not (path or match in ("branch", "name")):
        raise ValueError("a merge matches a branch or a name")
    decision = Decision(None, dropped, gained, match)
    return Entry(path, bytes.fromhex(fields.get("fingerprint", "")), decision)
