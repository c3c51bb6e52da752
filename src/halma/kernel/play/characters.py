"""The players of a training game. Each looks one move ahead, and each game deals them new habits.

Seats that only meet their like learn one way across, count on each other's ladders, and lose to any stranger.
"""

import numpy as np

from halma.kernel.game import PASS, list_moves
from halma.kernel.jit import Array, Struct, helper, inlined
from halma.kernel.play.descent import draw
from halma.kernel.play.scoring import AIM, FULL_CARE, MOVE, best_index, estimate_moves, gain

CHARACTER = np.dtype(
    [
        ("aim", AIM),
        ("random", "i8"),
        ("liking", "i8", 256),  # what it sees in each slot, beside the estimate
        ("careless_until", "i8"),  # till this turn it moves by a blurred sense of distance, and learns nothing
        ("greedy_until", "i8"),  # till this turn it makes its longest move, and so rides on others' ladders
        ("stays_within", "i8"),  # its counters on diagonals below this never move
    ],
    align=True,
)

_OPENING = 3
_RETREAT = 2
_WHIM, _STRONGEST_LIKING = MOVE // 5, MOVE
_MOVES_TO_A_SLIP = 32
_RIVALRY_SPREAD = 4


@inlined
def set_rivalry(character: Struct, rivalry: int) -> None:
    """How much it cares to delay the others, beside `FULL_CARE` for its own arrival."""
    for seat in range(4):
        character.aim.care[seat] = -FULL_CARE if seat == character.aim.seat else rivalry


@helper
def deal(character: Struct, seat: int, company: int, typical_turns: int, rivalry: int) -> None:
    """`company` is from 0 to 39, and the lowest make the oddest characters."""
    character.aim.seat = seat
    set_rivalry(character, rivalry and rivalry - _RIVALRY_SPREAD + draw(character, 2 * _RIVALRY_SPREAD + 1))
    character.careless_until = 1 + draw(character, _OPENING if draw(character, 10) else 2 * typical_turns)
    character.greedy_until = typical_turns // 3 + draw(character, typical_turns // 2) if company < 10 else 0
    character.stays_within = 1 + draw(character, 2) if company == 0 else 0
    strength = draw(character, _STRONGEST_LIKING)
    for slot in range(256):
        character.liking[slot] = draw(character, strength + 1)


@inlined
def is_earnest(character: Struct) -> bool:
    return bool(character.careless_until <= _OPENING and not character.greedy_until)


@inlined
def _list_options(network: Struct, character: Struct, state: Struct, moves: Array) -> int:
    seat, count = state.seat, 0
    for index in range(list_moves(network.game, state, seat, moves)):
        move = moves[index]
        if gain(network, seat, move) >= -_RETREAT and network.diagonal[seat, move >> 8] >= character.stays_within:
            moves[count] = move
            count += 1
    return count


@helper
def choose(network: Struct, thinker: Struct, character: Struct, state: Struct) -> int:
    moves, scores, distance = thinker.moves[0], thinker.scores[0], network.distance[state.seat]
    count = _list_options(network, character, state, moves)
    if count == 0:
        return PASS
    careless = state.turn < character.careless_until or draw(character, _MOVES_TO_A_SLIP) == 0
    if careless or state.turn < character.greedy_until:
        for index in range(count):
            nearer = distance[moves[index] >> 8] - distance[moves[index] & 255]
            scores[index] = nearer + draw(character, 40 if careless else 8)
    else:
        estimate_moves(network, thinker.tracker, character.aim, state, moves, scores, count)
        for index in range(count):
            liked = character.liking[moves[index] & 255] - character.liking[moves[index] >> 8]
            scores[index] += liked + draw(character, _WHIM)
    return int(moves[best_index(scores, 0, count, 1)])
