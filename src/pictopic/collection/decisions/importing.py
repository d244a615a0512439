"""Take in decisions from an export or a backup."""

import json
from collections.abc import Sequence
from itertools import dropwhile
from pathlib import Path

from pictopic.collection.decisions import log
from pictopic.collection.decisions.deciding import DecisionMaker
from pictopic.store import Store
from pictopic.store.decisions import Action
from pictopic.store.photos import State
from pictopic.store.replay import Decision

_INCOMPLETE = "actions restored in part"  # a setting: their keys, as JSON


def import_decisions(store: Store, path: Path) -> tuple[int, list[str]]:
    """Returns the number of new decisions, and what was left out and why."""
    logged = log.read(path)
    strangers: set[str] = set()
    with store.transaction():
        known = set(store.decisions.actions(empty=True))
        news = {
            action: _new_decisions(store, action if action in known else None, entries, strangers)
            for action, entries in logged.actions.items()
        }
        if added := sum(map(len, news.values())):
            # Also those whose photos are yet to be indexed, to keep their place in the order.
            for action, new in news.items():
                if new or action not in known:
                    DecisionMaker(store).record(action, new)
                    log.back_up(store, action, new)
        log.back_up_written(store, _take_in_written(store, logged.written))
    return added, [
        *(f"line {number}: damaged or cut short" for number in logged.damaged_lines),
        *(f"{stranger}: not in the index" for stranger in sorted(strangers)),
    ]


def restore_from_backup(store: Store) -> int:
    """Do and undo what a catalogue that is older than its backup missed. Returns how much."""
    maker = DecisionMaker(store)
    with store.transaction():
        logged, turns = log.read_backup(store), store.decisions.turns()
        missed = {key: turn for key, turn in logged.turns.items() if turn > turns.get(key, -1)}
        standing = store.decisions.actions(empty=True)
        undone = [each for each in standing if each.key in missed and each not in logged.actions]
        for action in undone:
            maker.take_back(action)
        absent = {each for each in logged.actions.keys() - set(standing) if each.key in missed}
        incomplete = _incomplete(store)
        # Later actions are stored again, because their order matters.
        for action in dropwhile(lambda each: each not in absent, logged.actions):
            if action in absent:
                strangers: set[str] = set()
                maker.record(action, _new_decisions(store, None, logged.actions[action], strangers))
                incomplete += [action.key] * bool(strangers)
            elif action in standing:
                decisions = store.decisions.of_action(action)
                maker.take_back(action)
                maker.record(action, decisions)
                store.decisions.set_turn(action.key, turns[action.key])
        for key, turn in missed.items():
            store.decisions.set_turn(key, turn)
        _take_in_written(store, logged.written, newer=bool(absent))
        store.settings.set(_INCOMPLETE, json.dumps(incomplete))
    return len(undone) + len(absent)


def finish_restoring(store: Store) -> None:
    """After a scan, which may have found photos that the older catalogue lacked."""
    if not (keys := _incomplete(store)):
        return
    with store.transaction():
        standing, incomplete = set(store.decisions.actions(empty=True)), []
        logged = log.read_backup(store)
        _take_in_written(store, logged.written)
        for action, entries in logged.actions.items():
            if action.key in keys and action in standing:
                strangers: set[str] = set()
                if new := _new_decisions(store, action, entries, strangers):
                    DecisionMaker(store).record(action, new)
                incomplete += [action.key] * bool(strangers)
        store.settings.set(_INCOMPLETE, json.dumps(incomplete))


def _take_in_written(
    store: Store, sidecars: Sequence[log.WrittenSidecar], *, newer: bool = False
) -> list[int]:
    """Unless they are `newer` than the catalogue, only for photos that have such a sidecar."""
    keywords = store.keywords
    origins = {
        photo: each.origins
        for each in sidecars
        for photo in _recognise(store, each.path, each.fingerprint)
        if photo
    }
    if not newer:
        in_files, known = keywords.in_files(origins), set(keywords.written.photos())
        origins = {
            photo: each
            for photo, each in origins.items()
            if photo not in known and each.were_written_to(in_files.get(photo, ()))
        }
    keywords.written.set(origins)
    keywords.apply_decisions(origins)
    return list(origins)


def _incomplete(store: Store) -> list[str]:
    return list(json.loads(store.settings.get(_INCOMPLETE) or "[]"))


def _new_decisions(
    store: Store, known: Action | None, entries: Sequence[log.Entry], strangers: set[str]
) -> list[Decision]:
    """Those that a `known` action lacks. Adds the paths that fit no photo to `strangers`."""
    decisions: list[Decision] = []
    for path, fingerprint, decision in entries:
        photos = _recognise(store, path, fingerprint) if path else [None]
        decisions += [decision._replace(photo_id=photo) for photo in photos]
        if not photos:
            strangers.add(path)
    present = set(store.decisions.of_action(known) if known else ())
    return [decision for decision in dict.fromkeys(decisions) if decision not in present]


def _recognise(store: Store, path: str, fingerprint: bytes) -> list[int | None]:
    """By its pixels if they are known, for it may have moved; else by its path."""
    twins = store.photos.twins(fingerprint) if fingerprint else []
    in_place = store.photos.at(path, *State)
    found = [twin for twin in twins if twin.path == path] or twins
    return [photo.id for photo in found] or ([in_place.id] if in_place else [])
