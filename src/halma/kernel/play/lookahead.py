"""Alpha-beta search. Every other side is taken to play against the one that searches."""

import numpy as np

from halma.kernel.bits import scramble
from halma.kernel.game import MAX_MOVES, OPEN
from halma.kernel.jit import Array, Struct, inlined, kernel
from halma.kernel.play.network import TRACKER, track
from halma.kernel.play.scoring import (
    AIM,
    DECIDED,
    METER,
    MOVE,
    WIN,
    best_index,
    copy_state,
    exhausted,
    is_ours,
    play_for,
    score_moves,
)

MAX_DEPTH = 40
INFINITY = 2 * WIN
NO_MOVE = -1

# All that one thread needs. The rows of `moves` and `scores` are by ply.
THINKER = np.dtype(
    [
        ("tracker", TRACKER),
        ("aim", AIM),
        ("meter", METER),
        ("moves", "i4", (MAX_DEPTH + 1, MAX_MOVES)),
        ("scores", "i4", (MAX_DEPTH + 1, MAX_MOVES)),
    ],
    align=True,
)

# A row of the transposition table is (key ^ entry, entry), so that one torn by two threads fails to match.
_AT_LEAST, _AT_MOST = 1, 2


@inlined
def _key(network: Struct, thinker: Struct, state: Struct) -> int:
    track(network, thinker.tracker, state)
    return int(thinker.tracker.key ^ scramble(-4 * state.turn - state.seat))


@inlined
def _recall(table: Array, key: int) -> int:
    row = key & (len(table) - 1)
    entry = table[row, 1]
    return int(entry) if table[row, 0] ^ entry == key else 0


@inlined
def _remember(table: Array, key: int, score: int, move: int, depth: int, alpha: int, beta: int) -> None:
    kind = _AT_LEAST * (score > alpha) | _AT_MOST * (score < beta)
    entry = score << 32 | move << 16 | depth << 8 | kind
    row = key & (len(table) - 1)
    if depth + 1 >= table[row, 1] >> 8 & 255:
        table[row, 0], table[row, 1] = key ^ entry, entry


@inlined
def _settles(entry: int, depth: int, alpha: int, beta: int) -> bool:
    score, kind = entry >> 32, entry & 3
    bounded = (kind == _AT_LEAST and score >= beta) or (kind == _AT_MOST and score <= alpha)
    return entry >> 8 & 255 >= depth and (kind == 3 or bounded)


@inlined
def _bring_forward(moves: Array, scores: Array, index: int, count: int, sign: int, hint: int) -> None:
    """Put the next move to try at `index`: the table's own move first, then by score."""
    chosen = best_index(scores, index, count, sign)
    for other in range(count if index == 0 else 0):
        if moves[other] == hint:
            chosen = other
    moves[index], moves[chosen] = moves[chosen], moves[index]
    scores[index], scores[chosen] = scores[chosen], scores[index]


@inlined
def _breadth(game: Struct, ours: bool, depth: int) -> int:
    """How many moves get a search. Three rivals who all conspire would look far too dangerous."""
    return min(4 + 2 * depth, 16) if ours or game.seats == 2 else 2


@inlined
def _reduction(index: int, depth: int) -> int:
    """Late moves are searched a whole turn less deep, so that the same seat has the last word."""
    return 2 if index >= 3 and depth >= 4 else 0


@inlined
def _futile(gap: int, depth: int) -> bool:
    return gap > MOVE * (2 + depth) // 4


@kernel
def search(
    network: Struct, thinker: Struct, table: Array, line: Array, ply: int, depth: int, alpha: int, beta: int
) -> int:
    """The score of `line[ply]`, for the searching side. It means nothing once the meter is exhausted."""
    state, moves, scores = line[ply], thinker.moves[ply], thinker.scores[ply]
    key = _key(network, thinker, state)
    entry = _recall(table, key)
    if _settles(entry, depth, alpha, beta) or exhausted(thinker.meter):
        return entry >> 32
    count = score_moves(network, thinker.tracker, thinker.aim, state, moves, scores)
    thinker.meter.nodes += count
    ours = is_ours(network.game, thinker.aim, state.seat)
    sign = 1 if ours else -1
    top = best_index(scores, 0, count, sign)
    best, best_move, top_score = int(scores[top]), int(moves[top]), int(scores[top])
    if depth > 1 and sign * best < DECIDED:
        best, low, high = -sign * INFINITY, alpha, beta
        for index in range(min(count, _breadth(network.game, ours, depth))):
            _bring_forward(moves, scores, index, count, sign, entry >> 16 & 0xFFFF)
            score = int(scores[index])
            if index > 1 and sign * best > -DECIDED and _futile(sign * (top_score - score), depth):
                break
            copy_state(state, line[ply + 1])
            if play_for(network.game, thinker.aim, line[ply + 1], moves[index]) == OPEN:
                if index > 0:
                    edge, shallow = low if ours else high - 1, depth - 1 - _reduction(index, depth)
                    score = search(network, thinker, table, line, ply + 1, shallow, edge, edge + 1)
                if index == 0 or (score > low if ours else score < high):
                    score = search(network, thinker, table, line, ply + 1, depth - 1, low, high)
            if exhausted(thinker.meter):
                return 0
            if sign * score > sign * best:
                best, best_move = score, int(moves[index])
                low, high = (max(low, score), high) if ours else (low, min(high, score))
            if low >= high:
                break
        _remember(table, key, best, best_move, depth, alpha, beta)
    else:
        _remember(table, key, best, best_move, depth, -INFINITY, INFINITY)
    return best


@kernel
def remembered_move(network: Struct, thinker: Struct, table: Array, state: Struct) -> int:
    entry = _recall(table, _key(network, thinker, state))
    return entry >> 16 & 0xFFFF if entry else NO_MOVE
