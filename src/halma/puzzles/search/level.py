"""The positions at one depth of a search."""

import weakref
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from halma.kernel.jit import Array
from halma.kernel.solver.keys import PARENT_MASK
from halma.puzzles.budget import Budget

BLOCK_ROWS = 1 << 16


def charged(budget: Budget, array: Array) -> Array:
    """Count an array against the memory limit for as long as it lives."""
    budget.reserve(array.nbytes)
    weakref.finalize(array, budget.release, array.nbytes)
    return array


def in_blocks(*arrays: Array) -> Iterator[Array]:
    """Pieces small enough that work on one holds up nothing."""
    return (rows[at : at + BLOCK_ROWS] for rows in arrays for at in range(0, len(rows), BLOCK_ROWS))


class Level:
    """Rows in blocks, so that a level grows without being copied."""

    def __init__(self, budget: Budget, blocks: Iterable[Array] = ()) -> None:
        self._budget = budget
        self._blocks: list[Array] = []
        self._size = 0
        for block in blocks:
            self.add(block)

    def add(self, rows: Array) -> None:
        self._size += len(rows)
        if self._blocks and len(self._blocks[-1]) + len(rows) <= BLOCK_ROWS // 2:
            rows = np.concatenate([self._blocks.pop(), rows])
        if len(rows):
            self._blocks.append(charged(self._budget, rows))

    def blocks(self) -> Iterator[Array]:
        return in_blocks(*self._blocks)

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: int) -> Array:
        for block in self._blocks:
            if index < len(block):
                return np.array(block[index])
            index -= len(block)
        raise IndexError(index)


def find_row(blocks: Iterable[Array], row: Array) -> Array | None:
    """The row that has the same key as `row`."""
    for block in blocks:
        if len(same := block[(block[:, :-1] == row[:-1]).all(axis=1)]):
            return np.array(same[0])
    return None


def ancestry(levels: Sequence[Level | Array], row: Array) -> Array:
    """The rows from the first level down to `row`, whose parent is in the last of `levels`."""
    line = [row]
    for level in reversed(levels):
        line.append(level[int(line[-1][-1]) & PARENT_MASK])
    return np.array(line[::-1])
