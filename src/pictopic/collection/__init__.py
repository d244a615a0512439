"""A photo collection and all that can be done with it."""

from pictopic.collection.collection import Collection
from pictopic.collection.reports import IndexReport, Status
from pictopic.collection.search import Hit
from pictopic.store.photos import Photo

__all__ = ["Collection", "Hit", "IndexReport", "Photo", "Status"]
