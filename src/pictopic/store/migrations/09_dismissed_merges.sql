-- Pairs of keywords that are not to be offered for merging, as folded paths in sorted order.
CREATE TABLE dismissed_merges (
    one TEXT NOT NULL,
    other TEXT NOT NULL,
    PRIMARY KEY (one, other)
) WITHOUT ROWID;
