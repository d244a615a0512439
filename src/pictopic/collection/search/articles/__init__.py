"""Photos for an article."""
