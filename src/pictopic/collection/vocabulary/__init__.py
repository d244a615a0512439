"""A controlled vocabulary: its files, its terms for each photo, and the keywords outside it."""
