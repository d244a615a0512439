-- Named lists of photos, in an order of their owner's choosing.
CREATE TABLE lightboxes (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    folded TEXT NOT NULL UNIQUE  -- the name as it is compared
);
CREATE TABLE lightbox_photos (
    lightbox_id INTEGER NOT NULL REFERENCES lightboxes ON DELETE CASCADE,
    photo_id INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    position INTEGER NOT NULL,
    PRIMARY KEY (lightbox_id, photo_id)
) WITHOUT ROWID;
CREATE INDEX lightbox_photos_by_photo ON lightbox_photos (photo_id);

-- A photo that goes leaves its place to a copy, as when a move was scanned half-way.
-- Without a copy the new id is NULL, and the update is ignored.
CREATE TRIGGER lightbox_photo_gone AFTER UPDATE OF state ON photos WHEN new.state = 3
BEGIN
    UPDATE OR IGNORE lightbox_photos
    SET photo_id = (SELECT max(id) FROM photos WHERE fingerprint = old.fingerprint AND listed)
    WHERE photo_id = old.id;
END;
CREATE TRIGGER lightbox_photo_forgotten BEFORE DELETE ON photos
BEGIN
    UPDATE OR IGNORE lightbox_photos SET photo_id = (
        SELECT max(id) FROM photos WHERE fingerprint = old.fingerprint AND listed AND id != old.id
    ) WHERE photo_id = old.id;
END;
