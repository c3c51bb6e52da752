"""Static scores for all the moves of a position at once, which is the step that every search repeats.

A score is how far the searching side is ahead, in units of `MOVE`. It turns the evaluation of each seat into one
number, by the weights of an `OBJECTIVE`.
"""

import numpy as np

from halma.kernel.bits import drop_lowest, lowest, popcount
from halma.kernel.evaluation.nnue import (
    ONE_MOVE,
    army_terms,
    correction_after,
    evaluate,
    handwritten_estimate,
    lift,
    update,
)
from halma.kernel.game import DRAWN, MAX_SEATS, OPEN, PASS, copy_state, is_out, list_moves, play
from halma.kernel.jit import Array, Struct, helper, inlined, kernel

MOVE = 1 << 10  # one move as a score; as an evaluation it is ONE_MOVE
WIN = 1 << 28
DECIDED = WIN // 2  # scores above this, or below its negative, are won or lost games
FULL_WEIGHT = 16  # a seat weight of 1, in fixed point
_TO_SCORE = 12  # the shift from ONE_MOVE * FULL_WEIGHT to MOVE

# What a search maximises: the sum, over the seats, of `seat_weight` times the turn in which the seat should arrive.
OBJECTIVE = np.dtype(
    [
        ("seat", "i8"),  # the one that searches
        ("seat_weight", "i8", MAX_SEATS),  # below 0 for its side, and above for a rival that is worth delaying
        ("offset", "i8"),  # makes the score of a level race 0
        ("most_retreat", "i8"),  # moves that lose more diagonals than this are pruned
        ("deadline_penalty", "i8", (MAX_SEATS, 256)),  # for a counter in a foreign yard, in units of ONE_MOVE
    ],
    align=True,
)


@inlined
def is_ours(game: Struct, objective: Struct, seat: int) -> bool:
    """Whether a seat is on the searching side."""
    return bool(game.side[objective.seat] >> seat & 1)


@inlined
def entries_needed(game: Struct, state: Struct, seat: int) -> int:
    """A lower bound on the moves into a seat's target, its own or others', before it can have arrived."""
    outside = inside = holes = 0
    for parity in range(4):
        outside += popcount(state.armies[seat, parity] & ~game.target[seat, parity])
        inside += popcount(state.armies[seat, parity] & game.target[seat, parity])
        holes += popcount(game.target[seat, parity] & ~state.taken[parity])
    return min(outside, max(holes, int(game.enough - inside)))


@inlined
def _may_end(game: Struct, state: Struct) -> bool:
    """False only if no move can end the game."""
    near = state.turn >= min(game.deadline, game.limit)
    for seat in range(game.seats):
        near |= entries_needed(game, state, seat) <= 1
    return bool(near)


@helper
def play_for(game: Struct, objective: Struct, state: Struct, move: int) -> int:
    """`play`, but the others have also won once the searching side is out."""
    verdict = play(game, state, move)
    others = (1 << game.seats) - 1 - game.side[objective.seat]
    return int(others) if verdict == OPEN and is_out(state, objective.seat) else verdict


@inlined
def _terminal_score(game: Struct, objective: Struct, state: Struct, verdict: int, estimate: int) -> int:
    """The score of a move from `state` that ends the game. It prefers early wins, and late and narrow losses."""
    if verdict == DRAWN:
        return 0
    ply = int(state.turn * game.seats + state.seat)
    if verdict >> objective.seat & 1:
        return WIN - 64 * ply
    return -WIN + 64 * ply + min(max(estimate >> 9, -63), 0)


@inlined
def _deadline_penalty(game: Struct, objective: Struct, state: Struct, seat: int) -> int:
    total = 0
    for parity in range(4):
        late = state.armies[seat, parity] & game.foreign[seat, parity]
        while late:
            total += objective.deadline_penalty[seat, 64 * parity + lowest(late)]
            late = drop_lowest(late)
    return total


@inlined
def diagonals_gained(network: Struct, seat: int, move: int) -> int:
    """How many diagonals a move goes forward."""
    return int(network.advance[seat, move & 255] - network.advance[seat, move >> 8])


@helper
def _forward_moves(network: Struct, objective: Struct, state: Struct, moves: Array) -> int:
    """`list_moves` without those that retreat too far, unless all do."""
    count, kept = list_moves(network.game, state, state.seat, moves), 0
    for index in range(count):
        if diagonals_gained(network, state.seat, moves[index]) >= -objective.most_retreat:
            moves[kept] = moves[index]
            kept += 1
    return kept if kept else count


@inlined
def _shared_part(network: Struct, objective: Struct, state: Struct) -> int:
    """The part of the sum that no move changes: turns played, penalties so far, and the other seats' distances."""
    total = 0
    for seat in range(network.game.seats):
        if objective.seat_weight[seat]:
            needed = (state.turn + (seat <= state.seat)) * ONE_MOVE
            needed += _deadline_penalty(network.game, objective, state, seat)
            needed += handwritten_estimate(network, state, seat) if seat != state.seat else 0
            total += objective.seat_weight[seat] * needed
    return total


@inlined
def _move_part(
    network: Struct, accumulator: Struct, objective: Struct, seat: int, move: int, terms: tuple[int, int, int]
) -> int:
    """The rest of the sum, once the counter that moves has been lifted. `terms` is the mover's `army_terms`."""
    start, end = move >> 8, move & 255
    cost, last, last_but_one = terms
    if move != PASS:
        last = min(last_but_one if network.advance[seat, start] == last else last, network.advance[seat, end])
    cost += network.cost[seat, end] - network.cost[seat, start]
    cost += objective.deadline_penalty[seat, end] - objective.deadline_penalty[seat, start]
    total = objective.seat_weight[seat] * (cost + network.rear_cost[last])
    for viewer in range(network.game.seats):
        if objective.seat_weight[viewer]:
            total += objective.seat_weight[viewer] * correction_after(network, accumulator, viewer, seat, end)
    return int(total)


@helper
def estimate_moves(
    network: Struct, accumulator: Struct, objective: Struct, state: Struct, moves: Array, scores: Array, count: int
) -> None:
    """Write the score after each of `count` moves, ignoring endings. Moves of one counter should come together."""
    update(network, accumulator, state)
    seat, lifted = state.seat, -1
    shared, terms = _shared_part(network, objective, state), army_terms(network, state, seat)
    for index in range(count):
        move = moves[index]
        if move >> 8 != lifted:
            lifted = move >> 8
            for viewer in range(network.game.seats):
                if objective.seat_weight[viewer]:
                    lift(network, accumulator, viewer, seat, lifted)
        total = shared + _move_part(network, accumulator, objective, seat, move, terms)
        scores[index] = (total >> _TO_SCORE) + objective.offset


@helper
def score_moves(
    network: Struct, accumulator: Struct, objective: Struct, state: Struct, moves: Array, scores: Array, count: int
) -> None:
    """`estimate_moves`, with the terminal score for a move that ends the game."""
    estimate_moves(network, accumulator, objective, state, moves, scores, count)
    for index in range(count if _may_end(network.game, state) else 0):
        copy_state(state, accumulator.scratch)
        verdict = play_for(network.game, objective, accumulator.scratch, moves[index])
        if verdict != OPEN:
            scores[index] = _terminal_score(network.game, objective, state, verdict, scores[index])


@inlined
def generate_and_score(
    network: Struct, accumulator: Struct, objective: Struct, state: Struct, moves: Array, scores: Array
) -> int:
    """Write the moves that a search should try and their scores, and return their number."""
    if _may_end(network.game, state):
        count = list_moves(network.game, state, state.seat, moves)
    else:
        count = _forward_moves(network, objective, state, moves)
    score_moves(network, accumulator, objective, state, moves, scores, count)
    return count


@inlined
def best_index(scores: Array, first: int, count: int, sign: int) -> int:
    """Where `sign` times the score is highest, from index `first` up to `count`."""
    best = first
    for index in range(first + 1, count):
        if sign * scores[index] > sign * scores[best]:
            best = index
    return best


@kernel
def static_scores(
    network: Struct, accumulator: Struct, objective: Struct, state: Struct, moves: Array, scores: Array
) -> None:
    """`score_moves`, for callers in Python."""
    score_moves(network, accumulator, objective, state, moves, scores, len(moves))


@kernel
def evaluate_seats(network: Struct, accumulator: Struct, state: Struct, needed: Array) -> None:
    """Write how many more moves each seat needs, in whole moves and their fractions."""
    update(network, accumulator, state)
    for seat in range(network.game.seats):
        needed[seat] = evaluate(network, accumulator, state, seat) / ONE_MOVE
