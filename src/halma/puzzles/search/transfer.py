"""What the searches need to know of a transfer puzzle."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from halma.kernel.board import new_struct, to_words
from halma.kernel.jit import Array
from halma.kernel.solver import transfer
from halma.kernel.solver.bands import FAR, mark_profiles, spread
from halma.puzzles.geometry import adjacency, distances, reversals
from halma.puzzles.search.bands import Banding
from halma.puzzles.search.crew import Workers
from halma.puzzles.search.space import Space
from halma.puzzles.search.transfer_taste import Scorer, taste_for
from halma.puzzles.standing import Standing
from halma.rules.cells import Cells
from halma.rules.move import Route

_NO_LIMIT = 1 << 20


class Transfer:
    def __init__(self, standing: Standing) -> None:
        self.standing, self.puzzle = standing, standing.puzzle
        assert self.puzzle.goal is not None
        self.ends = (self.puzzle.start, self.puzzle.goal)
        self.space = Space(self.puzzle)
        self.banding = Banding(self.puzzle, self.space)
        self.rings = [distances(adjacency(self.puzzle), cells) for cells in self.ends]
        self.reflect: Callable[[Array], Array] | None = None
        for symmetry in reversals(self.puzzle)[:1]:
            self.reflect = partial(self.space.reflected, mirror=self.space.mirror(symmetry))
        backwards = replace(self.puzzle, start=self.puzzle.goal, goal=self.puzzle.start)
        self._scorers = (Scorer(self.puzzle, self.space), Scorer(backwards, self.space))

    def load_kernels(self) -> None:
        expander = TransferExpander(self, 0)
        nothing, worker = expander.origin[:0], expander.worker(0)
        expander.expand(0, nothing, nothing)
        mark_profiles(self.space.keys, expander.bands, worker, nothing, expander.distances)
        spread(expander.bands, worker, expander.distances, 0, 0, 0)
        if self.reflect:
            self.reflect(nothing)

    def first_bound(self) -> int:
        """The ring bound of the kernel, from both ends."""
        return max(
            ring - 1 + beyond
            for rings, army in zip(self.rings, reversed(self.ends), strict=True)
            for ring, beyond in zip(sorted((rings[cell] for cell in army), reverse=True), range(1, 257), strict=False)
            if ring
        )

    def guide(self, number: int, seed: int) -> "TransferExpander":
        """For a beam. Unless the puzzle is its own reverse, some beams go from the goal to the start."""
        side = 0 if self.reflect else (number // 2 + seed) % 2
        expander = TransferExpander(self, side)
        self._scorers[side].fill(expander.plan, *taste_for(number, seed))
        return expander

    def offer(self, line: Array) -> None:
        """Take a solution, as rows from the start to the goal."""
        self.standing.offer(self._routes(line))

    def _routes(self, line: Array) -> Iterator[Route]:
        counters = self.puzzle.start
        for row in line[1:]:
            route = next(route for after in self.space.images(row) if (route := self._route(counters, after)))
            counters = counters - {route[0]} | {route[-1]}
            yield route

    def _route(self, before: Cells, after: Cells) -> Route | None:
        if len(before - after) != 1:
            return None
        return self.puzzle.terrain(before).routes(min(before - after)).get(min(after - before))


class TransferExpander(Workers):
    """Makes children on the way from one end (`side` 0 is the start) to the other."""

    most_parents = 1 << 13

    def __init__(self, family: Transfer, side: int) -> None:
        super().__init__(transfer.WORKER)
        self._family, self._side = family, side
        self.origin, self.reflect = family.space.rows(family.ends[side]), family.reflect
        rings = family.rings[1 - side]
        self.plan = new_struct(transfer.PLAN)
        self.plan["rings"], self.plan["ring"] = max(rings.values()) + 1, family.space.by_slot(rings)
        for ceiling in range(1, self.plan["rings"] + 1):
            self.plan["inside"][ceiling] = to_words(cell for cell, ring in rings.items() if ring < ceiling)
        self.aim(None)

    def aim(self, left: int | None, spare: int = 1) -> None:
        """Prune by the ring bound alone."""
        self.plan["left"], self.plan["gap"] = _NO_LIMIT if left is None else left, FAR
        self.bands, self.distances = self._family.banding.finest(1), np.zeros(1, np.uint8)

    def expand(self, thread: int, rows: Array, out: Array) -> int:
        space, worker = self._family.space, self.worker(thread)
        return transfer.expand(space.board, space.keys, self.plan, self.bands, self.distances, worker, rows, out)

    def offer(self, line: Array) -> None:
        self._family.offer(line[::-1] if self._side else line)
