"""A search engine for photo collections with partial, noisy keywords."""
