"""Records, puzzle files and pictures as text."""
