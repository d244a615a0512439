-- The revision at which each photo last changed: its row, vector, keywords or picture.
CREATE TABLE changes (photo_id INTEGER PRIMARY KEY, revision INTEGER NOT NULL);
CREATE INDEX changes_by_revision ON changes (revision);
CREATE VIEW changing AS SELECT photo_id FROM changes;
CREATE TRIGGER change_noted INSTEAD OF INSERT ON changing
BEGIN
    INSERT INTO changes SELECT new.photo_id, number FROM revision WHERE true
    ON CONFLICT DO UPDATE SET revision = excluded.revision WHERE revision != excluded.revision;
END;
CREATE TRIGGER change_by_adding AFTER INSERT ON photos
BEGIN INSERT INTO changing VALUES (new.id); END;
CREATE TRIGGER change_by_updating AFTER UPDATE ON photos
BEGIN INSERT INTO changing VALUES (new.id); END;
CREATE TRIGGER change_by_deleting AFTER DELETE ON photos
BEGIN INSERT INTO changing VALUES (old.id); END;
CREATE TRIGGER change_by_joining AFTER INSERT ON picture_files
BEGIN INSERT INTO changing VALUES (new.photo_id); END;
CREATE TRIGGER change_by_leaving AFTER DELETE ON picture_files
BEGIN INSERT INTO changing VALUES (old.photo_id); END;

-- What was learned names terms by their ids, so none is given again.
CREATE TABLE last_term_id AS SELECT coalesce(max(id), 0) AS id FROM terms;
CREATE TRIGGER term_added AFTER INSERT ON terms BEGIN UPDATE last_term_id SET id = new.id; END;

-- Every scan and status asks for these.
CREATE INDEX photos_offline ON photos (id) WHERE state = 1;
CREATE INDEX photos_with_error ON photos (id) WHERE error IS NOT NULL;
CREATE INDEX photos_with_warning ON photos (id) WHERE warning IS NOT NULL;
CREATE INDEX photos_by_reader ON photos (reader) WHERE stamp IS NOT NULL;
