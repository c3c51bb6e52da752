"""Searches, in processes of their own: neither a compilation nor a long solve can hold up the server."""
