"""What the keywords in a written sidecar stand for.

A sidecar that pictopic wrote holds the result of decisions. Taken at its word, it would go through
them a second time, and they could not be undone. So each written keyword is read as the keywords
that it was made from.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pictopic.keywords import Keyword, fold_path, merge_keywords
from pictopic.store.database import ID_LIST, Database, id_list
from pictopic.store.replay import Fate


class Origins(NamedTuple):
    written: dict[Keyword, list[Keyword]]
    """Each written keyword with those that it came from: none, if a decision added it."""
    left_out: list[Keyword]
    """What the photo had before its decisions, and the sidecar did not get."""

    @classmethod
    def of(cls, given: Sequence[Keyword], kept: Sequence[Fate]) -> "Origins":
        sources: dict[Keyword, list[Keyword]] = {}
        for fate in kept:
            sources.setdefault(fold_path(fate.now), []).extend([fate.given] if fate.given else [])
        shown = merge_keywords(fate.now for fate in kept)
        written = {keyword: sources[fold_path(keyword)] for keyword in shown}
        used = {source for some in written.values() for source in some}
        return cls(written, [keyword for keyword in given if keyword not in used])

    @property
    def given(self) -> list[Keyword]:
        return self.before_decisions(self.written)

    def were_written_to(self, in_file: Iterable[Keyword]) -> bool:
        """Whether a file is nearer to what was written than to what the photo had before."""
        now = set(map(fold_path, in_file))
        after, before = (set(map(fold_path, some)) for some in (self.written, self.given))
        return len(now ^ after) < len(now ^ before)

    def before_decisions(self, in_file: Iterable[Keyword]) -> list[Keyword]:
        """Keywords that another program has added since stand for themselves."""
        written = {fold_path(keyword): keyword for keyword in self.written}
        given: list[Keyword] = []
        for keyword in in_file:
            ours = written.get(fold_path(keyword))
            sources = self.written[ours] if ours else [keyword]
            given += [keyword if source == ours else source for source in sources]  # a new case
        return given + self.left_out

    def to_json(self) -> list[object]:
        return [list(self.written.items()), self.left_out]

    @classmethod
    def from_json(cls, value: Sequence[Any]) -> "Origins":
        written, left_out = value
        return cls(
            {tuple(keyword): list(map(tuple, sources)) for keyword, sources in written},
            list(map(tuple, left_out)),
        )


class Written:
    def __init__(self, database: Database) -> None:
        self._db = database

    def of(self, photo_ids: Iterable[int]) -> dict[int, Origins]:
        sql = f"SELECT * FROM written WHERE photo_id IN {ID_LIST} AND origins IS NOT NULL"
        rows = self._db.run(sql, id_list(photo_ids))
        return {photo: Origins.from_json(json.loads(origins)) for photo, origins in rows}

    def set(self, origins: Mapping[int, Origins]) -> None:
        rows = ((photo, json.dumps(each.to_json())) for photo, each in origins.items())
        self._db.run_many("INSERT OR REPLACE INTO written VALUES (?, ?)", rows)

    def photos(self) -> list[int]:
        return list(self._db.ids("SELECT photo_id FROM written").tolist())

    def unrecorded(self, photo_ids: Iterable[int]) -> list[int]:
        """Written in format 1, which kept their earlier tags but not what it wrote."""
        sql = f"SELECT photo_id FROM written WHERE photo_id IN {ID_LIST} AND origins IS NULL"
        return list(self._db.ids(sql, id_list(photo_ids)).tolist())
