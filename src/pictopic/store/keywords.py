"""The catalogue's keywords, and which photo carries which."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from pictopic.media.keywords import Keyword, fold, merge_keywords
from pictopic.store.database import Database, Ids, id_list
from pictopic.store.words import phrase, searchable

# Where a photo's keywords came from. Keyword tables use their own, positive, ids.
FROM_FILE = 0
FROM_CALLER = -1


class Term(NamedTuple):
    """A name in the owner's vocabulary, whatever its case or its place in a hierarchy."""

    id: int
    spelling: str


class Keywords:
    def __init__(self, database: Database) -> None:
        self._db = database

    def set(self, source: int, keywords: Mapping[int, Iterable[Keyword]]) -> None:
        """Replace what one source says of these photos."""
        keyword_id = cache(self._keyword_id)
        rows = [
            (photo_id, source, position, keyword_id(keyword))
            for photo_id, carried in keywords.items()
            for position, keyword in enumerate(carried)
        ]
        sql = "DELETE FROM tags WHERE source = ? AND photo_id IN (SELECT value FROM json_each(?))"
        self._db.run(sql, source, id_list(keywords))
        self._db.run_many("INSERT INTO tags VALUES (?, ?, ?, ?)", rows)

    def clear(self, source: int) -> None:
        self._db.run("DELETE FROM tags WHERE source = ?", source)

    def _keyword_id(self, keyword: Keyword) -> int:
        levels = json.dumps(keyword, ensure_ascii=False)
        found = self._db.value("SELECT id FROM keywords WHERE levels = ?", levels)
        if found is None:
            found = self._db.value("INSERT INTO keywords (levels) VALUES (?) RETURNING id", levels)
            rows = {(self._term_id(name), found) for name in keyword}
            self._db.run_many("INSERT INTO keyword_terms VALUES (?, ?)", rows)
        return int(found)

    def _term_id(self, name: str) -> int:
        if term := self.term(name):
            return term.id
        sql = "INSERT INTO terms (folded, spelling) VALUES (?, ?) RETURNING id"
        term_id = int(self._db.value(sql, fold(name), name))
        self._db.run(
            "INSERT INTO term_words (rowid, name) VALUES (?, ?)", term_id, searchable(name)
        )
        return term_id

    def drop_unused(self) -> None:
        self._db.run("DELETE FROM keywords WHERE id NOT IN (SELECT keyword_id FROM tags)")
        self._db.run("DELETE FROM terms WHERE id NOT IN (SELECT term_id FROM keyword_terms)")
        self._db.run("DELETE FROM term_words WHERE rowid NOT IN (SELECT id FROM terms)")

    def of(self, photo_ids: Iterable[int]) -> dict[int, tuple[Keyword, ...]]:
        """The keywords of those of the photos that have any."""
        rows = self._db.run(
            "SELECT photo_id, levels FROM tags JOIN keywords ON keywords.id = keyword_id"
            " WHERE photo_id IN (SELECT value FROM json_each(?))"
            " ORDER BY photo_id, source, position",
            id_list(photo_ids),
        )
        parse = cache(lambda levels: tuple(json.loads(levels)))
        carried = defaultdict(list)
        for photo_id, levels in rows:
            carried[photo_id].append(parse(levels))
        return {photo_id: merge_keywords(found) for photo_id, found in carried.items()}

    def term(self, name: str) -> Term | None:
        sql = "SELECT id, spelling FROM terms WHERE folded = CAST(? AS TEXT)"
        rows = self._db.run(sql, fold(name).encode(errors="replace"))
        return Term(*rows[0]) if rows else None

    def terms_containing(self, words: str) -> list[Term]:
        """Terms that hold these words, in any inflection: "bear" finds "polar bears"."""
        rows = self._db.run(
            "SELECT id, spelling FROM terms"
            " WHERE id IN (SELECT rowid FROM term_words WHERE name MATCH ?)",
            phrase(words),
        )
        return [Term(*row) for row in rows]

    def photos_with(self, term_id: int) -> Ids:
        """The photos that carry a term, or a keyword below it."""
        sql = "SELECT photo_id FROM keyword_terms JOIN tags USING (keyword_id) WHERE term_id = ?"
        return self._db.ids(sql, term_id)

    def photos_below(self, branch: Keyword) -> Ids:
        """The photos with a keyword whose hierarchy holds these levels, one after another."""

        def joined(levels: Iterable[str]) -> str:
            return "|".join(["", *map(fold, levels), ""])

        keyword_ids = [
            keyword_id
            for keyword_id, levels in self._db.run("SELECT id, levels FROM keywords")
            if joined(branch) in joined(json.loads(levels))
        ]
        sql = "SELECT photo_id FROM tags WHERE keyword_id IN (SELECT value FROM json_each(?))"
        return self._db.ids(sql, id_list(keyword_ids))
