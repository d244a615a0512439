"""Text to sentences, words and phrases; a web page to its main text."""

from pictopic.text.cleaning import fold, normalise, strip_markup
from pictopic.text.languages import detect_language
from pictopic.text.pages import PAGE_SUFFIXES, read_page
from pictopic.text.splitting import passages, sentences
from pictopic.text.words import Analyzer

__all__ = [
    "PAGE_SUFFIXES",
    "Analyzer",
    "detect_language",
    "fold",
    "normalise",
    "passages",
    "read_page",
    "sentences",
    "strip_markup",
]
