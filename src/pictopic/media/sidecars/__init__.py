"""Keywords into XMP sidecars."""

from pictopic.media.sidecars.writer import SidecarChange, SidecarWriter

__all__ = ["SidecarChange", "SidecarWriter"]
