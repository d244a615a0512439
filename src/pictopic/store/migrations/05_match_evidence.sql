-- A match keeps all that the pixels say (see media/alignment.py), so names can change without them.
ALTER TABLE matches ADD COLUMN detail INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN change INTEGER NOT NULL DEFAULT 0;  -- in tenths

-- A forgotten photo may have stood for its copies, or been its picture's best file.
DROP TRIGGER match_dropped;
CREATE TRIGGER photo_forgotten BEFORE DELETE ON photos
BEGIN
    INSERT INTO unsettled SELECT other_id, 1 FROM matches WHERE photo_id = old.id
    ON CONFLICT DO UPDATE SET compare = 1;
    INSERT INTO unsettled SELECT photo_id, 0 FROM picture_files WHERE best_id = old.id
    ON CONFLICT DO NOTHING;
END;

-- An edited photo keeps its id.
CREATE TRIGGER photo_edited AFTER UPDATE OF fingerprint ON photos
WHEN old.fingerprint IS NOT new.fingerprint AND old.fingerprint IS NOT NULL
BEGIN
    INSERT INTO unsettled SELECT other_id, 1 FROM matches WHERE photo_id = old.id
    ON CONFLICT DO UPDATE SET compare = 1;
    DELETE FROM matches WHERE photo_id = old.id OR other_id = old.id;
    DELETE FROM miniatures WHERE photo_id = old.id;
END;

-- A photo that moves is unlisted for a moment, in which it has missed no comparison.
DROP TRIGGER photo_unsettled;
CREATE TRIGGER photo_unsettled
AFTER UPDATE OF state, error, embedded, fingerprint, taken, camera, folder_id, name ON photos
WHEN new.fingerprint IS NOT NULL
BEGIN
    INSERT INTO unsettled SELECT new.id, new.listed > old.listed
    WHERE (old.listed, old.folder_id, old.name) IS NOT (new.listed, new.folder_id, new.name)
    ON CONFLICT DO NOTHING;
    INSERT INTO unsettled SELECT new.id, 1
    WHERE (old.embedded, old.fingerprint, old.taken, old.camera)
            IS NOT (new.embedded, new.fingerprint, new.taken, new.camera)
        OR (new.state < old.state AND new.id NOT IN (SELECT photo_id FROM miniatures))
    ON CONFLICT DO UPDATE SET compare = 1;
END;
