-- The highest id ever given, so that none is given again after its photo is forgotten.
CREATE TABLE last_photo_id AS SELECT coalesce(max(id), 0) AS id FROM photos;
CREATE TRIGGER photo_added AFTER INSERT ON photos BEGIN UPDATE last_photo_id SET id = new.id; END;

-- For each kind of derived data, a digest of what it was derived from, apart from the catalogue.
CREATE TABLE derivations (name TEXT PRIMARY KEY, source TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO derivations SELECT 'baselines', '7e110986227c' FROM photos WHERE embedded LIMIT 1;
INSERT INTO derivations SELECT 'term vectors', 'b67dc68598bc' FROM term_vectors LIMIT 1;

-- The file in learned/ that holds each method. Those of format 1 have to be learned again.
CREATE TABLE learned (method TEXT PRIMARY KEY, file TEXT NOT NULL, source TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO learned
SELECT coalesce((SELECT value FROM settings WHERE name = 'method'), 'default'), '', '' FROM tags LIMIT 1;
