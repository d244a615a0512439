"""What EXIF, IPTC, XMP and sidecars say of a photo."""

READER_VERSION = 1
"""Raise it when the same file would be read differently. The next scan then reads all again."""
