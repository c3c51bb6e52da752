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
from halma.puzzles.search.transfer_taste import GATHERING, LEEWAY, MARCHING, PRESSING, Scorer, Taste
from halma.puzzles.standing import Standing
from halma.rules.cells import Cells
from halma.rules.move import Route

_NO_LIMIT = 1 << 20
_TRIAL_BEAMS = 6
_LONG_WAY = 8  # cells between the start and the goal
_VARIETY = 0.25  # of the leeway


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
        self._tastes = (MARCHING[self.puzzle.dirs], GATHERING, PRESSING)
        self.best_taste: Taste | None = None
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

    def guide(self, number: int, random: np.random.Generator, keep: int = 0) -> "TransferExpander":
        """For a beam, which may `keep` some moves at one end of the best solution.

        Beams take the tastes in turn and, unless the puzzle is its own reverse, the two directions. On
        a long way one taste is far the best, so wide beams hold to the one that found the best solution.
        """
        taste = self._tastes[(random.integers(len(self._tastes)) if keep else number) % len(self._tastes)]
        if number >= _TRIAL_BEAMS and min(self.rings[1][cell] for cell in self.puzzle.start) >= _LONG_WAY:
            taste = self.best_taste or taste
        vector = taste.vector()
        vector += _VARIETY * (2 if keep else 1) * random.normal(0, LEEWAY.vector()) * (vector != 0)
        side = int(random.integers(2)) if keep else 0 if self.reflect else number // 2 % 2
        expander = self.scoring(Taste.of(vector), random, side)
        expander.taste = taste
        if keep and (routes := self.standing.routes):
            split = len(routes) - keep if side else keep
            expander.kept, expander.reflect = routes[split:] if side else routes[:split], None
            expander.origin = self.space.rows(self.puzzle.replay(routes[:split])[-1])
        return expander

    def scoring(self, taste: Taste, random: np.random.Generator, side: int = 0) -> "TransferExpander":
        expander = TransferExpander(self, side)
        self._scorers[side].fill(expander.plan, taste, random)
        return expander

    def routes(self, line: Array, counters: Cells) -> Iterator[Route]:
        """The moves along a line of rows, the first of which stands for `counters`."""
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
    taste: Taste | None = None  # before it was varied

    def __init__(self, family: Transfer, side: int) -> None:
        super().__init__(transfer.WORKER)
        self._family, self._side = family, side
        self.origin, self.reflect = family.space.rows(family.ends[side]), family.reflect
        self.kept: list[Route] = []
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

    def skipped_moves(self) -> bool:
        return False

    def offer(self, line: Array) -> None:
        """Take the rows from the origin to the other end."""
        family = self._family
        outward = _backwards(self.kept) if self._side else self.kept
        counters = family.ends[self._side]
        for route in outward:
            counters = counters - {route[0]} | {route[-1]}
        outward = [*outward, *family.routes(line, counters)]
        if family.standing.offer(_backwards(outward) if self._side else outward):
            family.best_taste = self.taste


def _backwards(routes: list[Route]) -> list[Route]:
    return [route[::-1] for route in reversed(routes)]
