"""Matches between players, their ratings, and the protocols that outside engines speak."""

from halma.arena.match import Match
from halma.arena.player import Limits
from halma.arena.ratings import Sprt
from halma.arena.standings import Standings

__all__ = ["Limits", "Match", "Sprt", "Standings"]
