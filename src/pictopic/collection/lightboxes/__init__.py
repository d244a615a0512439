"""Named lists of photos, and the files in which photos are handed on."""
