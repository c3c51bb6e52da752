"""What the searches need to know of a capture puzzle."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from halma.kernel.board import CELL_OF_SLOT, new_struct, slot_of, to_words
from halma.kernel.jit import Array, Struct
from halma.kernel.solver import capture
from halma.puzzles.geometry import adjacency, all_hops, distances, image
from halma.puzzles.search.crew import Workers
from halma.puzzles.search.merson import merson_regions
from halma.puzzles.search.space import Space
from halma.puzzles.standing import Standing
from halma.rules.cells import coordinates
from halma.rules.move import Route

_NO_LIMIT = 1 << 30
_MEMO_ROWS = 1 << 15
_HOPS_PER_COUNTER = 40  # in a beam that is full
_UNIT = 64  # scores are whole numbers
# Against a counter's cost of 1: that of its distance, and that of a move which is sure to be needed.
_TASTES = ((0.5, 1), (1.5, 1), (0.15, 2))


class Capture:
    def __init__(self, standing: Standing) -> None:
        self.standing, self.puzzle = standing, standing.puzzle
        self.space = Space(self.puzzle)
        self._regions = merson_regions(self.puzzle)[: capture.MAX_REGIONS]

    def load_kernels(self) -> None:
        expander = CaptureExpander(self, new_struct(capture.PLAN))
        expander.expand(0, expander.origin[:0], expander.origin[:0])

    def first_bound(self) -> int:
        return 1

    def plan(self, random: np.random.Generator | None = None) -> Struct:
        """The puzzle's hops and bounds. `random` shuffles the order in which hops are tried."""
        puzzle, plan, hops = self.puzzle, new_struct(capture.PLAN), all_hops(self.puzzle)
        if random:
            random.shuffle(hops)
        prey: list[set[int]] = [set() for _ in range(4)]
        for start, over, landing in hops:
            slot = slot_of(start)
            way = plan["ways"][slot]
            plan["over"][slot, way], plan["landing"][slot, way] = slot_of(over), slot_of(landing)
            plan["ways"][slot] += 1
            prey[slot // 64].add(over)
        plan["prey"] = [to_words(cells) for cells in prey]
        plan["anywhere"], plan["goal"] = puzzle.goal is None, to_words(puzzle.goal or ())
        plan["goal_size"], plan["may_end"] = len(puzzle.goal or [0]), puzzle.goal is None or plan["goal"] != 0
        if not puzzle.steps:
            plan["least"] = np.bincount([slot_of(cell) // 64 for cell in puzzle.goal or ()], minlength=4)
        plan["regions"] = len(self._regions)
        for index, region in enumerate(self._regions):
            plan["region"][index] = to_words(region)
            sweeps = (plan["may_end"][own := slot_of(cell) // 64] and region - {cell} <= prey[own] for cell in region)
            plan["may_start_last"][index] = plan["goal_size"] > 1 or any(sweeps) or (puzzle.steps and len(region) == 1)
        return plan

    def guide(self, number: int, random: np.random.Generator, keep: int = 0) -> "CaptureExpander":
        """For a beam, which may `keep` the first moves of the best solution.

        Each counter costs something, and more the further it is from where the last should be.
        """
        puzzle = self.puzzle
        points = np.array([coordinates(cell) for cell in self.space.cells])
        if puzzle.goal:
            rings = distances(adjacency(puzzle), puzzle.goal)
            far = np.array([rings.get(cell, 0) for cell in self.space.cells], float)
        else:
            far = np.hypot(*(points - np.mean([coordinates(cell) for cell in puzzle.start], axis=0)).T)
        pull, move_cost = _TASTES[random.integers(len(_TASTES)) if keep else number % len(_TASTES)]
        worth = -1 - pull * far**2 / max(far.max(), 1) + random.normal(0, 0.03, len(far))
        if puzzle.goal and len(puzzle.goal) > 1:
            worth[far == 0] += 1.5
        plan = self.plan(random)
        plan["scored"], plan["move_cost"], plan["worth"][self.space.slots] = 1, _UNIT * move_cost, _UNIT * worth
        return CaptureExpander(self, plan, (self.standing.routes or [])[:keep])


class CaptureExpander(Workers):
    most_parents = 1 << 13
    reflect: Callable[[Array], Array] | None = None

    def __init__(self, family: Capture, plan: Struct, kept: Iterable[Route] = ()) -> None:
        super().__init__(capture.WORKER)
        self._family, self.plan, self.kept = family, plan, list(kept)
        self._counters = family.puzzle.replay(self.kept)[-1]
        self.origin = family.space.rows(self._counters)
        self._memos: dict[int, Array] = {}
        self._allowances: list[int] = []  # of each level

    def aim(self, left: int | None, spare: int = 1) -> None:
        allowance = _HOPS_PER_COUNTER * max(spare, 1) if self.plan["scored"] else 1 << 62
        self._allowances.append(allowance)
        self.plan["left"], self.plan["allowance"] = _NO_LIMIT if left is None else left, allowance
        self.plan["stamp"] += 1

    def expand(self, thread: int, rows: Array, out: Array) -> int:
        if thread not in self._memos:
            self._memos[thread] = np.zeros((_MEMO_ROWS, capture.MEMO_WORDS), np.int64)
        space = self._family.space
        return capture.expand(space.board, space.keys, self.plan, self._memos[thread], self.worker(thread), rows, out)

    def skipped_moves(self) -> bool:
        return any(self.worker(thread)["skipped"] for thread in self._memos)

    def offer(self, line: Array) -> None:
        """Take a solution, as rows from the origin to the goal."""
        self._family.standing.offer([*self.kept, *self._routes(line)])

    def _routes(self, line: Array) -> Iterator[Route]:
        puzzle, space = self._family.puzzle, self._family.space
        counters = self._counters
        for depth in range(len(line) - 1):
            stored = space.counters(line[depth])
            symmetry = next(symmetry for symmetry in space.symmetries if image(symmetry, stored) == counters)
            route = tuple(symmetry[cell] for cell in self._trace(line, depth))
            counters = puzzle.play(counters, route)
            yield route

    def _trace(self, line: Array, depth: int) -> Route:
        """Rows hold no routes, so walk a parent's chains again until its child turns up."""
        plan, space = self.plan.copy(), self._family.space
        plan["tracing"], plan["cutoff"], plan["left"] = 1, -_NO_LIMIT, len(line) - depth - 2
        plan["wanted"][: space.width] = line[depth + 1, :-1]
        tracer = CaptureExpander(self._family, plan)
        if plan["scored"]:
            plan["allowance"] = self._allowances[depth]
        worker, out = tracer.worker(0), np.empty((16, space.width + 1), np.int64)
        while not tracer.expand(0, line[depth : depth + 1], out):
            assert worker["at"] == 0, "a child must be among its parent's children"
        return tuple(CELL_OF_SLOT[slot] for slot in worker["route"][: worker["depth"]])
