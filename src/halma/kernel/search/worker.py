"""The state of one search thread."""

import numpy as np

from halma.kernel.evaluation.nnue import ACCUMULATOR
from halma.kernel.evaluation.scoring import OBJECTIVE
from halma.kernel.game import MAX_MOVES, MAX_SEATS
from halma.kernel.jit import Struct, inlined

MAX_DEPTH = 40

WORKER = np.dtype(
    [
        ("accumulator", ACCUMULATOR),
        ("objective", OBJECTIVE),
        ("nodes", "i8"),  # moves weighed so far, by the table of gains or by the evaluation
        ("node_limit", "i8"),  # another thread stops this one by lowering it
        ("full_width", "i8"),  # turns off all pruning that can change a score, so that tests can compare with minimax
        ("best_move", "i8"),  # of the position that the last search began at
        ("moves", "i4", (MAX_DEPTH + 1, MAX_MOVES)),  # by ply
        ("scores", "i4", (MAX_DEPTH + 1, MAX_MOVES)),
        # What it has learned of each seat's moves; see `halma.kernel.search.ordering`. All zeros is a fresh start.
        ("shortfalls", "u2", (MAX_SEATS, 1 << 16)),
        ("history", "i2", (MAX_SEATS, 1 << 16)),
        ("unwanted", "i8", (MAX_SEATS, 256, 4)),
    ],
    align=True,
)


@inlined
def must_stop(worker: Struct) -> bool:
    return bool(worker.nodes >= worker.node_limit)
