"""A photo file to pixels."""
