"""Learning the weights by temporal differences, from games in which each seat looks one move ahead.

A game here goes on until every seat has arrived, since each seat learns its own number of moves.
"""

import numpy as np

from halma.kernel.bits import scramble, shift_down, wrapping_add
from halma.kernel.game import PASS, arrived, list_moves, toggle
from halma.kernel.jit import Array, Struct, helper, inlined, kernel
from halma.kernel.play.network import MAX_WINDOWS, ONE_MOVE, army_entries, track
from halma.kernel.play.scoring import best_index, copy_state, estimate_moves

LESSON = np.dtype(
    [
        ("random", "i8"),
        ("rate", "f8"),  # the share of an error that one update removes
        ("trace", "f8"),  # TD's lambda
        ("typical_turns", "i8"),
        ("finished", "u4", MAX_WINDOWS),  # each window's entry once the seat has arrived; its weight is 0
        ("in_use", "u4", MAX_WINDOWS + 5),
        # By seat, for the game in hand.
        ("careless_until", "i8", 4),  # till this turn it moves by distance alone, and learns nothing
        ("stays_within", "i8", 4),  # its counters on diagonals below this never move
        ("arrival", "i8", 4),  # the number of plies played when it arrived, or -1
        # Over the seats that played with care from the start.
        ("arrivals", "i8"),
        ("turns", "i8"),
    ],
    align=True,
)
_OPENING = 3


@inlined
def _random(lesson: Struct, below: int) -> int:
    lesson.random = wrapping_add(lesson.random, 0x1E3779B97F4A7C15)
    return shift_down(scramble(lesson.random), 32) * below >> 32


@inlined
def _deal_characters(lesson: Struct, seats: int) -> None:
    """Careless and stubborn seats lead into positions that good play never meets, but people bring."""
    for seat in range(seats):
        longest = 2 * lesson.typical_turns if _random(lesson, 4) == 0 else _OPENING
        lesson.careless_until[seat] = 1 + _random(lesson, longest)
        lesson.stays_within[seat] = 1 + _random(lesson, 2) if _random(lesson, 40) == 0 else 0
        lesson.arrival[seat] = -1


@inlined
def _gain(network: Struct, seat: int, move: int) -> int:
    return int(network.diagonal[seat, move & 255] - network.diagonal[seat, move >> 8])


@helper
def _choose(network: Struct, thinker: Struct, lesson: Struct, aim: Struct, state: Struct) -> int:
    moves, scores, seat, count = thinker.moves[0], thinker.scores[0], state.seat, 0
    for index in range(list_moves(network.game, state, seat, moves)):
        move = moves[index]
        if (
            _gain(network, seat, move) >= -aim.retreat
            and network.diagonal[seat, move >> 8] >= lesson.stays_within[seat]
        ):
            moves[count] = move
            count += 1
    if count == 0:
        return PASS
    if state.turn < lesson.careless_until[seat]:
        for index in range(count):
            scores[index] = 16 * _gain(network, seat, moves[index]) + _random(lesson, 48)
    else:
        estimate_moves(network, thinker.tracker, aim, state, moves, scores, count)
        for index in range(count):
            scores[index] += _random(lesson, 64)
    return int(moves[best_index(scores, 0, count, 1)])


@helper
def _play_game(network: Struct, thinker: Struct, lesson: Struct, aims: Array, states: Array) -> int:
    """Fill `states` from `states[0]` on, and return the number of plies."""
    game = network.game
    for ply in range(1, len(states)):
        state, seat, racing = states[ply], states[ply - 1].seat, 0
        copy_state(states[ply - 1], state)
        if lesson.arrival[seat] < 0:
            toggle(state, seat, _choose(network, thinker, lesson, aims[seat], state))
        state.seat = (seat + 1) & (game.seats - 1)
        state.turn += state.seat == 0
        for other in range(game.seats):
            if lesson.arrival[other] < 0 and arrived(game, state, other):
                lesson.arrival[other] = ply
            racing += lesson.arrival[other] < 0 and not lesson.stays_within[other]
        if not racing:
            return ply
    return len(states) - 1


@inlined
def _gather(network: Struct, tracker: Struct, lesson: Struct, seat: int) -> int:
    """List the entries in use that may learn, and return their number.

    Those of the finished position never do. So a game that stalls can only make what is unfinished look worse.
    """
    count = 0
    for window in range(network.windows):
        lesson.in_use[count] = tracker.entry[seat, window]
        count += tracker.entry[seat, window] != lesson.finished[window]
    for entry in army_entries(network, tracker, seat, -1):
        lesson.in_use[count] = entry
        count += 1
    return count


@inlined
def _sum(network: Struct, lesson: Struct, count: int) -> float:
    total = 0
    for index in range(count):
        total += network.weights[lesson.in_use[index]]
    return float(total)


@inlined
def _nudge(network: Struct, lesson: Struct, count: int, error: float) -> None:
    share = round(lesson.rate * error / count)
    for index in range(count):
        network.weights[lesson.in_use[index]] += share


@inlined
def _resum(network: Struct, tracker: Struct, seat: int) -> None:
    """The tracker's running sum is stale once the weights have changed."""
    total = 0
    for window in range(network.windows):
        total += network.weights[tracker.entry[seat, window]]
    tracker.window_sum[seat] = total


@helper
def _learn_seat(network: Struct, tracker: Struct, lesson: Struct, states: Array, seat: int, plies: int) -> None:
    """Walk back from the end, moving each estimate toward the mix of later estimates and the true count."""
    finished = lesson.arrival[seat] >= 0
    last, wanted = lesson.arrival[seat] if finished else plies, 0.0
    for ply in range(last, -1, -1):
        state = states[ply]
        if state.turn < lesson.careless_until[seat]:
            break
        track(network, tracker, state)
        count = _gather(network, tracker, lesson, seat)
        estimate = _sum(network, lesson, count)
        if ply == last and not finished:
            wanted = min(estimate, float(lesson.typical_turns * ONE_MOVE))
        _nudge(network, lesson, count, wanted - estimate)
        if state.seat == (seat + 1) & (network.game.seats - 1):
            settled = 1.0 if ply == last else lesson.trace
            wanted = ONE_MOVE + settled * wanted + (1 - settled) * estimate


@kernel
def learn(network: Struct, thinker: Struct, lesson: Struct, aims: Array, states: Array, games: int) -> None:
    """Play and learn from games that start at `states[0]`, and last at most as long as `states`."""
    seats = network.game.seats
    for _ in range(games):
        _deal_characters(lesson, seats)
        plies = _play_game(network, thinker, lesson, aims, states)
        for seat in range(seats):
            if lesson.stays_within[seat]:
                continue
            _learn_seat(network, thinker.tracker, lesson, states, seat, plies)
            if lesson.careless_until[seat] <= _OPENING:
                lesson.arrivals += 1
                lesson.turns += states[plies if lesson.arrival[seat] < 0 else lesson.arrival[seat] - 1].turn
        for seat in range(seats):
            _resum(network, thinker.tracker, seat)
