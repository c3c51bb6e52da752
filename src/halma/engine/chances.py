"""From a score to a chance of winning. `benchmarks/calibration.py` fits the curve to games of self-play."""

import math

from halma.engine.analysis import DECIDED_SCORE
from halma.rules.ruleset import Rules

# The lead that makes the odds e to 1: so much at the finish, and so much more by the root of the moves still to go.
SCALE_AT_FINISH, SCALE_GROWTH = 0.2, 0.25
_MOST_UNPROVED = 0.99


def winning_chance(rules: Rules, score: float, moves_to_go: float) -> float:
    """The chance of the side that has a score, when the leading seat needs `moves_to_go` more. A draw counts half."""
    if abs(score) >= DECIDED_SCORE:
        return float(score > 0)
    odds = math.exp(score / (SCALE_AT_FINISH + SCALE_GROWTH * math.sqrt(max(moves_to_go, 0))))
    return round(min(max(odds / (odds + len(rules.sides) - 1), 1 - _MOST_UNPROVED), _MOST_UNPROVED), 3)
