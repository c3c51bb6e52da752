"""The race to the target in plain Python. It needs no compiling, and does not change when the engine does."""

import heapq
import math
from collections.abc import Iterator
from functools import lru_cache

from halma.rules.cells import Cell, Cells
from halma.rules.move import Move
from halma.rules.movement import Terrain
from halma.rules.position import Position
from halma.rules.ruleset import Rules

_BEAM_WIDTH = 12
_MOST_MOVES = 200
# Entering the target is a gain even where it comes no nearer to the corner.
_OUTSIDE = 0.5
# A gain on the next move counts for less than one now, since the opponent may spoil it.
_LATER = 0.8


def distances(position: Position, seat: int) -> dict[Cell, float]:
    """For each cell, how far it is in straight lines to the far corner, by way of a free cell of the target.

    The detour matters at the very end, when the last free cell may lie to one side.
    """
    target = position.rules.targets[seat]
    return _distances(position.rules, seat, target - position.taken or target - position.armies[seat] or target)


@lru_cache(maxsize=1024)
def _distances(rules: Rules, seat: int, free: Cells) -> dict[Cell, float]:
    return {
        cell: rules.geometry.views[seat].distance[cell]
        if cell in rules.targets[seat]
        else min(_by_way_of(rules, seat, hole)[cell] for hole in free) + _OUTSIDE
        for cell in rules.board
    }


@lru_cache(maxsize=1024)
def _by_way_of(rules: Rules, seat: int, hole: Cell) -> dict[Cell, float]:
    points, rest = rules.geometry.points, rules.geometry.views[seat].distance[hole]
    return {cell: math.dist(points[cell], points[hole]) + rest for cell in rules.board}


def quick_move(position: Position) -> Move:
    """A win in one, or else the first of the best pair of own moves. It takes a few milliseconds."""
    rules, seat, moves = position.rules, position.seat, position.legal_moves
    if len(moves) == 1:
        return moves[0]
    distance = distances(position, seat)

    def gain(start: Cell, end: Cell) -> float:
        return distance[start] ** 2 - distance[end] ** 2

    def with_sequel(move: Move) -> float:
        army, taken = (cells - {move.start} | {move.end} for cells in (position.armies[seat], position.taken))
        sequel = max((gain(*ends) for ends in _moves(rules, army, taken)), default=0)
        return gain(move.start, move.end) + _LATER * sequel

    wins = (move for move in moves if move.end in rules.targets[seat] and position.play_unchecked(move).arrived(seat))
    promising = heapq.nlargest(_BEAM_WIDTH, moves, key=lambda move: gain(move.start, move.end))
    forward = [move for move in promising if gain(move.start, move.end) > 0]
    return next(wins, None) or max(forward or promising, key=with_sequel)


def moves_to_go(position: Position, seat: int) -> int:
    """The moves in which a narrow beam search brings a seat in, alone on the board. The fewest may be fewer."""
    rules, army = position.rules, position.armies[seat]
    target = rules.targets[seat]
    beam, seen = [army], {army}
    for count in range(_MOST_MOVES):
        if any(army <= target for army in beam):
            return count
        children: list[tuple[float, Cell, Cell, int]] = []
        for index, army in enumerate(beam):
            distance = _distances(rules, seat, target - army)
            # Squares weigh the rearmost counters most, which keeps the army together.
            total = sum(distance[cell] ** 2 for cell in army)
            for start, end in _moves(rules, army, army):
                if army - target == {start} and end in target:
                    return count + 1
                children.append((total + distance[end] ** 2 - distance[start] ** 2, start, end, index))
        best = (beam[index] - {start} | {end} for _, start, end, index in heapq.nsmallest(4 * _BEAM_WIDTH, children))
        beam = [army for army in dict.fromkeys(best) if army not in seen][:_BEAM_WIDTH]
        seen.update(beam)
    return _MOST_MOVES


def _moves(rules: Rules, army: Cells, taken: Cells) -> Iterator[tuple[Cell, Cell]]:
    """The start and end of each move of an army."""
    terrain = Terrain(rules.board, rules.dirs, taken, long_hops=rules.long_hops)
    return ((start, end) for start in army for end in terrain.routes(start))
