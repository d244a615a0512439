"""A model's topics as one HTML file that loads nothing."""

from pictopic.corpus.page.writing import write_topic_page

__all__ = ["write_topic_page"]
