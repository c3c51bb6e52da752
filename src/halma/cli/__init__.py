"""The `halma` command. Commands import what is slow to load (Numba, Rich, FastAPI) only when they run."""

from halma.cli.app import main

__all__ = ["main"]
