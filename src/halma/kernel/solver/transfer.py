"""The children of transfer positions, less those that a bound or a beam's cutoff rules out."""

import numpy as np

from halma.kernel.bits import drop_lowest, lowest, popcount
from halma.kernel.board import bridges, chain_ends, move_ends
from halma.kernel.jit import Array, Struct, inlined
from halma.kernel.solver.bands import PROFILE_FIELDS, count_bands, rank_change, rank_profile
from halma.kernel.solver.keys import (
    CURSOR_FIELDS,
    TOP_SCORE,
    find_images,
    flip_images,
    key_with,
    tail_of,
    unpack,
    write_row,
)
from halma.kernel.solver.loading import kernel

MOST_ENDS = 63 + 8  # of one counter: its parity class, and its neighbours

PLAN = np.dtype(
    [
        ("left", "i8"),  # the moves that a child has left
        ("gap", "i8"),  # how far a child's profile may be from those of the opposite frontier
        ("rings", "i8"),
        ("ring", "i8", 256),  # each slot's distance from the goal
        ("inside", "i8", (258, 4)),  # the slots of the rings below each
        ("scored", "i8"),  # the rest is for beams
        ("cutoff", "i8"),
        ("lead", "i4", 256),  # a position scores the most of these that a counter has,
        ("worth", "i4", 256),  # and all of these,
        ("pairs", "i2", (256, 256)),  # and these for each two counters
    ],
    align=True,
)
WORKER = np.dtype(
    [
        *CURSOR_FIELDS,
        *PROFILE_FIELDS,
        ("in_ring", "i8", 257),
        ("ceiling", "i8", 257),  # a counter in each ring must end below this ring
        ("score", "i8"),
        ("best_lead", "i8"),
        ("next_lead", "i8"),
        ("field", "i4", 256),  # what one more counter would score on each slot
    ],
    align=True,
)


@inlined
def _find_ceilings(plan: Struct, worker: Struct) -> bool:
    """Turn the ring bound into limits on this position's moves. False if it allows none.

    Seen from the goal, a move ends beside a counter. So it takes j - 1 moves before any counter can
    stand in ring j or beyond, and one more move for each that does.
    """
    for ring in range(plan.rings):
        worker.in_ring[ring] = 0
    for index in range(worker.army):
        worker.in_ring[plan.ring[worker.counters[index]]] += 1
    beyond, ceiling, floor, must_enter = 0, plan.rings, 0, plan.rings
    for ring in range(plan.rings - 1, 0, -1):
        worker.ceiling[ring] = ceiling
        beyond += worker.in_ring[ring]
        excess = ring - 1 + beyond - plan.left
        if excess >= 0:
            ceiling = ring
        if excess > 0 and beyond:
            if excess > 1:
                return False
            floor, must_enter = max(floor, ring), ring
    worker.ceiling[0] = ceiling
    for ring in range(plan.rings if floor else 0):
        worker.ceiling[ring] = must_enter if ring >= floor else 0
    return True


@inlined
def _weigh(plan: Struct, worker: Struct) -> None:
    field = worker.field
    for slot in range(256):
        field[slot] = plan.worth[slot]
    score, best, second = 0, -TOP_SCORE, -TOP_SCORE
    for index in range(worker.army):
        counter = worker.counters[index]
        score += field[counter]
        pairs = plan.pairs[counter]
        for slot in range(256):
            field[slot] += pairs[slot]
        best, second = max(best, plan.lead[counter]), max(second, min(best, plan.lead[counter]))
    worker.score, worker.best_lead, worker.next_lead = score, best, second


@inlined
def _score(plan: Struct, worker: Struct, start: int, end: int) -> int:
    if worker.in_ring[0] + (plan.ring[end] == 0) - (plan.ring[start] == 0) == worker.army:
        return TOP_SCORE
    lead = worker.next_lead if plan.lead[start] == worker.best_lead else worker.best_lead
    change = worker.field[end] - worker.field[start] - plan.pairs[start, end]
    return int(worker.score + change + max(lead, plan.lead[end]))


@inlined
def _children(
    board: Struct, keys: Struct, plan: Struct, bands: Struct, distances: Array, rank: int, worker: Struct, out: Array
) -> int:
    count = nodes = 0
    taken = worker.taken
    for index in range(worker.army):
        start = worker.counters[index]
        ceiling = worker.ceiling[plan.ring[start]]
        if not ceiling:
            continue
        own = start >> 6
        chained = chain_ends(1 << (start & 63), bridges(board, taken, own), board.cells[own] & ~taken[own])
        flip_images(keys, worker, start)
        for parity in range(4):
            ends = move_ends(board, taken, start, chained, parity) & plan.inside[ceiling, parity]
            nodes += popcount(ends)
            while ends:
                end = 64 * parity + lowest(ends)
                ends = drop_lowest(ends)
                score = 0
                if plan.scored:
                    score = _score(plan, worker, start, end)
                    if score < plan.cutoff:
                        continue
                elif distances[rank + rank_change(worker, bands.of_slot[start], bands.of_slot[end])] > plan.gap:
                    continue
                write_row(out[count], key_with(keys, worker, end), tail_of(worker, score))
                count += 1
        flip_images(keys, worker, start)
    worker.nodes += nodes
    return count


@kernel
def expand(
    board: Struct, keys: Struct, plan: Struct, bands: Struct, distances: Array, worker: Struct, rows: Array, out: Array
) -> int:
    """Write children of `rows` from the worker's place on, while `out` has room. Gives their number."""
    count = 0
    while worker.at < len(rows) and count + bands.army * MOST_ENDS <= len(out):
        unpack(keys, rows[worker.at], worker)
        count_bands(bands, worker)
        rank = rank_profile(bands, worker)
        if distances[rank] <= plan.gap + 1 and _find_ceilings(plan, worker):
            find_images(keys, worker)
            if plan.scored:
                _weigh(plan, worker)
            count += _children(board, keys, plan, bands, distances, rank, worker, out[count:])
        worker.nodes += 1
        worker.at += 1
    return count
