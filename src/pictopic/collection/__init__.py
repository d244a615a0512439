"""A photo collection and all that can be done with it."""

from pictopic.collection.audit import Finding
from pictopic.collection.browsing import Group, Scene
from pictopic.collection.collection import Collection
from pictopic.collection.deciding import Ruling
from pictopic.collection.illustrating import Illustration
from pictopic.collection.reports import IndexReport, Status, Vocabulary
from pictopic.collection.search import Hit
from pictopic.collection.suggestions import Suggested, Suggestion
from pictopic.collection.teaching import Proposal
from pictopic.store.photos import Photo

__all__ = [
    "Collection",
    "Finding",
    "Group",
    "Hit",
    "Illustration",
    "IndexReport",
    "Photo",
    "Proposal",
    "Ruling",
    "Scene",
    "Status",
    "Suggested",
    "Suggestion",
    "Vocabulary",
]
