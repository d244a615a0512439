"""Keywords into XMP sidecars, or into photos."""

from pictopic.media.sidecars.photo_writer import PhotoWriter
from pictopic.media.sidecars.writer import SidecarChange, SidecarWriter

__all__ = ["PhotoWriter", "SidecarChange", "SidecarWriter"]
