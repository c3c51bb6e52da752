"""Games as the server keeps them: who sits where, on disk, live, and with computers that move."""
