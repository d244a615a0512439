-- Format 1 took the parents that editors repeat in a file's flat list for keywords of their own.
-- Reading the file again drops them too, but its drive may be away.
DELETE FROM tags WHERE source = 0 AND EXISTS (
    SELECT 1 FROM keywords AS flat
    CROSS JOIN terms AS named ON named.id = flat.term_id AND named.parent_id IS NULL
    CROSS JOIN tags AS other ON other.photo_id = tags.photo_id AND other.source = 0
    CROSS JOIN keywords AS path ON path.id = other.keyword_id
    CROSS JOIN keyword_terms AS level ON level.keyword_id = path.id AND level.term_id != path.term_id
    CROSS JOIN terms AS parent ON parent.id = level.term_id AND parent.name = named.name
    WHERE flat.id = tags.keyword_id
);
UPDATE derivations SET source = '' WHERE name = 'verdicts';
UPDATE revision SET number = number + 1;
