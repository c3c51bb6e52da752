"""The evaluation: how many more moves a seat needs, as a guess from distance and a learned correction.

The correction is a neural network with one hidden layer. Each counter adds a row of weights to the hidden units,
so a move takes one row away and adds another. Each seat sees the board from its own corner, and so one set of
weights serves them all.
"""

import numpy as np

from halma.kernel.bits import drop_lowest, lowest, scramble
from halma.kernel.game import GAME, STATE
from halma.kernel.jit import Struct, helper, inlined
from halma.kernel.play.vectors import UNITS, add, response, subtract

WEIGHT_ONE = 1 << 9
ONE_MOVE = WEIGHT_ONE**2  # in the unit of the estimates
CELL_DISTANCE = 16
NO_DIAGONAL = 31

# The rows of the weights: the outputs, by the plies until the seat's next move; the units' biases; and then a row
# for each cell of each army.
BIASES, FIRST_INPUT = 4, 5
MAX_ROWS = FIRST_INPUT + 4 * 256

# Rows come first in both structs, where they are aligned with the cache's lines.
NETWORK = np.dtype(
    [
        ("weights", "i2", (MAX_ROWS, UNITS)),
        ("row", "u2", (4, 4, 256)),  # by viewer, the counter's seat, and its slot
        ("game", GAME),
        ("diagonal", "i1", (4, 256)),  # counted from the seat's home
        ("distance", "i2", (4, 256)),  # in a straight line to the far corner; a cell is CELL_DISTANCE
        ("cost", "i4", (4, 256)),  # the guess adds these for the seat's counters,
        ("rear_cost", "i4", NO_DIAGONAL + 1),  # and this for the diagonal of the rearmost
    ],
    align=True,
)

# Each viewer's hidden units for one position, kept up to date as counters come and go.
TRACKER = np.dtype(
    [
        ("units", "i2", (4, UNITS)),  # without their biases
        ("lifted", "i2", (4, UNITS)),  # with their biases, and without the counter that moves
        ("armies", "i8", (4, 4)),
        ("key", "i8"),
        ("scratch", STATE),
    ],
    align=True,
)


@inlined
def counter_key(seat: int, slot: int) -> int:
    return scramble(256 * seat + slot + 1)


@inlined
def output_row(network: Struct, viewer: int, mover: int) -> int:
    return int((viewer - mover) & (network.game.seats - 1))


@inlined
def survey(network: Struct, state: Struct, seat: int) -> tuple[int, int, int]:
    """The cost of a seat's counters, and the diagonals of its last two."""
    cost, last, last_but_one = 0, NO_DIAGONAL, NO_DIAGONAL
    for parity in range(4):
        counters = state.armies[seat, parity]
        while counters:
            slot = 64 * parity + lowest(counters)
            diagonal = network.diagonal[seat, slot]
            cost += network.cost[seat, slot]
            last, last_but_one = min(last, diagonal), min(last_but_one, max(last, diagonal))
            counters = drop_lowest(counters)
    return cost, last, last_but_one


@inlined
def guess(network: Struct, state: Struct, seat: int) -> int:
    cost, last, _ = survey(network, state, seat)
    return int(cost + network.rear_cost[last])


@inlined
def moves_needed(network: Struct, tracker: Struct, state: Struct, seat: int) -> int:
    """The estimate for `state`, which the tracker must be at."""
    outputs = network.weights[output_row(network, seat, state.seat)]
    return guess(network, state, seat) + response(tracker.units[seat], network.weights[BIASES], outputs)


@inlined
def lift(network: Struct, tracker: Struct, viewer: int, seat: int, slot: int) -> None:
    lifted = tracker.lifted[viewer]
    add(tracker.units[viewer], network.weights[BIASES], lifted)
    subtract(lifted, network.weights[network.row[viewer, seat, slot]], lifted)


@inlined
def correction_after(network: Struct, tracker: Struct, viewer: int, seat: int, slot: int) -> int:
    """The correction once `seat` has put the lifted counter down on `slot`."""
    outputs = network.weights[output_row(network, viewer, seat + 1)]
    return response(tracker.lifted[viewer], network.weights[network.row[viewer, seat, slot]], outputs)


@inlined
def _toggle(network: Struct, tracker: Struct, seat: int, slot: int, arrives: bool) -> None:
    tracker.key ^= counter_key(seat, slot)
    for viewer in range(network.game.seats):
        units, weights = tracker.units[viewer], network.weights[network.row[viewer, seat, slot]]
        if arrives:
            add(units, weights, units)
        else:
            subtract(units, weights, units)


@helper
def track(network: Struct, tracker: Struct, state: Struct) -> None:
    """Bring the tracker to `state`, at a cost that grows with their difference."""
    for seat in range(network.game.seats):
        for parity in range(4):
            wanted = state.armies[seat, parity]
            changed = tracker.armies[seat, parity] ^ wanted
            tracker.armies[seat, parity] = wanted
            while changed:
                bit = lowest(changed)
                _toggle(network, tracker, seat, 64 * parity + bit, wanted >> bit & 1 == 1)
                changed = drop_lowest(changed)


@inlined
def clear(tracker: Struct) -> None:
    """Empty the tracker's board, as is needed once the weights have changed."""
    tracker.key = 0
    for seat in range(4):
        subtract(tracker.units[seat], tracker.units[seat], tracker.units[seat])
        for parity in range(4):
            tracker.armies[seat, parity] = 0
