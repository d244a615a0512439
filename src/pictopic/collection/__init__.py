"""A photo collection and all that can be done with it."""

from pictopic.collection.api.browsing import Group, Scene
from pictopic.collection.collection import Collection
from pictopic.collection.decisions.deciding import Ruling
from pictopic.collection.groups.duplicates import Duplicates
from pictopic.collection.lightboxes.lists import Lightbox
from pictopic.collection.lightboxes.selection import Unavailable
from pictopic.collection.photo_vectors import PhotoVectors
from pictopic.collection.reports import IndexReport, Status, Vocabulary
from pictopic.collection.review.audit import Finding, Findings, Queue
from pictopic.collection.review.keyword_list import ListedKeyword
from pictopic.collection.review.shoots import Occasion, Shoot
from pictopic.collection.review.suggestions import Suggested, Suggestion
from pictopic.collection.review.teaching import Proposal
from pictopic.collection.search.articles.choosing import Illustration
from pictopic.collection.search.completion import Completion
from pictopic.collection.search.facets import Facets, FacetValue
from pictopic.collection.search.ranking import Hit
from pictopic.collection.search.request.reading import Understood
from pictopic.collection.search.request.syntax import quote
from pictopic.collection.search.results import Results
from pictopic.collection.vocabulary.listing import VocabularyTerm
from pictopic.collection.vocabulary.outside import OutsideKeyword
from pictopic.store.photos import Photo

__all__ = [
    "Collection",
    "Completion",
    "Duplicates",
    "FacetValue",
    "Facets",
    "Finding",
    "Findings",
    "Group",
    "Hit",
    "Illustration",
    "IndexReport",
    "Lightbox",
    "ListedKeyword",
    "Occasion",
    "OutsideKeyword",
    "Photo",
    "PhotoVectors",
    "Proposal",
    "Queue",
    "Results",
    "Ruling",
    "Scene",
    "Shoot",
    "Status",
    "Suggested",
    "Suggestion",
    "Unavailable",
    "Understood",
    "Vocabulary",
    "VocabularyTerm",
    "quote",
]
