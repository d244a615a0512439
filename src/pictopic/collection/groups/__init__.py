"""Photos sorted into labelled groups."""
