"""A term becomes a node of the keyword tree. Earlier decisions go on matching by name."""

import json
import sqlite3

from pictopic.keywords import Keyword, fold
from pictopic.store.migrations import run_script
from pictopic.store.words import searchable

_SCHEMA = """
CREATE TEMP TABLE name_vectors AS
SELECT folded, vector FROM terms JOIN term_vectors ON term_id = id;
DELETE FROM keyword_terms;
DELETE FROM term_vectors;
DELETE FROM term_words;
DROP TABLE terms;

-- The keyword tree. A keyword answers to the term of each of its levels.
CREATE TABLE terms (
    id INTEGER PRIMARY KEY,
    parent_id INTEGER REFERENCES terms,
    path TEXT NOT NULL UNIQUE,  -- the names as they are compared, with line breaks between them
    name TEXT NOT NULL,  -- the last of them
    levels TEXT NOT NULL,  -- JSON: the spelling for as long as no photo has it
    declared INTEGER NOT NULL DEFAULT 0  -- in use even with no photo
);
CREATE INDEX terms_by_name ON terms (name);
CREATE INDEX terms_by_parent ON terms (parent_id);
CREATE VIEW terms_in_use AS SELECT * FROM terms WHERE declared OR EXISTS (
    SELECT 1 FROM carried JOIN photos ON photos.id = photo_id WHERE term_id = terms.id AND listed
);
ALTER TABLE keywords ADD COLUMN term_id INTEGER REFERENCES terms;  -- that of its last level
CREATE INDEX keywords_by_term ON keywords (term_id);

ALTER TABLE actions ADD COLUMN undone INTEGER NOT NULL DEFAULT 0;
CREATE INDEX actions_undone ON actions (id) WHERE undone;

-- `dropped` is now a path like that of a term. See replay.Match.
ALTER TABLE decisions ADD COLUMN match TEXT NOT NULL DEFAULT 'name';
UPDATE decisions SET match = 'path' WHERE dropped IS NULL;
DROP INDEX decisions_by_photo;
CREATE INDEX decisions_by_photo ON decisions (photo_id, dropped);

-- Two results of replaying: what was ruled in or out, and whose keywords each action merged.
CREATE TABLE verdicts (
    photo_id INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    term_id INTEGER NOT NULL REFERENCES terms,
    applies INTEGER NOT NULL,
    PRIMARY KEY (photo_id, term_id)
) WITHOUT ROWID;
CREATE INDEX verdicts_by_term ON verdicts (term_id, applies);
CREATE TABLE merged (
    photo_id INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    action_id INTEGER NOT NULL REFERENCES actions ON DELETE CASCADE,
    PRIMARY KEY (photo_id, action_id)
) WITHOUT ROWID;
CREATE INDEX merged_by_action ON merged (action_id);

-- JSON; see written.Origins. While it is NULL, the photo's tags are those before its decisions.
ALTER TABLE written ADD COLUMN origins TEXT;

UPDATE learned SET source = '';
INSERT INTO derivations
SELECT 'verdicts', '' FROM keywords UNION SELECT 'verdicts', '' FROM actions;
"""


def migrate(connection: sqlite3.Connection) -> None:
    run_script(connection, _SCHEMA)
    terms: dict[str, int] = {}

    def term_id(keyword: Keyword) -> int:
        path = "\n".join(map(fold, keyword))
        if path not in terms:
            parent = term_id(keyword[:-1]) if keyword[:-1] else None
            terms[path] = len(terms) + 1
            levels = json.dumps(keyword, ensure_ascii=False)
            row = terms[path], parent, path, fold(keyword[-1]), levels
            connection.execute("INSERT INTO terms VALUES (?, ?, ?, ?, ?, 0)", row)
            words = terms[path], searchable(keyword[-1])
            connection.execute("INSERT INTO term_words (rowid, name) VALUES (?, ?)", words)
        return terms[path]

    rows = connection.execute("SELECT id, levels FROM keywords ORDER BY id").fetchall()
    for keyword_id, levels in rows:
        keyword = tuple(json.loads(levels))
        cells = [(term_id(keyword[:depth]), keyword_id) for depth in range(1, len(keyword) + 1)]
        connection.executemany("INSERT INTO keyword_terms VALUES (?, ?)", cells)
        connection.execute("UPDATE keywords SET term_id = ? WHERE id = ?", cells[-1])
    connection.execute(
        "INSERT INTO term_vectors SELECT id, vector FROM name_vectors JOIN terms ON name = folded"
    )
    connection.execute("DROP TABLE name_vectors")
