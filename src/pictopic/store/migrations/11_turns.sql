-- How often an action was undone or redone, which tells whether the backup is ahead. See Standing.
ALTER TABLE actions ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;
