"""Wrong and missing keywords: audit, suggestions, synonyms and teaching."""
