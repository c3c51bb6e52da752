"""Learning the weights by temporal differences, from games in which each seat looks one move ahead.

A game here goes on until every seat has arrived, since each seat learns its own number of moves.
"""

import numpy as np

from halma.kernel.bits import scramble, shift_down, wrapping_add
from halma.kernel.game import PASS, arrived, list_moves, toggle
from halma.kernel.jit import Array, Struct, helper, inlined, kernel
from halma.kernel.play.network import MAX_WEIGHTS, MAX_WINDOWS, ONE_MOVE, army_entries, moves_needed, track
from halma.kernel.play.scoring import FULL_CARE, best_index, copy_state, estimate_moves, gain

_POOL = 8192

LESSON = np.dtype(
    [
        ("random", "i8"),
        ("rate", "f8"),  # the share of an error that one update removes
        ("trace", "f8"),  # TD's lambda
        ("typical_turns", "i8"),
        ("finished", "u4", MAX_WINDOWS),  # each window's entry once the seat has arrived; its weight is 0
        ("slowing", "f4"),
        ("pace", "f4", MAX_WEIGHTS),  # falls from 1 as the square root of the entry's uses
        # The pool of samples: the entries that a position picks, and what they should add up to.
        ("entries", "u4", (_POOL, MAX_WINDOWS + 5)),
        ("counts", "i8", _POOL),
        ("wanted", "f8", _POOL),
        ("fresh", "i8"),
        ("rivalry", "i8"),  # how much a seat cares to delay the others, on average
        # By seat, for the game in hand.
        ("careless_until", "i8", 4),  # till this turn it moves by a blurred sense of distance, and learns nothing
        ("greedy_until", "i8", 4),  # till this turn it makes its longest move, and so rides on others' ladders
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
def _set_rivalry(game: Struct, aims: Array, seat: int, rivalry: int) -> None:
    for other in range(game.seats):
        aims[seat].care[other] = -FULL_CARE if other == seat else rivalry


@inlined
def _deal_characters(game: Struct, lesson: Struct, aims: Array) -> None:
    """Seats that only meet their like learn to count on each other's ladders, so deal them other company too."""
    pupil, company, turns = _random(lesson, game.seats), _random(lesson, 40), lesson.typical_turns
    for seat in range(game.seats):
        rider, stubborn = seat != pupil and company < 20, seat != pupil and company == 0
        careless = _random(lesson, 2 * turns) if _random(lesson, 10) == 0 else _random(lesson, _OPENING)
        lesson.careless_until[seat] = 1 + careless
        lesson.greedy_until[seat] = turns // 3 + _random(lesson, turns // 2) if rider else 0
        lesson.stays_within[seat] = 1 + _random(lesson, 2) if stubborn else 0
        lesson.arrival[seat] = -1
        _set_rivalry(game, aims, seat, _random(lesson, lesson.rivalry + 1) + lesson.rivalry // 2)


@helper
def _choose(network: Struct, thinker: Struct, lesson: Struct, aim: Struct, state: Struct) -> int:
    moves, scores, seat, count = thinker.moves[0], thinker.scores[0], state.seat, 0
    for index in range(list_moves(network.game, state, seat, moves)):
        move = moves[index]
        if gain(network, seat, move) >= -aim.retreat and network.diagonal[seat, move >> 8] >= lesson.stays_within[seat]:
            moves[count] = move
            count += 1
    if count == 0:
        return PASS
    careless = state.turn < lesson.careless_until[seat]
    if careless or state.turn < lesson.greedy_until[seat]:
        for index in range(count):
            nearer = network.distance[seat, moves[index] >> 8] - network.distance[seat, moves[index] & 255]
            scores[index] = nearer + _random(lesson, 40 if careless else 8)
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
        if state.turn == lesson.typical_turns:
            _set_rivalry(game, aims, seat, 0)  # or two seats might hold each other up for ever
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
def _gather(network: Struct, tracker: Struct, lesson: Struct, seat: int, entries: Array) -> int:
    """List the entries in use that may learn, and return their number.

    Those of the finished position never do. So a game that stalls can only make what is unfinished look worse.
    """
    count = 0
    for window in range(network.windows):
        entries[count] = tracker.entry[seat, window]
        count += tracker.entry[seat, window] != lesson.finished[window]
    for entry in army_entries(network, tracker, seat, -1):
        entries[count] = entry
        count += 1
    return count


@inlined
def _study(network: Struct, lesson: Struct, sample: int) -> None:
    """Move a sample's estimate toward its target. Common entries have settled, so rare ones move most."""
    entries, count = lesson.entries[sample], lesson.counts[sample]
    error, paces = lesson.wanted[sample], 1e-9
    for index in range(count):
        error -= network.weights[entries[index]]
        paces += lesson.pace[entries[index]]
    share = lesson.rate * error / paces
    for index in range(count):
        pace = lesson.pace[entries[index]]
        network.weights[entries[index]] += round(share * pace)
        lesson.pace[entries[index]] = pace - lesson.slowing * pace * pace * pace


@inlined
def _file_sample(network: Struct, tracker: Struct, lesson: Struct, seat: int, wanted: float) -> None:
    """Positions of one game are so alike that they would be overlearned, so each waits its turn in a pool."""
    sample = _random(lesson, _POOL)
    lesson.counts[sample] = _gather(network, tracker, lesson, seat, lesson.entries[sample])
    lesson.wanted[sample] = wanted
    lesson.fresh += 1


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
        estimate = float(moves_needed(network, tracker, seat))
        if ply == last and not finished:
            wanted = min(estimate, float(lesson.typical_turns * ONE_MOVE))
        if _random(lesson, 2):
            _file_sample(network, tracker, lesson, seat, wanted)
        if state.seat == (seat + 1) & (network.game.seats - 1):
            settled = 1.0 if ply == last else lesson.trace
            wanted = ONE_MOVE + settled * wanted + (1 - settled) * estimate


@kernel
def learn(network: Struct, thinker: Struct, lesson: Struct, aims: Array, states: Array, games: int) -> None:
    """Play and learn from games that start at `states[0]`, and last at most as long as `states`."""
    seats = network.game.seats
    for _ in range(games):
        _deal_characters(network.game, lesson, aims)
        plies = _play_game(network, thinker, lesson, aims, states)
        for seat in range(seats):
            if lesson.stays_within[seat]:
                continue
            _learn_seat(network, thinker.tracker, lesson, states, seat, plies)
            if lesson.careless_until[seat] <= _OPENING and not lesson.greedy_until[seat]:
                lesson.arrivals += 1
                lesson.turns += states[plies if lesson.arrival[seat] < 0 else lesson.arrival[seat] - 1].turn
        for _ in range(lesson.fresh):
            _study(network, lesson, _random(lesson, _POOL))
        lesson.fresh = 0
        for seat in range(seats):
            _resum(network, thinker.tracker, seat)
