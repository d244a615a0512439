"""What EXIF, IPTC, XMP and sidecars say of a photo."""
