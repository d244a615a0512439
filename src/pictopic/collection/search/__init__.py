"""Requests and their ranking, and photos for articles."""
