"""How a beam judges transfer positions. Nothing here is a bound, and no proof rests on it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from halma.kernel.jit import Array, Struct
from halma.puzzles.geometry import adjacency, reversals
from halma.puzzles.search.bands import travel
from halma.puzzles.search.space import Space
from halma.rules.cells import coordinates
from halma.rules.puzzle import Puzzle

_UNIT = 64  # the score of one counter's going one file forward on a diagonal way


class Taste(NamedTuple):
    forward: float = 0  # each counter's place along the army's way
    lead: float = 0  # the front counter's
    twins: float = 0  # two counters that a reversal swaps: such positions can be left as they were entered
    pull: float = 0  # each counter's nearness to the goal's cells
    spread: float = 0  # the distances between counters; equal to `pull`, it makes the goal the one best position
    home: float = 0  # each counter in the goal
    aside: float = 0
    ladder: float = 0
    touch: float = 0
    knight: float = 0
    turn: int = 0
    noise: float = 0.05


TASTES = [Taste(forward=1, lead=2, twins=4), Taste(pull=2, spread=2, home=1)]


def taste_for(number: int, seed: int) -> tuple[Taste, np.random.Generator]:
    return TASTES[number % len(TASTES)], np.random.default_rng([seed, number])


class Scorer:
    def __init__(self, puzzle: Puzzle, space: Space) -> None:
        self._puzzle, self._space = puzzle, space
        self._points = np.array([coordinates(cell) for cell in space.cells])
        self._index = {cell: index for index, cell in enumerate(space.cells)}

    @cached_property
    def _apart(self) -> Array:
        """The length of the shortest walk between each two cells."""
        apart = np.full((len(self._index),) * 2, 100, np.float32)
        np.fill_diagonal(apart, 0)
        for cell, others in adjacency(self._puzzle).items():
            for other in others:
                slanted = self._puzzle.dirs == 8 and abs(cell - other) in (15, 17)
                apart[self._index[cell], self._index[other]] = 1.4 if slanted else 1
        for via in range(len(apart)):
            np.minimum(apart, apart[:, via, None] + apart[via], out=apart)
        return apart

    def fill(self, plan: Struct, taste: Taste, random: np.random.Generator) -> None:
        puzzle, slots = self._puzzle, self._space.slots
        goal = [self._index[cell] for cell in sorted(puzzle.goal or ())]
        way = np.array(travel(puzzle))
        way = way / max(abs(way).max(), 1)
        height = self._points @ way
        worth = taste.forward * height - taste.pull * self._apart[:, goal].mean(axis=1)
        side = self._points @ [way[1], -way[0]]
        worth -= taste.aside * abs(side - side[goal].mean())
        worth[goal] += taste.home
        worth += random.normal(0, taste.noise, len(slots))
        pairs = taste.spread * self._apart / len(goal)
        d = self._points[:, None] - self._points[None]
        f, s = abs(d @ way), abs(d @ [way[1], -way[0]])
        pairs += (
            taste.ladder * ((f == 4) & (s == 0))
            + taste.touch * ((f == 2) & (s == 0))
            + taste.knight * ((f == 3) & (s == 1))
        )
        if swaps := reversals(puzzle):
            twins = [self._index[swaps[taste.turn % len(swaps)][cell]] for cell in self._space.cells]
            pairs[np.arange(len(slots)), twins] += taste.twins
            pairs = (pairs + pairs.T) / 2
            worth += pairs.diagonal() / 2
            np.fill_diagonal(pairs, 0)
        plan["scored"] = 1
        plan["worth"][slots], plan["lead"][slots] = _UNIT * worth, _UNIT * taste.lead * height
        plan["pairs"][np.ix_(slots, slots)] = _UNIT * pairs
