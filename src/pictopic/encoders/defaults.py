"""The models that pictopic uses unless it is given another."""

DEFAULT_MODEL = "google/siglip2-base-patch16-224"
ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

REVISIONS = {
    DEFAULT_MODEL: "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    ENGLISH_MODEL: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL_MODEL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
"""Commits on the hub. Stored vectors would not compare with those of a later upload."""


def default_sentence_model(language: str) -> str:
    return ENGLISH_MODEL if language == "en" else MULTILINGUAL_MODEL
