"""Documents to a saved topic model with its vocabulary and collocations."""

from pictopic.corpus.counted import Corpus
from pictopic.corpus.documents import ColumnNames, Document, Documents
from pictopic.corpus.model import TopicModel

__all__ = ["ColumnNames", "Corpus", "Document", "Documents", "TopicModel"]
