"""Read a request: its query language, and the plain English in between."""
