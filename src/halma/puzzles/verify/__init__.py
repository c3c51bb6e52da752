"""Checking a result against its puzzle, with the rules and whole numbers alone. No code of the solver is used."""

from halma.puzzles.verify.claims import Verdict, verify

__all__ = ["Verdict", "verify"]
