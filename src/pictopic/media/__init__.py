"""Files to pixels, metadata and fingerprints."""
