"""The evaluation: a sum of table entries that estimates how many more moves a seat needs.

Each seat sees the board from its own corner, so one set of weights serves them all. A *window* is a
few cells; what stands on them, read as digits, picks its entry. A few more tables see the whole army.
"""

import numpy as np

from halma.kernel.bits import drop_lowest, leading_zeros, lowest, scramble
from halma.kernel.game import GAME, STATE
from halma.kernel.jit import Struct, helper, inlined

ONE_MOVE = 1 << 20  # in the unit of the weights
CELL_DISTANCE = 16
MAX_WINDOWS, MAX_WINDOWS_AT_CELL, MAX_WEIGHTS = 2048, 64, 1 << 23

# The whole-army tables open the weights. Each has a row for every diagonal, counted from home.
ROW = 256
REAR, FRONT, SPREAD, PARITY, ARMY_TABLES_END = (table * 32 * ROW for table in range(5))

NETWORK = np.dtype(
    [
        ("game", GAME),
        ("seen_as", "u1", (4, 256)),  # each slot as the seat sees it
        ("diagonal", "i1", (4, 256)),
        ("distance", "i2", (4, 256)),  # in a straight line to the far corner; a cell is CELL_DISTANCE
        ("target_classes", "i8", (4, 4)),  # how many cells of each parity class a target has
        ("windows", "i8"),
        ("origin", "u4", MAX_WINDOWS),  # each window's entry when it is empty
        # By whose counter it is (0 own, 1 another's) and by cell: the windows, and how far their entries move.
        ("reach", "u1", (2, 256)),
        ("window", "u2", (2, 256, MAX_WINDOWS_AT_CELL)),
        ("stride", "u2", (2, 256, MAX_WINDOWS_AT_CELL)),
        ("weights", "i4", MAX_WEIGHTS),
    ],
    align=True,
)

# The entries that one position picks, kept up to date as counters come and go.
TRACKER = np.dtype(
    [
        ("armies", "i8", (4, 4)),
        ("key", "i8"),
        ("entry", "u4", (4, MAX_WINDOWS)),
        ("window_sum", "i8", 4),
        ("on_diagonal", "i8", (4, 32)),
        ("diagonals", "i8", 4),  # those with a counter, as bits
        ("progress", "i8", 4),  # the sum of the counters' diagonals
        ("in_class", "i8", (4, 4)),
        ("scratch", STATE),
    ],
    align=True,
)


@inlined
def counter_key(seat: int, slot: int) -> int:
    return scramble(256 * seat + slot + 1)


@inlined
def window_change(network: Struct, tracker: Struct, viewer: int, seat: int, slot: int) -> int:
    """What a counter of `seat` on the empty `slot` would add to the windows of `viewer`."""
    whose, cell, change = int(viewer != seat), network.seen_as[viewer, slot], 0
    for index in range(network.reach[whose, cell]):
        entry = tracker.entry[viewer, network.window[whose, cell, index]]
        change += network.weights[entry + network.stride[whose, cell, index]] - network.weights[entry]
    return change


@inlined
def shift_windows(network: Struct, tracker: Struct, viewer: int, seat: int, slot: int, sign: int) -> None:
    whose, cell, change = int(viewer != seat), network.seen_as[viewer, slot], 0
    for index in range(network.reach[whose, cell]):
        window = network.window[whose, cell, index]
        old = tracker.entry[viewer, window]
        new = np.uint32(old + sign * network.stride[whose, cell, index])
        tracker.entry[viewer, window] = new
        change += network.weights[new] - network.weights[old]
    tracker.window_sum[viewer] += change


@inlined
def shift_army(network: Struct, tracker: Struct, seat: int, slot: int, sign: int) -> None:
    diagonal = network.diagonal[seat, slot]
    tracker.on_diagonal[seat, diagonal] += sign
    occupied = int(tracker.on_diagonal[seat, diagonal] > 0)
    tracker.diagonals[seat] = tracker.diagonals[seat] & ~(1 << diagonal) | occupied << diagonal
    tracker.progress[seat] += sign * diagonal
    tracker.in_class[seat, slot >> 6] += sign


@inlined
def _surplus(network: Struct, tracker: Struct, seat: int, parity: int) -> int:
    return int(tracker.in_class[seat, parity] - network.target_classes[seat, parity])


@inlined
def army_entries(network: Struct, tracker: Struct, seat: int, slot: int) -> tuple[int, int, int, int]:
    """The entries of the whole-army tables, with one more counter on `slot` unless that is -1.

    They see the gaps before the rearmost counter and behind the foremost, how far the rest lead the
    rearmost, and how many counters must yet change their parity class by a step.
    """
    diagonals, progress, counters, misplaced = tracker.diagonals[seat], tracker.progress[seat], 0, 0
    if slot >= 0:
        diagonals |= 1 << network.diagonal[seat, slot]
        progress += network.diagonal[seat, slot]
    for parity in range(4):
        added = int(parity == slot >> 6)
        misplaced += max(_surplus(network, tracker, seat, parity) + added, 0)
        counters += tracker.in_class[seat, parity] + added
    rear, front = lowest(diagonals | 1 << 31), 63 - leading_zeros(diagonals | 1)
    return (
        REAR + ROW * rear + (diagonals >> (rear + 1) & 255),
        FRONT + ROW * front + (diagonals << 8 >> front & 255),
        SPREAD + ROW * rear + min((progress - counters * rear) >> 2, 255),
        PARITY + ROW * rear + misplaced,
    )


@inlined
def army_value(network: Struct, tracker: Struct, seat: int, slot: int) -> int:
    rear, front, spread, parity = army_entries(network, tracker, seat, slot)
    return int(network.weights[rear] + network.weights[front] + network.weights[spread] + network.weights[parity])


@inlined
def moves_needed(network: Struct, tracker: Struct, seat: int) -> int:
    return int(tracker.window_sum[seat] + army_value(network, tracker, seat, -1))


@helper
def track(network: Struct, tracker: Struct, state: Struct) -> None:
    """Bring the tracker to `state`, at a cost that grows with their difference."""
    for sign in range(-1, 2, 2):
        for seat in range(network.game.seats):
            for parity in range(4):
                held, wanted = tracker.armies[seat, parity], state.armies[seat, parity]
                changed = held & ~wanted if sign < 0 else wanted & ~held
                tracker.armies[seat, parity] ^= changed
                while changed:
                    slot = 64 * parity + lowest(changed)
                    for viewer in range(network.game.seats):
                        shift_windows(network, tracker, viewer, seat, slot, sign)
                    shift_army(network, tracker, seat, slot, sign)
                    tracker.key ^= counter_key(seat, slot)
                    changed = drop_lowest(changed)
