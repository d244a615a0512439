"""Pixels or text to vectors."""

from pictopic.encoders.defaults import DEFAULT_MODEL
from pictopic.encoders.protocol import Encoder
from pictopic.encoders.siglip import load_encoder

__all__ = ["DEFAULT_MODEL", "Encoder", "load_encoder"]
