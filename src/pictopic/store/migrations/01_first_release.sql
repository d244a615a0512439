-- Paths are BLOBs in the file system's own bytes, since a name need not be UTF-8.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- The folders that the user named, and the mount points and links below them.
CREATE TABLE volumes (path BLOB PRIMARY KEY, is_root INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE folders (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE);

CREATE TABLE photos (
    id INTEGER PRIMARY KEY,  -- also its row in the vector file
    folder_id INTEGER NOT NULL REFERENCES folders,
    name BLOB NOT NULL,
    state INTEGER NOT NULL DEFAULT 0,  -- see photos.State
    stamp INTEGER,  -- sizes and times at the last reading; NULL if the file was never seen
    fingerprint BLOB,
    embedded INTEGER NOT NULL DEFAULT 0,  -- set only once the vector is on disk
    error TEXT,
    warning TEXT,
    listed INTEGER GENERATED ALWAYS AS (state < 2 AND error IS NULL),
    title TEXT NOT NULL DEFAULT '',
    caption TEXT NOT NULL DEFAULT '',
    place TEXT NOT NULL DEFAULT '',
    camera TEXT NOT NULL DEFAULT '',
    taken TEXT,
    latitude REAL,
    longitude REAL,
    rating INTEGER,
    width INTEGER,
    height INTEGER
);
CREATE INDEX photos_by_path ON photos (folder_id, name);
CREATE INDEX photos_by_fingerprint ON photos (fingerprint) WHERE fingerprint IS NOT NULL;
CREATE INDEX photos_by_date ON photos (taken) WHERE taken IS NOT NULL;
CREATE INDEX photos_by_rating ON photos (rating) WHERE rating IS NOT NULL;
CREATE INDEX photos_unlisted ON photos (id) WHERE NOT listed;
CREATE INDEX photos_unembedded ON photos (id) WHERE NOT embedded;

CREATE VIRTUAL TABLE photo_words USING fts5 (
    caption, context, path,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'", columnsize = 0
);

-- A keyword as its owner spelled it: a JSON list of names, from root to leaf.
CREATE TABLE keywords (id INTEGER PRIMARY KEY, levels TEXT NOT NULL UNIQUE);

-- A term is a name as it is compared. A keyword answers to the term of each of its levels.
CREATE TABLE terms (id INTEGER PRIMARY KEY, folded TEXT NOT NULL UNIQUE, spelling TEXT NOT NULL);
CREATE TABLE keyword_terms (
    term_id INTEGER NOT NULL REFERENCES terms ON DELETE CASCADE,
    keyword_id INTEGER NOT NULL REFERENCES keywords ON DELETE CASCADE,
    PRIMARY KEY (term_id, keyword_id)
) WITHOUT ROWID;
CREATE INDEX keyword_terms_by_keyword ON keyword_terms (keyword_id);

CREATE VIRTUAL TABLE term_words USING fts5 (
    name, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'", columnsize = 0
);

CREATE TABLE tags (
    photo_id INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    source INTEGER NOT NULL,  -- a keyword table's id, or a constant of keywords.py
    position INTEGER NOT NULL,
    keyword_id INTEGER NOT NULL REFERENCES keywords,
    overruled INTEGER NOT NULL DEFAULT 0,  -- by a decision
    PRIMARY KEY (photo_id, source, position)
) WITHOUT ROWID;
CREATE INDEX tags_by_keyword ON tags (keyword_id, overruled);
CREATE VIEW carried AS
SELECT photo_id, term_id, keyword_id FROM keyword_terms JOIN tags USING (keyword_id) WHERE NOT overruled;

CREATE TABLE keyword_tables (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,
    stamp TEXT NOT NULL,
    folders TEXT NOT NULL  -- a JSON list: the folders whose photos its rows may name
);

CREATE TABLE table_rows (
    table_id INTEGER NOT NULL REFERENCES keyword_tables ON DELETE CASCADE,
    name TEXT NOT NULL,
    keywords TEXT NOT NULL,  -- JSON
    photo_id INTEGER REFERENCES photos ON DELETE CASCADE  -- NULL until a photo matches
);
CREATE INDEX table_rows_by_photo ON table_rows (photo_id);

-- What the user decided, in order. Replayed over the tags, it gives each photo's keywords.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,  -- the same in every index that it is imported into
    label TEXT NOT NULL,
    time TEXT NOT NULL
);
CREATE TABLE decisions (
    action_id INTEGER NOT NULL REFERENCES actions ON DELETE CASCADE,
    photo_id INTEGER REFERENCES photos ON DELETE CASCADE,  -- NULL: for every photo
    dropped TEXT,  -- a name, as it is compared
    gained TEXT  -- a keyword's levels, as JSON. With both, the one is merged into the other
);
CREATE INDEX decisions_by_photo ON decisions (photo_id);
CREATE INDEX decisions_by_action ON decisions (action_id);

-- Photos whose sidecar was written. Their tags are still those before the decisions, for undoing.
CREATE TABLE written (photo_id INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE);

-- The text model's vector for each term that was learned, as float16.
CREATE TABLE term_vectors (
    term_id INTEGER PRIMARY KEY REFERENCES terms ON DELETE CASCADE,
    vector BLOB NOT NULL
);

-- Rises with every change that learning could care about.
CREATE TABLE revision AS SELECT 0 AS number;
CREATE TRIGGER photo_changed AFTER UPDATE OF state, error, embedded ON photos
WHEN (old.state, old.error, old.embedded) IS NOT (new.state, new.error, new.embedded)
BEGIN UPDATE revision SET number = number + 1; END;
