"""Matches, ratings, and adapters for outside engines."""
