"""Decisions as JSON Lines, an action a line: the automatic backup, and exports."""

import io
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from operator import index
from pathlib import Path
from typing import Any, NamedTuple, cast, get_args

from pictopic.errors import FileError
from pictopic.files import as_file_error, flush_to_disk, write_output
from pictopic.keywords import KINDS, Keyword, fold_path, make_keyword
from pictopic.store import Store
from pictopic.store.database import BACKUP
from pictopic.store.decisions import Action
from pictopic.store.photos import Entry as PhotoEntry
from pictopic.store.replay import Decision, Match
from pictopic.store.written import Origins
from pictopic.text_encodings import detect_encoding

_FORMAT = 2
_LINES_TO_RECOGNISE = 100
_QUICKLY_READ_BYTES = 200_000


class Entry(NamedTuple):
    """A decision, with its photo as any index can recognise it. A merge has no path."""

    path: str
    fingerprint: bytes
    decision: Decision


class WrittenSidecar(NamedTuple):
    path: str
    fingerprint: bytes
    origins: Origins


class Logged(NamedTuple):
    """What a file says."""

    actions: dict[Action, list[Entry]]
    """Those that stand, in order."""
    turns: dict[str, int]
    """By key, also for those that were undone."""
    written: list[WrittenSidecar]
    damaged_lines: list[int]


def export(store: Store, path: Path) -> int:
    """Returns the number of decisions."""
    if path.resolve() == (store.folder / BACKUP).resolve():
        raise FileError(path, "that is the automatic backup; choose another name")
    records = [
        _record(store, action, store.decisions.of_action(action))
        for action in store.decisions.actions(empty=True)
    ]
    lines = [*records, *_written_records(store, store.keywords.written.photos())]
    write_output(path, "".join(json.dumps(line) + "\n" for line in lines).encode(), ".jsonl")
    return sum(len(record["decisions"]) for record in records)


def back_up(store: Store, action: Action, decisions: Sequence[Decision]) -> None:
    _append(store, _record(store, action, decisions))


def back_up_undoing(store: Store, action: Action) -> None:
    turn = store.decisions.turn(action.key)
    _append(store, {"format": _FORMAT, "undo": action.key, "turn": turn})


def back_up_written(store: Store, photo_ids: Iterable[int]) -> None:
    with store.transaction():
        for record in _written_records(store, photo_ids):
            _append(store, record)


def read_backup(store: Store) -> Logged:
    try:
        return read(store.folder / BACKUP)
    except FileError:
        return Logged({}, {}, [], [])


def complete_backup_since(store: Store, revision: int) -> None:
    """A long backup is read only if a photo that has decisions has changed."""
    path, changed = store.folder / BACKUP, store.changes.since(revision).tolist()
    is_long = path.exists() and path.stat().st_size > _QUICKLY_READ_BYTES
    if not is_long or store.decisions.own_steps(changed):
        complete_backup(store)


def complete_backup(store: Store) -> int:
    """Add what copying, moving or editing photos changed. Returns the number of lost actions."""
    with store.transaction():
        backed_up, their_turns, _, _ = read_backup(store)
        turns, standing = store.decisions.turns(), store.decisions.actions(empty=True)
        ahead = {key for key, turn in their_turns.items() if turn > turns.get(key, -1)}
        undone = [each for each in backed_up.keys() - set(standing) if each.key not in ahead]
        for action in undone:
            back_up_undoing(store, action)
        lost = 0
        for action in standing:
            if action.key in ahead:  # for `restore_from_backup`
                continue
            record = _record(store, action, store.decisions.of_action(action))
            lost += action not in backed_up
            if lost:  # all from the first loss on are written again, because their order matters
                back_up_undoing(store, action)
                _append(store, record)
                continue
            known = set(backed_up[action])
            if new := [fields for fields in record["decisions"] if _entry(fields) not in known]:
                _append(store, record | {"decisions": new})
    return lost + len(undone)


def _written_records(store: Store, photo_ids: Iterable[int]) -> list[dict[str, Any]]:
    """Without these, a new index would take the result of decisions for their starting point."""
    origins = store.keywords.written.of(photo_ids)
    entries = [
        {**_photo_fields(photo), "origins": origins[photo.id].to_json()}
        for photo in store.photos.entries(origins)
    ]
    return [{"format": _FORMAT, "written": entries}] if entries else []


def _photo_fields(photo: PhotoEntry) -> dict[str, str]:
    return {"path": photo.path, "fingerprint": (photo.fingerprint or b"").hex()}


def _record(store: Store, action: Action, decisions: Sequence[Decision]) -> dict[str, Any]:
    ids = {decision.photo_id for decision in decisions if decision.photo_id is not None}
    photos: dict[int | None, dict[str, str]] = {
        photo.id: _photo_fields(photo) for photo in store.photos.entries(ids)
    }
    entries = [
        {**photos.get(photo_id, {}), "dropped": dropped, "gained": gained, "match": match}
        | ({"kind": kind} if kind else {})
        for photo_id, dropped, gained, match, kind in decisions
    ]
    turn = store.decisions.turn(action.key)
    return {"format": _FORMAT, **action._asdict(), "turn": turn, "decisions": entries}


def _append(store: Store, record: dict[str, Any]) -> None:
    """Each record starts on a new line, even after one that a crash cut short."""
    path = store.folder / BACKUP
    with as_file_error(path):
        path.touch(0o600)
        with path.open("ab") as file:
            file.write(f"\n{json.dumps(record)}".encode())
            flush_to_disk(file)


def read(path: Path) -> Logged:
    turns: dict[str, int] = {}
    written: list[WrittenSidecar] = []
    actions: dict[str, tuple[Action, list[Entry]]] = {}
    damaged = []
    count = 0
    for count, (number, line) in enumerate(_lines(path), 1):
        try:
            record = json.loads(line)
            if record["format"] > _FORMAT:
                raise FileError(path, "it comes from a newer pictopic; upgrade to import it")
            if "written" in record:
                written += list(map(_written_sidecar, record["written"]))
                continue
            if "undo" in record:
                turns[record["undo"]] = index(record.get("turn", 1))
                actions.pop(record["undo"], None)
                continue
            action = Action(*(_whole(record[field]) for field in Action._fields))
            entries = list(map(_entry, record["decisions"]))
            turns[action.key] = index(record.get("turn", 0))
            actions.setdefault(action.key, (action, []))[1].extend(entries)
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
            damaged.append(number)
            if len(damaged) == count == _LINES_TO_RECOGNISE:
                break
    if damaged and len(damaged) == count:
        raise FileError(path, f"line {damaged[0]} is not a pictopic decision")
    return Logged(dict(actions.values()), turns, written, damaged)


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


def _written_sidecar(fields: dict[str, Any]) -> WrittenSidecar:
    written, left_out = fields["origins"]
    origins = Origins(
        {_keyword(keyword): list(map(_keyword, sources)) for keyword, sources in written},
        list(map(_keyword, left_out)),
    )
    if not all([*origins.written, *origins.given]):
        raise ValueError("a keyword has a name")
    path = os.fsdecode(os.fsencode(fields["path"]))
    return WrittenSidecar(path, bytes.fromhex(fields["fingerprint"]), origins)


def _entry(fields: dict[str, Any]) -> Entry:
    old, match = fields.get("dropped") or [], fields.get("match", "path")
    if isinstance(old, str):  # format 1
        old, match = [old], "name"
    dropped = fold_path(_keyword(old)) or None
    gained = _keyword(fields.get("gained") or []) or None
    path = os.fsdecode(os.fsencode(fields.get("path", "")))
    if (kind := fields.get("kind")) is not None:
        if kind not in KINDS or not dropped or gained or path:
            raise ValueError("a kind is set for a branch")
        return Entry(path, b"", Decision(None, dropped, None, "branch", kind))
    if bool(dropped) + bool(gained) != (1 if path else 2):
        raise ValueError("a photo gains or drops a keyword; only a merge does both")
    if match not in get_args(Match) or not (path or match in ("branch", "name")):
        raise ValueError("a merge matches a branch or a name")
    decision = Decision(None, dropped, gained, match)
    return Entry(path, bytes.fromhex(fields.get("fingerprint", "")), decision)
