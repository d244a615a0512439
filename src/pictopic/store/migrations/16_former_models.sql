-- The models that the index has moved away from. Each has left its vector file.
CREATE TABLE former_models (identity TEXT PRIMARY KEY, record TEXT NOT NULL) WITHOUT ROWID;

-- The photos that have a vector in such a file, and the picture that each showed then.
CREATE TABLE former_vectors (
    photo_id INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    identity TEXT NOT NULL,
    fingerprint BLOB,
    PRIMARY KEY (photo_id, identity)
) WITHOUT ROWID;
