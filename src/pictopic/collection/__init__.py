"""A photo collection and all that can be done with it."""

from pictopic.collection.audit import Finding
from pictopic.collection.collection import Collection
from pictopic.collection.deciding import Ruling
from pictopic.collection.reports import IndexReport, Status, Vocabulary
from pictopic.collection.search import Hit
from pictopic.collection.suggestions import Suggested, Suggestion
from pictopic.store.photos import Photo

__all__ = [
    "Collection",
    "Finding",
    "Hit",
    "IndexReport",
    "Photo",
    "Ruling",
    "Status",
    "Suggested",
    "Suggestion",
    "Vocabulary",
]
