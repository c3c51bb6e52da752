"""Cutting a transfer puzzle's board into bands, and distances between the profiles over them."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from math import comb, hypot

import numpy as np

from halma.kernel.board import new_struct
from halma.kernel.jit import Array, Struct
from halma.kernel.solver.bands import BANDS, FAR, MAX_BANDS, REACH, mark_profiles, spread
from halma.kernel.solver.transfer import WORKER
from halma.puzzles.geometry import adjacency, all_hops, all_steps, distances
from halma.puzzles.search.crew import Crew
from halma.puzzles.search.level import charged
from halma.puzzles.search.space import Space
from halma.rules.cells import Cell, coordinates
from halma.rules.puzzle import Puzzle

_AXES = ((1, 0), (0, 1), (1, 1), (1, -1))
_RANKS_PER_CALL = 1 << 18
_LEAST_SHARED_RANKS = 1 << 13


def travel(puzzle: Puzzle) -> tuple[int, int]:
    """How far all counters together must go, along the ranks and along the files."""
    assert puzzle.goal is not None
    across, down = np.sum([*map(coordinates, puzzle.goal)], 0) - np.sum([*map(coordinates, puzzle.start)], 0)
    return int(across), int(down)


def axis_of(puzzle: Puzzle) -> tuple[int, int]:
    """The rank, file or diagonal that is nearest to the army's way."""
    across, down = travel(puzzle)
    return max(_AXES, key=lambda axis: abs(axis[0] * across + axis[1] * down) / hypot(*axis))


def _heights(puzzle: Puzzle, space: Space) -> dict[Cell, int]:
    """The finest bands: lines across the army's way. A row stands for all its images, so they must share a profile."""
    assert puzzle.goal is not None
    x, y = axis_of(puzzle)
    heights = {cell: x * coordinates(cell)[0] + y * coordinates(cell)[1] for cell in puzzle.board}
    if any(travel(puzzle)) and all(heights[s[cell]] == heights[cell] for s in space.symmetries for cell in heights):
        return heights
    gone, ahead = (distances(adjacency(puzzle), cells) for cells in (puzzle.start, puzzle.goal))
    return {cell: gone.get(cell, 0) - ahead.get(cell, 0) for cell in puzzle.board}


class Banding:
    """The ways to cut one board, from a single band up to the finest."""

    def __init__(self, puzzle: Puzzle, space: Space) -> None:
        self._space, self._army = space, len(puzzle.start)
        self._height = height = _heights(puzzle, space)
        self._steps = {(height[start], height[end]) for start, end in all_steps(puzzle)}
        self._hops = {(height[start], height[over], height[end]) for start, over, end in all_hops(puzzle)}
        self._made: dict[int, Struct] = {}
        # The smallest neighbours merge first: they are the corners, where little happens.
        sizes = dict(sorted(Counter(height.values()).items()))
        self._floors = {len(sizes): list(sizes)}
        while len(sizes) > 1:
            low, high = min(pairwise(sizes), key=lambda pair: sizes[pair[0]] + sizes[pair[1]])
            sizes[low] += sizes.pop(high)
            self._floors[len(sizes)] = list(sizes)

    def profiles(self, count: int) -> int:
        return comb(self._army + count - 1, self._army)

    def finest(self, most_profiles: int) -> Struct:
        """The most bands that give no more profiles than this."""
        count = max(n for n in self._floors if n == 1 or (n <= MAX_BANDS and self.profiles(n) <= most_profiles))
        if count not in self._made:
            self._made[count] = self._make(self._floors[count])
        return self._made[count]

    def _make(self, floors: list[int]) -> Struct:
        band = {height: sum(floor <= height for floor in floors) - 1 for height in set(self._height.values())}
        bands = new_struct(BANDS)
        bands["count"], bands["army"] = len(floors), self._army
        bands["of_slot"] = self._space.by_slot({cell: band[height] for cell, height in self._height.items()})
        bands["room"] = np.bincount(bands["of_slot"][self._space.slots], minlength=MAX_BANDS)
        for start, end in self._steps:
            bands["steps"][band[start]] |= 1 << band[end]
        nearby = np.arange(bands["hops"].shape[1])
        for start, over, end in {(band[start], band[over], band[end]) for start, over, end in self._hops}:
            bands["hops"][start] |= (nearby >> (over - start + REACH) & 1) << end
        for index in range(len(floors) - 1):
            bands["terms"][index, : self._army + 2] = [comb(held + index, index + 1) for held in range(self._army + 2)]
        return bands

    def distances(self, crew: Crew, bands: Struct, blocks: Iterable[Array], depth: int) -> Array:
        """How far each profile is from those of some positions; `FAR` if more than `depth`."""
        table = charged(crew.budget, np.full(self.profiles(int(bands["count"])), FAR, np.uint8))
        cursors = [new_struct(WORKER) for _ in range(crew.threads if len(table) > _LEAST_SHARED_RANKS else 1)]
        for block in blocks:
            mark_profiles(self._space.keys, bands, cursors[0], block, table)
            crew.pause()

        def spread_share(distance: int, ranks: range, thread: int) -> None:
            # Profiles at one distance lie close together, so the threads take small pieces in turn.
            piece = -(-len(ranks) // (4 * len(cursors))) if len(cursors) > 1 else len(ranks)
            for first in ranks[thread * piece :: len(cursors) * piece]:
                spread(bands, cursors[thread], table, distance, first, min(first + piece, ranks.stop))

        for distance in range(depth):
            for first in range(0, len(table), stride := _RANKS_PER_CALL * len(cursors)):
                ranks = range(first, min(first + stride, len(table)))
                crew.together(partial(spread_share, distance, ranks), len(cursors))
                crew.pause()
        return table
