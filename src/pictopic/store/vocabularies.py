"""Controlled vocabularies, the synonyms of keywords, and the vectors of their terms."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from pictopic.arrays import Floats
from pictopic.keywords import Keyword, fold, fold_path, make_keyword
from pictopic.store.database import Database
from pictopic.vocabularies.entries import Entry, as_tree

_WITH_NAME = "vocabulary_terms.id IN (SELECT term_id FROM vocabulary_names WHERE {})"


class Vocabularies:
    def __init__(self, database: Database) -> None:
        self._db = database

    def files(self) -> dict[str, str]:
        """The path of each controlled vocabulary, with its stamp when it was read."""
        rows = self._db.run("SELECT source, stamp FROM vocabularies WHERE controlled ORDER BY id")
        return {os.fsdecode(source): stamp for source, stamp in rows}

    def save(self, path: str, stamp: str, tree: Iterable[Entry]) -> None:
        self._replace(path, stamp, tree, controlled=True)

    def set_synonyms(self, source: str, synonyms: Mapping[Keyword, Iterable[str]]) -> None:
        """Replace the synonyms that a source, such as a catalogue, has for its keywords.

        They serve search, completion and the export. `delete` drops them.
        """
        entries = (Entry(path, tuple(names)) for path, names in synonyms.items() if path)
        self._replace(source, "", [e for e in as_tree(entries) if e.synonyms], controlled=False)

    def _replace(self, source: str, stamp: str, tree: Iterable[Entry], *, controlled: bool) -> None:
        with self._db.transaction():
            self._db.run("DELETE FROM vocabularies WHERE source = ?", os.fsencode(source))
            vocabulary = self._db.value(
                "INSERT INTO vocabularies VALUES (NULL, ?, ?, ?) RETURNING id",
                os.fsencode(source),
                stamp,
                controlled,
            )
            first = self._db.value("SELECT coalesce(max(id), 0) + 1 FROM vocabulary_terms")
            numbered = list(enumerate(tree, first))
            self._db.run_many(
                "INSERT INTO vocabulary_terms VALUES (?, ?, ?, ?, ?)",
                (
                    (term, vocabulary, json.dumps(path), json.dumps(synonyms), is_heading)
                    for term, (path, synonyms, is_heading) in numbered
                ),
            )
            self._db.run_many(
                "INSERT INTO vocabulary_names VALUES (?, ?)",
                (
                    (fold(name), term)
                    for term, entry in numbered
                    for name in (entry.path[-1], *entry.synonyms)
                ),
            )
            self._db.raise_revision()

    def delete(self, source: str) -> bool:
        """Returns whether the source was there."""
        with self._db.transaction():
            sql = "DELETE FROM vocabularies WHERE source = ? RETURNING id"
            if found := bool(self._db.run(sql, os.fsencode(source))):
                self._db.raise_revision()
            return found

    def entries(self, *, controlled_only: bool = True) -> list[Entry]:
        """All vocabularies as one tree."""
        return as_tree(self._select("controlled OR ?", not controlled_only))

    def named(self, text: str, *, controlled_only: bool = True) -> list[Entry]:
        """The terms that a name, or the end of a path, fits; or else those with it as a synonym."""
        if not (ending := fold_path(make_keyword(text.split("|")))):
            return []
        where = f"{_WITH_NAME.format('name = CAST(? AS TEXT)')} AND (controlled OR ?)"
        found = self._select(where, ending[-1].encode(errors="replace"), not controlled_only)
        start = 0 if text.lstrip().startswith("|") else -len(ending)
        own = [entry for entry in found if fold_path(entry.path)[start:] == ending]
        return list({fold_path(e.path): e for e in (own if own or "|" in text else found)}.values())

    def containing(self, typed: str, limit: int) -> list[Entry]:
        """Terms with a name or synonym that holds this; those where one starts with it first."""
        matches = (
            "SELECT term_id, min(instr(name, CAST(?1 AS TEXT))) > 1 AS is_inside"
            " FROM vocabulary_names WHERE instr(name, CAST(?1 AS TEXT)) GROUP BY term_id"
        )
        return self._select(
            "NOT is_heading",
            fold(typed).encode(errors="replace"),
            limit,
            join=f"JOIN ({matches}) ON term_id = vocabulary_terms.id",
            order="is_inside, vocabulary_terms.id LIMIT ?2",
        )

    def _select(
        self, where: str, *parameters: object, join: str = "", order: str = "vocabulary_terms.id"
    ) -> list[Entry]:
        rows = self._db.run(
            "SELECT levels, synonyms, is_heading FROM vocabulary_terms"
            f" JOIN vocabularies ON vocabularies.id = vocabulary_id {join}"
            f" WHERE {where} ORDER BY {order}",
            *parameters,
        )
        return [
            Entry(tuple(json.loads(levels)), tuple(json.loads(synonyms)), bool(is_heading))
            for levels, synonyms, is_heading in rows
        ]

    def encoded(self, model: str) -> set[str]:
        """The texts that have a vector of this model."""
        rows = self._db.run("SELECT text FROM vocabulary_vectors WHERE model = ?", model)
        return {text for (text,) in rows}

    def vectors(self, texts: Sequence[str]) -> Floats:
        rows = self._db.run(
            "SELECT vector FROM json_each(?) JOIN vocabulary_vectors ON text = value ORDER BY key",
            json.dumps(texts),
        )
        return np.array([np.frombuffer(vector, "<f2") for (vector,) in rows], np.float32)

    def add_vectors(self, model: str, texts: Sequence[str], vectors: Floats) -> None:
        pairs = zip(texts, vectors.astype("<f2"), strict=True)
        with self._db.transaction():
            self._db.run_many(
                "INSERT OR REPLACE INTO vocabulary_vectors VALUES (?, ?, ?)",
                ((text, model, vector.tobytes()) for text, vector in pairs),
            )

    def keep_vectors(self, texts: Sequence[str]) -> None:
        """Drop all others."""
        sql = "DELETE FROM vocabulary_vectors WHERE text NOT IN (SELECT value FROM json_each(?))"
        self._db.run(sql, json.dumps(texts))
