"""Judging from the game so far how far plans can be trusted.

A plan takes each rival to make its longest move. Against a rival who does, plans win soonest. One who blocks
instead breaks them, and rides on the ladders that they build.
"""

import math
from functools import lru_cache

import numpy as np

from halma.rules.cells import coordinates
from halma.rules.game import Game
from halma.rules.move import Move
from halma.rules.position import Position

_RECENT_PLIES = 24
_NEARLY_LONGEST = 0.75
# Before any evidence, the rivals count as having made so many moves, and this share of them their longest.
_PRIOR_MOVES, _PRIOR_SHARE = 3, 0.8
_FULL_TRUST = 0.85
_SHARES_LONGEST = (0.65, 0.92)  # from no trust to full
_LEADS = (10.0, 20.0)  # likewise: far enough ahead, all that matters is to finish


def longest_move(position: Position) -> Move:
    return max(position.legal_moves, key=lambda move: _gain(position, move))


def trust_in_plans(game: Game, lead: float) -> float:
    """The weight of plans beside the lookahead, from 0 to nearly 1."""
    if game.rules.seats == 4:
        return _FULL_TRUST  # a lookahead sees too few of one's own moves, and fears too much
    recent = list(zip(game.positions, game.moves, strict=False))[-_RECENT_PLIES:]
    longest = [_is_nearly_longest(position, move) for position, move in recent if position.seat != game.position.seat]
    share = (sum(longest) + _PRIOR_MOVES * _PRIOR_SHARE) / (len(longest) + _PRIOR_MOVES)
    return _FULL_TRUST * float(max(np.interp(share, _SHARES_LONGEST, (0, 1)), np.interp(lead, _LEADS, (0, 1))))


@lru_cache(maxsize=256)
def _is_nearly_longest(position: Position, move: Move) -> bool:
    return _gain(position, move) >= _NEARLY_LONGEST * _gain(position, longest_move(position))


def _gain(position: Position, move: Move) -> float:
    if move.is_pass:
        return 0.0
    corner = [0 if far_side else position.rules.size - 1 for far_side in position.rules.corners[position.seat]]
    return math.dist(coordinates(move.start), corner) - math.dist(coordinates(move.end), corner)
