"""Sharing a game's clock among its moves."""

from halma.rules.cells import coordinates
from halma.rules.position import Position

_RESERVE_MOVES = 8
_OVERHEAD_SECONDS = 0.02


def time_for_move(position: Position, remaining: float, increment: float = 0.0) -> float:
    """The seconds to spend now, with `remaining` on the clock and `increment` added after each move."""
    rules = position.rules
    right, bottom = rules.corners[position.seat]
    far_file, far_rank = (0 if right else rules.size - 1), (0 if bottom else rules.size - 1)
    outside = [coordinates(cell) for cell in position.armies[position.seat] - rules.targets[position.seat]]
    distance = sum(abs(file - far_file) + abs(rank - far_rank) for file, rank in outside)
    # Good play gains about eight diagonals a move with eight directions, and half that with four.
    moves_left = distance / rules.dirs + _RESERVE_MOVES
    share = min(remaining / moves_left + 0.8 * increment, remaining / 2)
    return max(share - _OVERHEAD_SECONDS, share / 4, 0.001)
