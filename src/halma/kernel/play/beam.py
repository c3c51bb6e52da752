"""One layer of a beam over a side's own moves. Other seats make their longest move, or stand still."""

from typing import TypeVar

import numpy as np

from halma.kernel.board import holds
from halma.kernel.game import NEVER, OPEN, is_out, list_moves
from halma.kernel.jit import Array, Struct, helper, inlined, kernel
from halma.kernel.play.network import counter_key
from halma.kernel.play.scoring import (
    DECIDED,
    copy_state,
    entries_needed,
    exhausted,
    is_ours,
    play_for,
    score_given,
    score_moves,
)

Words = TypeVar("Words", int, Array)

# A candidate is one word, so that comparing words compares scores: score, parent, move.
_SCORE_SHIFT, _PARENT_SHIFT = 32, 16
MAX_WIDTH = 1 << (_SCORE_SHIFT - _PARENT_SHIFT)
ENDED = -1  # in place of the seat to move

LAYER = np.dtype(
    [
        ("size", "i8"),  # of the heap
        ("dropped", "i8"),  # whether any candidate found no room
        ("last_turn", "i8"),  # lines that cannot arrive by this turn are of no use
        ("weight", "f8"),  # of this layer's scores, in a line's own
        ("carried", "f8", MAX_WIDTH),  # by parent, the weighted scores of the earlier layers
        ("conceded", "i8", MAX_WIDTH),  # by child, the distance that the replies gained
        ("replies", "i8"),  # whether the other seats move
    ],
    align=True,
)


def unpack(candidate: Words) -> tuple[Words, Words, Words]:
    """A candidate's score, the index of its parent, and its move."""
    return candidate >> _SCORE_SHIFT, candidate >> _PARENT_SHIFT & (MAX_WIDTH - 1), candidate & 0xFFFF


@inlined
def _push(layer: Struct, heap: Array, candidate: int) -> None:
    """Keep the best candidates in a heap that has the worst of them on top."""
    if layer.size < len(heap):
        hole = layer.size
        layer.size += 1
        while hole and heap[(hole - 1) >> 1] > candidate:
            heap[hole] = heap[(hole - 1) >> 1]
            hole = (hole - 1) >> 1
    else:
        hole, child = 0, 1
        while child < len(heap):
            child += child + 1 < len(heap) and heap[child + 1] < heap[child]
            if heap[child] >= candidate:
                break
            heap[hole] = heap[child]
            hole, child = child, 2 * child + 1
    heap[hole] = candidate


@inlined
def _is_new(seen: Array, key: int) -> bool:
    """A lossy memory of positions: a repeat that it forgets costs only room in the beam."""
    row = key & (len(seen) - 1)
    new = seen[row] != key
    seen[row] = key
    return bool(new)


@inlined
def _too_slow(game: Struct, layer: Struct, state: Struct, needed: int, move: int) -> bool:
    target = game.target[state.seat]
    return bool(state.turn + needed + holds(target, move >> 8) - holds(target, move & 255) > layer.last_turn)


@helper
def _offer(
    game: Struct, thinker: Struct, layer: Struct, heap: Array, seen: Array, state: Struct, parent: int, count: int
) -> None:
    thinker.meter.nodes += count
    seat, needed = state.seat, entries_needed(game, state, state.seat)
    for index in range(count):
        move, score = int(thinker.moves[0, index]), int(thinker.scores[0, index])
        if _too_slow(game, layer, state, needed, move):
            continue
        if abs(score) < DECIDED:
            score = int(layer.carried[parent] + layer.weight * score)
        candidate = score << _SCORE_SHIFT | parent << _PARENT_SHIFT | move
        if layer.size == len(heap):
            layer.dropped = 1
            if candidate < heap[0]:
                continue
        key = thinker.tracker.key ^ counter_key(seat, move >> 8) ^ counter_key(seat, move & 255)
        if _is_new(seen, key ^ seat) or move == 0:
            _push(layer, heap, candidate)


@kernel
def expand(
    network: Struct, thinker: Struct, layer: Struct, heap: Array, seen: Array, states: Array, first_moves: Array
) -> None:
    """Fill the heap with the best moves from `states`: with `first_moves` only, if there are any."""
    moves, scores = thinker.moves[0], thinker.scores[0]
    layer.size = 0
    for parent in range(len(states)):
        state, count = states[parent], len(first_moves)
        if state.seat == ENDED or exhausted(thinker.meter):
            continue
        if count:
            for index in range(count):
                moves[index] = first_moves[index]
            score_given(network, thinker.tracker, thinker.aim, state, moves, scores, count)
        else:
            count = score_moves(network, thinker.tracker, thinker.aim, state, moves, scores)
        _offer(network.game, thinker, layer, heap, seen, state, parent, count)


@inlined
def _stand_still(game: Struct, state: Struct) -> None:
    state.seat = (state.seat + 1) & (game.seats - 1)
    state.turn += state.seat == 0


@inlined
def _longest_move(network: Struct, thinker: Struct, state: Struct) -> tuple[int, int]:
    """The move that gains the most distance, and that distance. It foretells a rival better than the network."""
    moves, remaining = thinker.moves[0], network.distance[state.seat]
    count = list_moves(network.game, state, state.seat, moves)
    thinker.meter.nodes += count // 4  # far cheaper than the moves that are scored
    best, most = 0, -NEVER
    for index in range(count):
        gain = remaining[moves[index] >> 8] - remaining[moves[index] & 255]
        if gain > most:
            best, most = moves[index], gain
    return best, most


@kernel
def advance(network: Struct, thinker: Struct, layer: Struct, chosen: Array, parents: Array, children: Array) -> None:
    """Play each chosen candidate, and go on to our side's next ply."""
    game = network.game
    for index in range(len(chosen)):
        child, score = children[index], chosen[index] >> _SCORE_SHIFT
        copy_state(parents[chosen[index] >> _PARENT_SHIFT & (MAX_WIDTH - 1)], child)
        verdict = play_for(game, thinker.aim, child, chosen[index] & 0xFFFF)
        layer.conceded[index] = 0
        while verdict == OPEN and not is_ours(game, thinker.aim, child.seat):
            if layer.replies and not is_out(child, child.seat) and not exhausted(thinker.meter):
                reply, gain = _longest_move(network, thinker, child)
                layer.conceded[index] += gain
                verdict = play_for(game, thinker.aim, child, reply)
            else:
                _stand_still(game, child)
        if verdict != OPEN or abs(score) > DECIDED:
            child.seat = ENDED
