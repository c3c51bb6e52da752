"""Solving, proving and surveying puzzles."""
