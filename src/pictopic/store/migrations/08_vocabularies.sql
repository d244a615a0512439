-- Controlled vocabularies, and the synonyms that other sources know for their keywords.
CREATE TABLE vocabularies (
    id INTEGER PRIMARY KEY,
    source BLOB NOT NULL UNIQUE,  -- the file's path
    stamp TEXT NOT NULL,
    controlled INTEGER NOT NULL  -- if not, it only lends its synonyms
);

-- Apart from `terms`, which holds what is in use: most of a vocabulary never is.
CREATE TABLE vocabulary_terms (
    id INTEGER PRIMARY KEY,
    vocabulary_id INTEGER NOT NULL REFERENCES vocabularies ON DELETE CASCADE,
    levels TEXT NOT NULL,  -- JSON
    synonyms TEXT NOT NULL,  -- JSON
    is_heading INTEGER NOT NULL
);
CREATE INDEX vocabulary_terms_by_vocabulary ON vocabulary_terms (vocabulary_id);

-- Each term's name and synonyms, as they are compared.
CREATE TABLE vocabulary_names (
    name TEXT NOT NULL,
    term_id INTEGER NOT NULL REFERENCES vocabulary_terms ON DELETE CASCADE,
    PRIMARY KEY (name, term_id)
) WITHOUT ROWID;
CREATE INDEX vocabulary_names_by_term ON vocabulary_names (term_id);

CREATE TABLE vocabulary_vectors (
    text TEXT PRIMARY KEY,
    model TEXT NOT NULL,  -- its identity
    vector BLOB NOT NULL  -- float16
);
