-- What tells identical copies apart, and a file that moved from a copy of it. NULL until it is read.
ALTER TABLE photos ADD COLUMN inode INTEGER;
ALTER TABLE photos ADD COLUMN modified INTEGER;

-- The pictures that a photo showed before it was edited.
CREATE TABLE former_fingerprints (
    fingerprint BLOB NOT NULL,
    photo_id INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    PRIMARY KEY (fingerprint, photo_id)
) WITHOUT ROWID;
CREATE INDEX former_fingerprints_by_photo ON former_fingerprints (photo_id);

-- State 2 marked a photo that had lost its path. If none took the path, its scan was cut short.
UPDATE photos SET state = 0 WHERE id IN (
    SELECT max(id) FROM photos WHERE state < 3 GROUP BY folder_id, name HAVING min(state) = 2
);
UPDATE photos SET state = 3 WHERE state = 2;

-- Folders inside indexed ones that were forgotten, and that scans leave out.
CREATE TABLE excluded_folders (path BLOB PRIMARY KEY) WITHOUT ROWID;

-- Rises whenever a photo comes, goes or moves.
CREATE TABLE layout AS SELECT 1 AS number;
CREATE TRIGGER layout_added AFTER INSERT ON photos BEGIN UPDATE layout SET number = number + 1; END;
CREATE TRIGGER layout_deleted AFTER DELETE ON photos BEGIN UPDATE layout SET number = number + 1; END;
CREATE TRIGGER layout_changed AFTER UPDATE OF folder_id, name, state ON photos
WHEN (old.folder_id, old.name, old.state < 2) IS NOT (new.folder_id, new.name, new.state < 2)
BEGIN UPDATE layout SET number = number + 1; END;

-- The layout at which the photo was last renamed together with others.
ALTER TABLE photos ADD COLUMN renumbered INTEGER NOT NULL DEFAULT 0;

ALTER TABLE keyword_tables ADD COLUMN kind TEXT NOT NULL DEFAULT 'table';
ALTER TABLE keyword_tables ADD COLUMN options TEXT NOT NULL DEFAULT '{}';  -- JSON, for its reader
ALTER TABLE keyword_tables ADD COLUMN layout INTEGER NOT NULL DEFAULT 0;  -- when it was last matched
ALTER TABLE keyword_tables ADD COLUMN left_out TEXT NOT NULL DEFAULT '[[], []]';  -- see LeftOut

ALTER TABLE table_rows ADD COLUMN since INTEGER NOT NULL DEFAULT 0;  -- the layout when it was read
ALTER TABLE table_rows ADD COLUMN inherited INTEGER NOT NULL DEFAULT 0;  -- by a copy of its photo
CREATE INDEX table_rows_by_name ON table_rows (table_id, name);
