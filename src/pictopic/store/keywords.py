"""The catalogue's keywords, and which photo carries which."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids
from pictopic.keywords import Keyword, fold, merge_keywords
from pictopic.store.database import ID_LIST, Database, id_list
from pictopic.store.decisions import Decisions, replay
from pictopic.store.words import phrase, searchable

# Where a photo's keywords came from. Keyword tables use their own, positive, ids.
FROM_FILE = 0
FROM_CALLER = -1
_FROM_DECISIONS = 1 << 40  # listed last


class Term(NamedTuple):
    """A name in the owner's vocabulary, whatever its case or its place in a hierarchy."""

    id: int
    spelling: str


class Keywords:
    def __init__(self, database: Database, decisions: Decisions) -> None:
        self._db = database
        self._decisions = decisions

    def set(self, source: int, keywords: Mapping[int, Iterable[Keyword]]) -> None:
        """Replace what one source says of these photos."""
        self._write(source, keywords)
        self.apply_decisions(self._decisions.bearing_on(keywords))

    def clear(self, source: int) -> None:
        photo_ids = self._db.ids("SELECT DISTINCT photo_id FROM tags WHERE source = ?", source)
        self.set(source, dict.fromkeys(photo_ids.tolist(), ()))

    def apply_decisions(self, photo_ids: Collection[int]) -> None:
        """Work out anew which tags the decisions overrule, and which keywords they add."""
        if not photo_ids:
            return
        tags = self._tags(photo_ids, f"source != {_FROM_DECISIONS}")
        gained, verdicts = {}, []
        for photo_id, history in self._decisions.histories(photo_ids):
            given = tags.get(photo_id, {})
            keywords = replay(given.values(), history).keywords
            gained[photo_id] = [keyword for keyword in keywords if keyword not in given.values()]
            verdicts += [(keyword not in keywords, photo_id, tag) for tag, keyword in given.items()]
        self._write(_FROM_DECISIONS, gained)
        sql = "UPDATE tags SET overruled = ? WHERE photo_id = ? AND +keyword_id = ? AND source != "
        self._db.run_many(sql + str(_FROM_DECISIONS), verdicts)

    def _write(self, source: int, keywords: Mapping[int, Iterable[Keyword]]) -> None:
        keyword_id = cache(self._keyword_id)
        rows = [
            (photo_id, source, position, keyword_id(keyword))
            for photo_id, carried in keywords.items()
            for position, keyword in enumerate(carried)
        ]
        sql = f"DELETE FROM tags WHERE source = ? AND photo_id IN {ID_LIST}"
        self._db.run(sql, source, id_list(keywords))
        self._db.run_many("INSERT INTO tags VALUES (?, ?, ?, ?, 0)", rows)
        self._db.raise_revision()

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
        self._db.raise_revision()
        self._db.run("DELETE FROM keywords WHERE id NOT IN (SELECT keyword_id FROM tags)")
        self._db.run("DELETE FROM terms WHERE id NOT IN (SELECT term_id FROM keyword_terms)")
        self._db.run("DELETE FROM term_words WHERE rowid NOT IN (SELECT id FROM terms)")

    def of(self, photo_ids: Iterable[int]) -> dict[int, tuple[Keyword, ...]]:
        """The keywords of those of the photos that have any."""
        tags = self._tags(photo_ids, "NOT overruled")
        return {photo_id: merge_keywords(found.values()) for photo_id, found in tags.items()}

    def _tags(self, photo_ids: Iterable[int], where: str) -> dict[int, dict[int, Keyword]]:
        rows = self._db.run(
            "SELECT photo_id, keyword_id, levels FROM tags JOIN keywords ON id = keyword_id"
            f" WHERE photo_id IN {ID_LIST} AND {where}"
            " ORDER BY photo_id, source, position",
            id_list(photo_ids),
        )
        parse = cache(lambda levels: tuple(json.loads(levels)))
        tags: dict[int, dict[int, Keyword]] = defaultdict(dict)
        for photo_id, keyword_id, levels in rows:
            tags[photo_id][keyword_id] = parse(levels)
        return tags

    def in_use(self) -> dict[Keyword, int]:
        """Each keyword with its number of listed photos, the commonest first."""
        rows = self._db.run(
            "SELECT levels, count(DISTINCT photo_id) FROM tags JOIN keywords ON id = keyword_id"
            " WHERE NOT overruled AND photo_id NOT IN (SELECT id FROM photos WHERE NOT listed)"
            " GROUP BY keyword_id ORDER BY 2 DESC, keyword_id"
        )
        return {tuple(json.loads(levels)): count for levels, count in rows}

    def usual_form(self, name: str) -> Keyword | None:
        """The commonest keyword that ends in this name, with its parents and its spelling."""
        rows = self._db.run(
            "SELECT levels FROM terms JOIN keyword_terms ON terms.id = term_id"
            " JOIN keywords ON keywords.id = keyword_id WHERE folded = ?"
            " ORDER BY (SELECT count(*) FROM tags"
            " WHERE keyword_id = keywords.id AND NOT overruled) DESC",
            fold(name),
        )
        keywords = (tuple(json.loads(levels)) for (levels,) in rows)
        return next((keyword for keyword in keywords if fold(keyword[-1]) == fold(name)), None)

    def all(self) -> list[Keyword]:
        return [
            tuple(json.loads(levels)) for (levels,) in self._db.run("SELECT levels FROM keywords")
        ]

    def leaf_names(self) -> Collection[str]:
        """The names, as they are compared, that are more than a heading for other keywords."""
        return {fold(keyword[-1]) for keyword in self.all()}

    def photos_unlike_their_files(self) -> Ids:
        """Those that may be: with keywords from elsewhere, or with decisions, even undone ones."""
        sql = "SELECT photo_id FROM tags WHERE source != ? OR overruled UNION SELECT * FROM written"
        return self._db.ids(sql, FROM_FILE)

    def note_written(self, photo_ids: Collection[int]) -> None:
        """Tables' keywords become the files' own. Decisions stay apart, so they can be undone."""
        tags = self._tags(photo_ids, f"source != {_FROM_DECISIONS}")
        self.set(FROM_FILE, {photo_id: given.values() for photo_id, given in tags.items()})
        self._db.run_many("INSERT OR IGNORE INTO written VALUES (?)", zip(photo_ids))

    def terms(self) -> dict[int, str]:
        return dict(self._db.run("SELECT id, spelling FROM terms"))

    def pairs(self, photo_ids: Ids | None = None) -> tuple[Ids, Ids]:
        """Each photo id with each term id that it carries, once."""
        sql = "SELECT photo_id << 32 | term_id FROM carried"
        if photo_ids is None:
            cells = self._db.ids(sql)
        else:
            sql += f" WHERE photo_id IN {ID_LIST}"
            cells = self._db.ids(sql, id_list(photo_ids.tolist()))
        return np.divmod(np.unique(cells), 1 << 32)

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
        return self._db.ids("SELECT photo_id FROM carried WHERE term_id = ?", term_id)

    def photos_ever_with(self, term_id: int) -> Ids:
        """The same, but also those for which a decision overrules it."""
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
        sql = f"SELECT photo_id FROM carried WHERE keyword_id IN {ID_LIST}"
        return self._db.ids(sql, id_list(keyword_ids))

    def vectors(self, term_ids: Iterable[int]) -> dict[int, Floats]:
        sql = f"SELECT * FROM term_vectors WHERE term_id IN {ID_LIST}"
        rows = self._db.run(sql, id_list(term_ids))
        return {term: np.frombuffer(blob, "<f2").astype(np.float32) for term, blob in rows}

    def add_vectors(self, term_ids: Iterable[int], vectors: Floats) -> None:
        rows = zip(term_ids, (row.tobytes() for row in vectors.astype("<f2")), strict=True)
        with self._db.transaction():
            self._db.run_many("INSERT OR REPLACE INTO term_vectors VALUES (?, ?)", rows)

    def delete_vectors(self) -> None:
        self._db.run("DELETE FROM term_vectors")

    def any(self) -> bool:
        return bool(self._db.value("SELECT 1 FROM tags WHERE NOT overruled LIMIT 1"))
