"""What the user decided about keywords, kept apart from both the files' tags and the guesses."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Ids
from pictopic.keywords import Keyword, Kind, fold_path, with_parents
from pictopic.store.database import ID_LIST, Database, id_list
from pictopic.store.replay import Decision, Replay, Step
from pictopic.store.terms import from_column, to_column

_STANDING = "NOT (SELECT undone FROM actions WHERE id = action_id)"
_OF_ACTION = "action_id = (SELECT id FROM actions WHERE key = ?)"


class Action(NamedTuple):
    """Decisions that were made together, and are undone together."""

    key: str
    label: str
    time: str


class Standing(IntEnum):
    STANDS = 0
    UNDONE = 1
    DISCARDED = 2
    """Undone, and then something else was decided."""


class Decisions:
    def __init__(self, database: Database) -> None:
        self._db = database

    def record(self, action: Action, decisions: Iterable[Decision]) -> None:
        """Store an action, or add to one that stands. What was undone cannot be redone after it."""
        undone = f"SELECT id FROM actions WHERE undone AND undone = {Standing.UNDONE}"
        self._db.run(f"DELETE FROM decisions WHERE action_id IN ({undone})")
        self._db.run(f"UPDATE actions SET undone = {Standing.DISCARDED} WHERE id IN ({undone})")
        sql = "DELETE FROM actions WHERE key = ? AND undone RETURNING turn + 1"
        turn = self._db.value(sql, action.key) or 0  # one that comes back goes last
        sql = "INSERT OR IGNORE INTO actions (key, label, time, turn) VALUES (?, ?, ?, ?)"
        self._db.run(sql, *action, turn)
        action_id = self._db.value("SELECT id FROM actions WHERE key = ?", action.key)
        self._db.run_many(
            "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?)",
            (
                (action_id, photo, old and to_column(old), new and json.dumps(new), match, kind)
                for photo, old, new, match, kind in decisions
            ),
        )

    def turns(self) -> dict[str, int]:
        """For the key of every action, how often it was undone or redone."""
        return dict(self._db.run("SELECT key, turn FROM actions"))

    def turn(self, key: str) -> int:
        return int(self._db.value("SELECT turn FROM actions WHERE key = ?", key) or 0)

    def set_turn(self, key: str, turn: int) -> None:
        self._db.run("UPDATE actions SET turn = ? WHERE key = ?", turn, key)

    def actions(self, *, undone: bool = False, empty: bool = False) -> list[Action]:
        """The oldest first. One is `empty` if its photos were forgotten, or are yet to come."""
        rows = self._db.run(
            "SELECT key, label, time FROM actions WHERE undone = ?"
            " AND (? OR EXISTS (SELECT 1 FROM decisions WHERE action_id = id)) ORDER BY id",
            Standing.UNDONE if undone else Standing.STANDS,
            empty,
        )
        return list(map(Action._make, rows))

    def of_action(self, action: Action) -> list[Decision]:
        return [step.decision for step in self._select(_OF_ACTION, action.key)]

    def set_undone(self, action: Action, undone: bool) -> None:
        sql = "UPDATE actions SET undone = ?, turn = turn + 1 WHERE key = ?"
        self._db.run(sql, Standing.UNDONE if undone else Standing.STANDS, action.key)
        self._db.raise_revision()

    def stamp(self) -> str:
        """Changes whenever something is decided or undone."""
        return str(self._db.run("SELECT count(*), max(id) FROM actions WHERE NOT undone"))

    def share(self, original: int, copy: int) -> None:
        rows = "SELECT action_id, ?, dropped, gained, match, kind FROM decisions WHERE photo_id = ?"
        self._db.run(f"INSERT INTO decisions {rows} ORDER BY rowid", copy, original)
        rows = "SELECT ?, origins FROM written WHERE photo_id = ? AND origins IS NOT NULL"
        self._db.run(f"INSERT OR REPLACE INTO written {rows}", copy, original)

    def decided_photos(self) -> list[int]:
        """Those with decisions of their own, even undone ones."""
        sql = "SELECT DISTINCT photo_id FROM decisions WHERE photo_id IS NOT NULL"
        return list(self._db.ids(sql).tolist())

    def bearing_on(self, photo_ids: Collection[int]) -> Collection[int]:
        """Those of the photos that some decision may change."""
        if self._db.value("SELECT 1 FROM decisions WHERE photo_id IS NULL LIMIT 1"):
            return photo_ids
        sql = f"SELECT DISTINCT photo_id FROM decisions WHERE photo_id IN {ID_LIST}"
        return list(self._db.ids(sql, id_list(photo_ids)).tolist())

    def own_steps(self, photo_ids: Iterable[int]) -> dict[int | None, list[Step]]:
        """Each photo's standing decisions, in the order in which they were made."""
        own = defaultdict(list)
        for step in self._select(f"photo_id IN {ID_LIST} AND {_STANDING}", id_list(photo_ids)):
            own[step.decision.photo_id].append(step)
        return own

    def replay(self) -> Replay:
        """Valid until the next decision."""

        @cache
        def merges_of(dropped: Keyword) -> list[Step]:
            where = f"photo_id IS NULL AND dropped = ? AND kind IS NULL AND {_STANDING}"
            return self._select(where, to_column(dropped))

        @cache
        def merges_naming(keyword: Keyword) -> list[Step]:
            sources = [(path, "branch") for path in with_parents([keyword])]
            sources += [((name,), "name") for name in set(fold_path(keyword))]
            steps = (
                step
                for dropped, match in sources
                for step in merges_of(dropped)
                if step.decision.match == match
            )
            return sorted(steps)

        @cache
        def paths_named(name: str) -> list[Keyword]:
            rows = self._db.run("SELECT path FROM terms WHERE name = ?", name)
            return [from_column(path) for (path,) in rows]

        return Replay(merges_naming, paths_named)

    def kinds(self) -> dict[Keyword, Kind]:
        """Those that the owner set, by branch as it is compared. A merge takes a kind along."""
        replay, kinds, moved = self.replay(), {}, {}
        for position, (_, path, _, _, kind) in self._select(
            f"photo_id IS NULL AND kind IS NOT NULL AND {_STANDING}"
        ):
            if path and kind:
                kinds[path] = moved[fold_path(replay.after_merges(path, position))] = kind
        return moved | {path: kind for path, kind in kinds.items() if path in moved}

    def note_outcomes(
        self, verdicts: Mapping[int, Mapping[int, bool]], merges: Mapping[int, Iterable[int]]
    ) -> None:
        """For each photo: its verdicts by term id, and the actions that merged its keywords."""
        for table in "verdicts", "merged":
            self._db.run(f"DELETE FROM {table} WHERE photo_id IN {ID_LIST}", id_list(verdicts))
        self._db.run_many(
            "INSERT INTO verdicts VALUES (?, ?, ?)",
            ((photo, *verdict) for photo, some in verdicts.items() for verdict in some.items()),
        )
        self._db.run_many(
            "INSERT INTO merged VALUES (?, ?)",
            ((photo, action) for photo, some in merges.items() for action in some),
        )

    def photos_merged_by(self, action: Action) -> list[int]:
        sql = f"SELECT photo_id FROM merged WHERE {_OF_ACTION}"
        return list(self._db.ids(sql, action.key).tolist())

    def verdicts(self, term_id: int) -> dict[int, bool]:
        """For each photo on which the term was ruled, whether it applies."""
        rows = self._db.run("SELECT photo_id, applies FROM verdicts WHERE term_id = ?", term_id)
        return {photo: bool(applies) for photo, applies in rows}

    def verdict_pairs(self, photo_ids: Ids | None = None) -> tuple[Ids, Ids]:
        """Each photo id with each term id that was ruled in or out for it."""
        sql = "SELECT photo_id << 32 | term_id FROM verdicts"
        if photo_ids is None:
            return np.divmod(self._db.ids(sql), 1 << 32)
        sql += f" WHERE photo_id IN {ID_LIST}"
        return np.divmod(self._db.ids(sql, id_list(photo_ids.tolist())), 1 << 32)

    def rejected(self, photo_ids: Iterable[int]) -> dict[int, set[Keyword]]:
        """The keywords that were ruled out for each photo, as they are compared."""
        rows = self._db.run(
            "SELECT photo_id, path FROM verdicts JOIN terms ON id = term_id"
            f" WHERE photo_id IN {ID_LIST} AND NOT applies",
            id_list(photo_ids),
        )
        rejected = defaultdict(set)
        for photo, path in rows:
            rejected[photo].add(from_column(path))
        return rejected

    def _select(self, where: str, *parameters: object) -> list[Step]:
        sql = f"SELECT rowid, * FROM decisions WHERE {where} ORDER BY action_id, rowid"
        parse = cache(lambda levels: levels and tuple(json.loads(levels)))
        return [
            Step((action, row), Decision(photo, old and from_column(old), parse(new), *rest))
            for row, action, photo, old, new, *rest in self._db.run(sql, *parameters)
        ]
