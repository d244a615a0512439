"""Tables of the names of files and in photos' fields, and full-text tables without accents."""

import sqlite3

from pictopic.store.words import searchable

_STATEMENTS = (
    """CREATE TABLE names (
        id INTEGER PRIMARY KEY,
        field TEXT NOT NULL,  -- see names.NameField
        spelling TEXT NOT NULL,
        key TEXT NOT NULL,
        UNIQUE (field, spelling)
    )""",
    "CREATE INDEX names_by_key ON names (key)",
    """CREATE TABLE photo_names (
        photo_id INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
        name_id INTEGER NOT NULL,
        PRIMARY KEY (photo_id, name_id)
    ) WITHOUT ROWID""",
    "CREATE INDEX photo_names_by_name ON photo_names (name_id)",
    """CREATE TRIGGER name_dropped AFTER DELETE ON photo_names
    WHEN NOT EXISTS (SELECT 1 FROM photo_names WHERE name_id = old.name_id)
    BEGIN DELETE FROM names WHERE id = old.name_id; END""",
    """CREATE TABLE file_names (
        photo_id INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
        stem TEXT NOT NULL,
        suffix TEXT NOT NULL,
        frame INTEGER
    )""",
    "CREATE INDEX file_names_by_stem ON file_names (stem)",
    "CREATE INDEX file_names_by_frame ON file_names (frame) WHERE frame IS NOT NULL",
    # The photos whose names have yet to be derived. A later step can ask for that anew.
    "CREATE TABLE unnamed (photo_id INTEGER PRIMARY KEY)",
    "INSERT INTO unnamed SELECT id FROM photos",
    """CREATE TRIGGER photo_unnamed AFTER INSERT ON photos
    BEGIN INSERT OR IGNORE INTO unnamed VALUES (new.id); END""",
    """CREATE TRIGGER photo_renamed AFTER UPDATE OF name, people, creator, camera, rights, label,
        place, city, region, country, latitude, longitude ON photos
    BEGIN INSERT OR IGNORE INTO unnamed VALUES (new.id); END""",
    """UPDATE photo_words
    SET caption = searchable(caption), context = searchable(context), path = searchable(path)
    WHERE caption || context || path GLOB '*[^' || char(1) || '-~]*'""",
    "UPDATE term_words SET name = searchable(name)",
)


def migrate(connection: sqlite3.Connection) -> None:
    connection.create_function("searchable", 1, searchable)
    for statement in _STATEMENTS:
        connection.execute(statement)
