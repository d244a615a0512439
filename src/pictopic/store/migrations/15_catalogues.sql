-- What a catalogue says of a photo besides its keywords: JSON by column of photos, or ''.
ALTER TABLE table_rows ADD COLUMN details TEXT NOT NULL DEFAULT '';

-- What the photo's file says for the columns that catalogues have overruled: JSON, or NULL.
ALTER TABLE photos ADD COLUMN overruled_details TEXT;

-- A JSON list of the files that the source's program keeps out of sight, and scans leave out.
ALTER TABLE keyword_tables ADD COLUMN withheld TEXT NOT NULL DEFAULT '[]';
