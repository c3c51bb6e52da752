"""Choosing a move. Numba is loaded by the first search, not by this import."""

from halma.engine.analysis import Analysis, Candidate
from halma.engine.facade import Engine

__all__ = ["Analysis", "Candidate", "Engine"]
