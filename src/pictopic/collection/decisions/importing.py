"""Take in decisions from an export or a backup."""

from pathlib import Path

from pictopic.collection.decisions import log
from pictopic.collection.decisions.deciding import DecisionMaker
from pictopic.store import Store
from pictopic.store.photos import State
from pictopic.store.replay import Decision


def import_decisions(store: Store, path: Path) -> tuple[int, list[str]]:
    """Returns the number of new decisions, and what was left out and why."""
    actions, damaged_lines = log.read(path)
    news, strangers = [], set()
    with store.transaction():
        known = set(store.decisions.actions(empty=True))
        for action, entries in actions.items():
            decisions: list[Decision] = []
            for photo_path, fingerprint, decision in entries:
                photos = _recognise(store, photo_path, fingerprint) if photo_path else [None]
                decisions += [decision._replace(photo_id=photo) for photo in photos]
                if not photos:
                    strangers.add(photo_path)
            present = set(store.decisions.of_action(action) if action in known else ())
            news.append((action, [d for d in dict.fromkeys(decisions) if d not in present]))
        if added := sum(len(new) for _, new in news):
            # Also those whose photos are yet to be indexed, to keep their place in the order.
            for action, new in news:
                if new or action not in known:
                    DecisionMaker(store).record(action, new)
                    log.back_up(store, action, new)
    return added, [
        *(f"line {number}: damaged or cut short" for number in damaged_lines),
        *(f"{stranger}: not in the index" for stranger in sorted(strangers)),
    ]


def _recognise(store: Store, path: str, fingerprint: bytes) -> list[int | None]:
    """By its pixels if they are known, for it may have moved; else by its path."""
    twins = store.photos.twins(fingerprint) if fingerprint else []
    in_place = store.photos.at(path, *State)
    found = [twin for twin in twins if twin.path == path] or twins
    return [photo.id for photo in found] or ([in_place.id] if in_place else [])
