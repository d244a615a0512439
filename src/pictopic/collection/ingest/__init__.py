"""Into the index: scanning, embedding, keyword tables and checking."""
