"""The threads of a search, and the batches in which they expand a level.

Each batch takes some hundredths of a second. Between batches Python is in charge: it counts, checks
the limits, and may let another search have a turn.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, wait
from typing import Protocol, TypeVar

import numpy as np

from halma.kernel.board import new_struct
from halma.kernel.jit import Array, Struct
from halma.puzzles.budget import Budget
from halma.puzzles.search.level import charged

Done = TypeVar("Done")

_BUFFER_ROWS = 1 << 15
_LEAST_SHARE = 256  # fewer parents are not worth waking a thread for


class Expander(Protocol):
    """One family's kernel, with all that it needs bound to it."""

    plan: Struct
    most_parents: int  # in one call

    def worker(self, thread: int) -> Struct: ...

    def expand(self, thread: int, rows: Array, out: Array) -> int: ...


class Workers:
    """The part of an expander that gives each thread a struct of its own."""

    def __init__(self, layout: np.dtype[np.void]) -> None:
        self._workers: dict[int, Struct] = defaultdict(lambda: new_struct(layout))

    def worker(self, thread: int) -> Struct:
        return self._workers[thread]


class Crew:
    def __init__(self, budget: Budget, pool: Executor, width: int, pause: Callable[[], None]) -> None:
        self.budget, self.width, self.pause = budget, width, pause
        self._pool = pool
        shape = (_BUFFER_ROWS, width + 1)
        # Many threads must not spend a small allowance on their buffers alone.
        self.threads = max(1, min(budget.threads, budget.room // (16 * 8 * shape[0] * shape[1])))
        self._buffers = [charged(budget, np.empty(shape, np.int64)) for _ in range(self.threads)]

    def together(self, work: Callable[[int], Done], count: int) -> list[Done]:
        """Call `work` with 0 to `count - 1`, each in a thread."""
        others = [self._pool.submit(work, thread) for thread in range(1, count)]
        try:
            return [work(0), *(other.result() for other in others)]
        finally:
            wait(others)

    def children(self, expander: Expander, blocks: Iterable[Array], size: int) -> Iterator[Array]:
        """The children of a level of `size` rows, with repeats, a batch at a time."""
        shares = self._shares(blocks, max(_LEAST_SHARE, min(expander.most_parents, -(-size // self.threads))))
        in_hand: dict[int, Array] = {}
        while True:
            for thread in range(self.threads):
                if thread not in in_hand and (share := next(shares, None)):
                    worker = expander.worker(thread)
                    worker["at"], worker["first"], in_hand[thread] = 0, *share
            if not in_hand:
                return
            yield self._batch(expander, in_hand)
            self.pause()

    def _batch(self, expander: Expander, in_hand: dict[int, Array]) -> Array:
        busy = list(in_hand)

        def expand(index: int) -> Array:
            out = self._buffers[busy[index]]
            return out[: expander.expand(busy[index], in_hand[busy[index]], out)]

        found = self.together(expand, len(busy))
        for thread in busy:
            worker = expander.worker(thread)
            self.budget.positions += int(worker["nodes"])
            worker["nodes"] = 0
            if worker["at"] == len(in_hand[thread]):
                del in_hand[thread]
        return np.concatenate(found)

    @staticmethod
    def _shares(blocks: Iterable[Array], most: int) -> Iterator[tuple[int, Array]]:
        first = 0
        for block in blocks:
            size = -(-len(block) // -(-len(block) // most))
            yield from ((first + at, block[at : at + size]) for at in range(0, len(block), size))
            first += len(block)
