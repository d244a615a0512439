"""Controlled vocabularies as files: Lightroom keyword lists, SKOS and plain lists."""

from pictopic.vocabularies.entries import Entry
from pictopic.vocabularies.reading import as_vocabulary, everyday_vocabulary, read_vocabulary

__all__ = ["Entry", "as_vocabulary", "everyday_vocabulary", "read_vocabulary"]
