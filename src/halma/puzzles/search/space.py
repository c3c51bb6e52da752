"""A puzzle's positions as rows of the kernel, and back."""

from collections.abc import Mapping

import numpy as np

from halma.kernel.board import make_board, new_struct, slot_of
from halma.kernel.jit import Array
from halma.kernel.solver.keys import KEYS, reflect
from halma.kernel.solver.transfer import WORKER
from halma.puzzles.geometry import Symmetry, image, symmetries
from halma.rules.cells import Cell, Cells
from halma.rules.puzzle import Puzzle


class Space:
    def __init__(self, puzzle: Puzzle) -> None:
        self.cells = sorted(puzzle.board)
        self.slots = np.array([slot_of(cell) for cell in self.cells])
        self.symmetries = symmetries(puzzle)
        self.width = (len(self.cells) + 63) // 64
        self.board = make_board(puzzle.board, puzzle.dirs, puzzle.steps)
        self.keys = new_struct(KEYS)
        self.keys["width"], self.keys["symmetries"] = self.width, len(self.symmetries)
        self.keys["slots"][: len(self.cells)] = self.slots
        for number, symmetry in enumerate(self.symmetries):
            bits = np.searchsorted(self.cells, [symmetry[cell] for cell in self.cells]).astype(np.int64)
            self.keys["bit"][self.slots, number] = bits
            self.keys["bits"][self.slots, number, bits // 64] = 1 << bits % 64

    def rows(self, counters: Cells) -> Array:
        """One position, as an array of one row."""
        images = np.bitwise_xor.reduce(self.keys["bits"][[slot_of(cell) for cell in counters]])
        return np.array([[*min(images[: len(self.symmetries), : self.width].tolist()), 0]], np.int64)

    def counters(self, row: Array) -> Cells:
        bits = np.unpackbits(row[: self.width].astype("<i8").view(np.uint8), bitorder="little")
        return frozenset(self.cells[bit] for bit in np.flatnonzero(bits))

    def images(self, row: Array) -> list[Cells]:
        """All the positions that a row stands for."""
        counters = self.counters(row)
        return [image(symmetry, counters) for symmetry in self.symmetries]

    def by_slot(self, values: Mapping[Cell, int]) -> Array:
        table = np.zeros(256, np.int64)
        table[self.slots] = [values.get(cell, 0) for cell in self.cells]
        return table

    def mirror(self, symmetry: Symmetry) -> Array:
        return self.by_slot({cell: slot_of(other) for cell, other in symmetry.items()})

    def reflected(self, rows: Array, mirror: Array) -> Array:
        out = np.empty_like(rows)
        reflect(self.keys, mirror, new_struct(WORKER), rows, out)
        return out
