-- See media/miniature.py. A file that could not be decoded for it has empty pixels.
CREATE TABLE miniatures (
    photo_id INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    monochrome INTEGER NOT NULL,
    pixels BLOB NOT NULL
);
CREATE INDEX miniatures_monochrome ON miniatures (photo_id) WHERE monochrome;

-- Pairs of files that may show one picture, each pair both ways.
CREATE TABLE matches (
    photo_id INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    other_id INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    likeness INTEGER NOT NULL,  -- in thousandths
    PRIMARY KEY (photo_id, other_id)
) WITHOUT ROWID;
CREATE INDEX matches_by_other ON matches (other_id);

-- The files of each picture that has several. The best is at position 0.
CREATE TABLE picture_files (
    photo_id INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    best_id INTEGER NOT NULL,
    position INTEGER NOT NULL
);
CREATE INDEX picture_files_by_best ON picture_files (best_id, position);

-- Photos whose picture has to be settled again, and whether they must be compared for that.
CREATE TABLE unsettled (photo_id INTEGER PRIMARY KEY, compare INTEGER NOT NULL);
INSERT INTO unsettled SELECT id, 1 FROM photos WHERE fingerprint IS NOT NULL;

CREATE TRIGGER photo_unsettled
AFTER UPDATE OF state, error, embedded, fingerprint, taken, camera, folder_id, name ON photos
WHEN new.fingerprint IS NOT NULL
BEGIN
    INSERT INTO unsettled SELECT new.id, 0
    WHERE (old.listed, old.folder_id, old.name) IS NOT (new.listed, new.folder_id, new.name)
    ON CONFLICT DO NOTHING;
    INSERT INTO unsettled SELECT new.id, 1
    WHERE (old.embedded, old.fingerprint, old.taken, old.camera)
            IS NOT (new.embedded, new.fingerprint, new.taken, new.camera)
        OR new.listed > old.listed
        OR (new.state < old.state AND new.id NOT IN (SELECT photo_id FROM miniatures))
    ON CONFLICT DO UPDATE SET compare = 1;
END;

CREATE TRIGGER match_dropped AFTER DELETE ON matches
BEGIN INSERT INTO unsettled VALUES (old.photo_id, 0) ON CONFLICT DO NOTHING; END;
