"""The keyword tree: which node a text means, and how the owner spells it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids
from pictopic.errors import AmbiguousKeyword
from pictopic.keywords import Keyword, fold, fold_path, make_keyword, path_text
from pictopic.store.database import ID_LIST, Database, id_list
from pictopic.store.words import phrase, searchable

_LATIN_WORD = re.compile(r"(?<![^\W_])[a-z]{3,}(?![^\W_])")


class Term(NamedTuple):
    """A node of the keyword tree, identified by its whole path, whatever its case."""

    id: int
    path: Keyword
    has_namesake: bool = False

    @property
    def spelling(self) -> str:
        """Its own name."""
        return self.path[-1]

    @property
    def label(self) -> str:
        """What to show and to accept back: its name, or its path if the name fits others too."""
        return path_text(self.path) if self.has_namesake else self.spelling


def to_column(keyword: Keyword) -> str:
    """A path as the catalogue compares it. No folded name holds a line break."""
    return "\n".join(fold_path(keyword))


def from_column(path: str) -> Keyword:
    return tuple(path.split("\n"))


@lru_cache(maxsize=1 << 15)
def parse_levels(levels: str) -> Keyword:
    return tuple(json.loads(levels))


def only_one(text: str, terms: Sequence[Term]) -> Term | None:
    """Of the terms that a text fits, the one that it means. Raises if that is unclear."""
    if len(terms) <= 1:
        return terms[0] if terms else None
    whole = fold_path(make_keyword(text.split("|")))
    for term in terms:
        if len(whole) > 1 and fold_path(term.path) == whole:
            return term
    raise AmbiguousKeyword(text, sorted(path_text(term.path) for term in terms))


class Terms:
    """Look-ups find the terms in use: those on a listed photo, and those that were declared."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def terms(self, term_ids: Iterable[int] | None = None) -> dict[int, Term]:
        """All that are in use, or those with these ids, in use or not."""
        ids = id_list(self.ids_in_use() if term_ids is None else term_ids)
        rows = self._db.run(
            "SELECT id, levels, EXISTS (SELECT 1 FROM terms_in_use AS other"
            " WHERE other.name = terms.name AND other.id != terms.id)"
            f" FROM terms WHERE id IN {ID_LIST}",
            ids,
        )
        paths = self._as_spelled({term: parse_levels(levels) for term, levels, _ in rows})
        return {term: Term(term, paths[term], bool(shared)) for term, _, shared in rows}

    def folded_paths(self, term_ids: Iterable[int]) -> dict[int, Keyword]:
        """As they are compared, which is quicker to tell than how they are spelled."""
        rows = self._db.run(f"SELECT id, path FROM terms WHERE id IN {ID_LIST}", id_list(term_ids))
        return {term: from_column(path) for term, path in rows}

    def ids_in_use(self) -> list[int]:
        return list(self._db.ids("SELECT id FROM terms_in_use").tolist())

    def _as_spelled(self, paths: dict[int, Keyword]) -> dict[int, Keyword]:
        """Each path as most of its photos have it now."""
        rows = self._db.run(
            "SELECT keyword_terms.term_id, id, levels FROM keyword_terms JOIN keywords"
            f" ON id = keyword_id WHERE keyword_terms.term_id IN {ID_LIST} AND EXISTS"
            " (SELECT 1 FROM tags JOIN photos ON photos.id = photo_id"
            " WHERE keyword_id = keywords.id AND NOT overruled AND listed)",
            id_list(paths),
        )
        variants: dict[int, dict[Keyword, list[int]]] = defaultdict(lambda: defaultdict(list))
        for term, keyword_id, levels in rows:
            variants[term][parse_levels(levels)[: len(paths[term])]].append(keyword_id)
        count = f"SELECT count(*) FROM tags WHERE keyword_id IN {ID_LIST} AND NOT overruled"

        def commonest(forms: dict[Keyword, list[int]]) -> Keyword:
            if len(forms) == 1:
                return next(iter(forms))
            return max(forms, key=lambda form: self._db.value(count, id_list(forms[form])))

        return paths | {term: commonest(forms) for term, forms in variants.items()}

    def terms_named(self, text: str, *, unused: bool = False) -> list[Term]:
        """All that a name, or the end of a path, fits. A leading `|` stands for the tree's top."""
        ending = fold_path(make_keyword(text.split("|")))
        if not ending:
            return []
        names = (name.encode(errors="replace") for name in (ending[-1], fold(text)))
        rows = self._db.run(
            f"SELECT id, path FROM {'terms' if unused else 'terms_in_use'}"
            " WHERE name IN (CAST(? AS TEXT), CAST(? AS TEXT))",
            *names,
        )
        start = 0 if text.lstrip().startswith("|") else -len(ending)
        paths = ((term, from_column(path)) for term, path in rows)
        # A name from a file may itself hold a bar.
        ids = [term for term, path in paths if path[start:] == ending or path[-1] == fold(text)]
        return list(self.terms(ids).values()) if ids else []

    def term(self, text: str) -> Term | None:
        """The term with this path, or the only one with this name."""
        try:
            return self.one_term(text)
        except AmbiguousKeyword:
            return None

    def one_term(self, text: str) -> Term | None:
        """The same, but a name that fits several raises `AmbiguousKeyword`."""
        return only_one(text, self.terms_named(text))

    def term_at(self, path: Keyword) -> Term | None:
        ids = self._db.ids("SELECT id FROM terms_in_use WHERE path = ?", to_column(path))
        return next(iter(self.terms(ids.tolist()).values()), None)

    def children(self, term_id: int) -> list[Term]:
        ids = self._db.ids("SELECT id FROM terms_in_use WHERE parent_id = ?", term_id)
        return list(self.terms(ids.tolist()).values())

    def terms_containing(self, words: str) -> list[Term]:
        """Terms whose names hold these words, singular or plural: "bear" finds "polar bears"."""
        ids = self._db.ids(
            "SELECT id FROM terms_in_use"
            " WHERE id IN (SELECT rowid FROM term_words WHERE name MATCH ?)",
            phrase(words),
        )
        if not len(ids):
            return []
        # The index holds stems, which are the same for "anime" and "animals".
        wanted = list(map(_number_forms, _LATIN_WORD.findall(searchable(words))))
        terms = self.terms(ids.tolist()).values()
        return [term for term in terms if all(forms & _words_of(term) for forms in wanted)]

    def assigned_terms(self) -> Ids:
        """Those that some photo has as a keyword, and not only as the parent of one."""
        return self._db.ids(
            "SELECT DISTINCT term_id FROM keywords WHERE EXISTS"
            " (SELECT 1 FROM tags WHERE keyword_id = id AND NOT overruled)"
        )

    def term_id(self, path: Keyword) -> int:
        """Adds the term and its parents if they are new. That does not put them in use."""
        found = self._db.value("SELECT id FROM terms WHERE path = ?", to_column(path))
        if found is None:
            found = self._db.value(
                "INSERT INTO terms (id, parent_id, path, name, levels)"
                " SELECT id + 1, ?, ?, ?, ? FROM last_term_id RETURNING id",
                self.term_id(path[:-1]) if path[:-1] else None,
                to_column(path),
                fold(path[-1]),
                json.dumps(path, ensure_ascii=False),
            )
            sql = "INSERT INTO term_words (rowid, name) VALUES (?, ?)"
            self._db.run(sql, found, searchable(path[-1]))
        return int(found)

    def _drop_unused_terms(self) -> None:
        self._db.run(
            "WITH RECURSIVE needed (id) AS (SELECT term_id FROM keywords"
            " UNION SELECT term_id FROM verdicts UNION SELECT id FROM terms WHERE declared"
            " UNION SELECT parent_id FROM terms JOIN needed USING (id) WHERE parent_id)"
            " DELETE FROM terms WHERE id NOT IN needed"
        )
        self._db.run("DELETE FROM term_words WHERE rowid NOT IN (SELECT id FROM terms)")

    def vectors(self, term_ids: Iterable[int]) -> dict[int, Floats]:
        sql = f"SELECT * FROM term_vectors WHERE term_id IN {ID_LIST}"
        rows = self._db.run(sql, id_list(term_ids))
        return {term: np.frombuffer(blob, "<f2").astype(np.float32) for term, blob in rows}

    def share_vectors(self, term_ids: Iterable[int]) -> None:
        """A vector is that of a name, so a keyword that moved takes the one it had."""
        with self._db.transaction():
            self._db.run(
                "INSERT OR IGNORE INTO term_vectors SELECT terms.id, vector FROM terms"
                " JOIN terms AS other USING (name) JOIN term_vectors ON term_id = other.id"
                f" WHERE terms.id IN {ID_LIST}",
                id_list(term_ids),
            )

    def add_vectors(self, term_ids: Iterable[int], vectors: Floats) -> None:
        rows = zip(term_ids, (row.tobytes() for row in vectors.astype("<f2")), strict=True)
        with self._db.transaction():
            self._db.run_many("INSERT OR REPLACE INTO term_vectors VALUES (?, ?)", rows)

    def delete_vectors(self) -> None:
        self._db.run("DELETE FROM term_vectors")


def _words_of(term: Term) -> set[str]:
    return set(_LATIN_WORD.findall(searchable(term.spelling)))


def _number_forms(word: str) -> set[str]:
    """The word, and what may be its regular singular or plural."""
    endings = ("", "s"), ("", "es"), ("y", "ies")
    return {
        word.removesuffix(old) + new
        for pair in endings
        for old, new in (pair, pair[::-1], ("", ""))
        if word.endswith(old)
    }
