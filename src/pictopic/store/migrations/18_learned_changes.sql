-- The file in learned/ with the photos that were judged since, or ''.
ALTER TABLE learned ADD COLUMN changes TEXT NOT NULL DEFAULT '';
