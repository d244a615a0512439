"""Image and text vectors from SigLIP and SigLIP 2."""

from pictopic.encoders.siglip.encoder import SiglipEncoder, load_encoder

__all__ = ["SiglipEncoder", "load_encoder"]
