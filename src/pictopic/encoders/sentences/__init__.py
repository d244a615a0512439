"""Sentence vectors from a small BERT."""

from pictopic.encoders.defaults import ENGLISH_MODEL, MULTILINGUAL_MODEL, default_sentence_model
from pictopic.encoders.sentences.encoder import BertEncoder, SentenceEncoder, load_sentence_encoder

__all__ = [
    "ENGLISH_MODEL",
    "MULTILINGUAL_MODEL",
    "BertEncoder",
    "SentenceEncoder",
    "default_sentence_model",
    "load_sentence_encoder",
]
