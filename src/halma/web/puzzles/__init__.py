"""Puzzles as the page meets them: the gallery, links, an attempt in progress, and personal bests."""
