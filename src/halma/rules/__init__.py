"""The game and its puzzles in plain Python, short enough to check by eye."""
