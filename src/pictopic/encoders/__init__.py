"""Pixels or text to vectors."""

from pictopic.encoders.protocol import Encoder
from pictopic.encoders.siglip import DEFAULT_MODEL, load_encoder

__all__ = ["DEFAULT_MODEL", "Encoder", "load_encoder"]
