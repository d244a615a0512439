ALTER TABLE photos ADD COLUMN comment TEXT NOT NULL DEFAULT '';
ALTER TABLE photos ADD COLUMN people TEXT NOT NULL DEFAULT '[]';  -- a JSON list of names
ALTER TABLE photos ADD COLUMN creator TEXT NOT NULL DEFAULT '';
ALTER TABLE photos ADD COLUMN rights TEXT NOT NULL DEFAULT '';
ALTER TABLE photos ADD COLUMN label TEXT NOT NULL DEFAULT '';
ALTER TABLE photos ADD COLUMN city TEXT NOT NULL DEFAULT '';
ALTER TABLE photos ADD COLUMN region TEXT NOT NULL DEFAULT '';
ALTER TABLE photos ADD COLUMN country TEXT NOT NULL DEFAULT '';

-- The version of the metadata reader that last read the file.
ALTER TABLE photos ADD COLUMN reader INTEGER NOT NULL DEFAULT 0;

-- How many pictures each folder holds in a format that is not read.
CREATE TABLE unread_formats (
    folder BLOB NOT NULL,
    suffix TEXT NOT NULL,
    files INTEGER NOT NULL,
    PRIMARY KEY (folder, suffix)
) WITHOUT ROWID;
