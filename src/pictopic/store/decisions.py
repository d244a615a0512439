"""What the user decided about keywords, kept apart from both the files' tags and the guesses."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from pictopic.keywords import Keyword, fold
from pictopic.store.database import ID_LIST, Database, id_list


class Decision(NamedTuple):
    """A removal, an addition, or with both parts a merge, which holds for every photo."""

    photo_id: int | None
    dropped: str | None
    gained: Keyword | None


class Action(NamedTuple):
    """Decisions that were made together, and are undone together."""

    key: str
    label: str
    time: str


class Outcome(NamedTuple):
    keywords: list[Keyword]
    confirmed: set[str]
    rejected: set[str]


def replay(tags: Iterable[Keyword], history: Iterable[Decision]) -> Outcome:
    """A photo's keywords after its decisions, and the names that were ruled in or out."""
    keywords = list(tags)
    verdicts: dict[str, bool] = {}
    for _, dropped, gained in history:
        if dropped and gained:
            keywords = [_renamed(keyword, dropped, gained) for keyword in keywords]
            if dropped in verdicts:
                verdicts.setdefault(fold(gained[-1]), verdicts.pop(dropped))
        elif dropped:
            keywords = [keyword for keyword in keywords if fold(keyword[-1]) != dropped]
            verdicts[dropped] = False
        elif gained:
            keywords.append(gained)
            verdicts[fold(gained[-1])] = True
    confirmed = {name for name, verdict in verdicts.items() if verdict}
    return Outcome(list(dict.fromkeys(keywords)), confirmed, verdicts.keys() - confirmed)


def _renamed(keyword: Keyword, name: str, target: Keyword) -> Keyword:
    for level, part in enumerate(keyword):
        if fold(part) == name:
            parents = keyword[:level] if len(target) == 1 else ()
            return parents + target + keyword[level + 1 :]
    return keyword


class Decisions:
    def __init__(self, database: Database) -> None:
        self._db = database

    def record(self, action: Action, decisions: Iterable[Decision]) -> None:
        """Store an action, or add to one that is there."""
        self._db.run("INSERT OR IGNORE INTO actions VALUES (NULL, ?, ?, ?)", *action)
        action_id = self._db.value("SELECT id FROM actions WHERE key = ?", action.key)
        self._db.run_many(
            "INSERT INTO decisions VALUES (?, ?, ?, ?)",
            (
                (action_id, photo, dropped, gained and json.dumps(gained))
                for photo, dropped, gained in decisions
            ),
        )

    def actions(self) -> list[Action]:
        return list(
            map(Action._make, self._db.run("SELECT key, label, time FROM actions ORDER BY id"))
        )

    def of_action(self, action: Action) -> list[Decision]:
        where = "action_id = (SELECT id FROM actions WHERE key = ?)"
        return [decision for _, decision in self._select(where, action.key)]

    def delete(self, action: Action) -> None:
        self._db.run("DELETE FROM actions WHERE key = ?", action.key)

    def stamp(self) -> str:
        """Changes whenever something is decided or undone."""
        return str(self._db.run("SELECT count(*), max(id) FROM actions"))

    def share(self, original: int, copy: int) -> None:
        rows = "SELECT action_id, ?, dropped, gained FROM decisions WHERE photo_id = ?"
        self._db.run(f"INSERT INTO decisions {rows}", copy, original)

    def decided_photos(self) -> list[int]:
        sql = "SELECT DISTINCT photo_id FROM decisions WHERE photo_id IS NOT NULL"
        return list(self._db.ids(sql).tolist())

    def bearing_on(self, photo_ids: Collection[int]) -> Collection[int]:
        """Those of the photos that some decision may change."""
        if self._db.value("SELECT 1 FROM decisions WHERE photo_id IS NULL LIMIT 1"):
            return photo_ids
        sql = f"SELECT DISTINCT photo_id FROM decisions WHERE photo_id IN {ID_LIST}"
        return list(self._db.ids(sql, id_list(photo_ids)).tolist())

    def histories(self, photo_ids: Collection[int]) -> Iterator[tuple[int, list[Decision]]]:
        """Each photo's own decisions and the merges, in the order in which they were made."""
        merges = self._select("photo_id IS NULL")
        own = defaultdict(list)
        for entry in self._select(f"photo_id IN {ID_LIST}", id_list(photo_ids)):
            own[entry[1].photo_id].append(entry)
        for photo_id in photo_ids:
            entries = sorted(merges + own[photo_id], key=lambda entry: entry[0])
            yield photo_id, [decision for _, decision in entries]

    def verdicts(self) -> dict[str, dict[int, bool]]:
        """For each name and each photo on which it was ruled, whether it applies."""
        verdicts: dict[str, dict[int, bool]] = defaultdict(dict)
        for photo_id, history in self.histories(self.decided_photos()):
            outcome = replay((), history)
            for name in outcome.confirmed | outcome.rejected:
                verdicts[name][photo_id] = name in outcome.confirmed
        return verdicts

    def _select(self, where: str, *parameters: object) -> list[tuple[int, Decision]]:
        sql = f"SELECT * FROM decisions WHERE {where} ORDER BY action_id, rowid"
        return [
            (action_id, Decision(photo_id, dropped, gained and tuple(json.loads(gained))))
            for action_id, photo_id, dropped, gained in self._db.run(sql, *parameters)
        ]
