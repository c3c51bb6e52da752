"""Principal variation search: alpha-beta with null windows, a transposition table and forward pruning.

Partners may move one after the other, so this is minimax and not negamax: every score is the searching side's. With
more than two sides it is paranoid search, in which all the others play against that side.
"""

from halma.kernel.bits import scramble
from halma.kernel.evaluation.nnue import update
from halma.kernel.evaluation.scoring import DECIDED, MOVE, WIN, best_index, generate_and_score, is_ours, play_for
from halma.kernel.game import MAX_MOVES, MAX_SEATS, OPEN, copy_state
from halma.kernel.jit import Array, Struct, inlined, kernel
from halma.kernel.search.worker import must_stop

INFINITY = 2 * WIN
NO_MOVE = -1

# The transposition table. An entry packs a score, a move, a depth and a kind of bound. A row is (key ^ entry, entry),
# so that one torn by two threads fails to match (lockless hashing).
_LOWER, _UPPER, _EXACT = 1, 2, 3


@inlined
def _key(network: Struct, worker: Struct, state: Struct) -> int:
    """The hash of a position with its turn, on which endings and scores depend."""
    update(network, worker.accumulator, state)
    return int(worker.accumulator.key ^ scramble(-MAX_SEATS * state.turn - state.seat))


@inlined
def _probe(table: Array, key: int) -> int:
    """The entry for a position, or 0."""
    row = key & (len(table) - 1)
    entry = table[row, 1]
    return int(entry) if table[row, 0] ^ entry == key else 0


@inlined
def _store(table: Array, key: int, score: int, move: int, depth: int, alpha: int, beta: int) -> None:
    """Replace the row's entry, unless that was searched much deeper."""
    bound = _LOWER * (score > alpha) | _UPPER * (score < beta)
    entry = score << 32 | move << 16 | depth << 8 | bound
    row = key & (len(table) - 1)
    if depth + 1 >= table[row, 1] >> 8 & 255:
        table[row, 0], table[row, 1] = key ^ entry, entry


@inlined
def _cuts_off(entry: int, depth: int, alpha: int, beta: int) -> bool:
    """Whether an entry's score can stand for a search of this depth and window."""
    score, bound = entry >> 32, entry & 3
    is_outside = (bound == _LOWER and score >= beta) or (bound == _UPPER and score <= alpha)
    return entry >> 8 & 255 >= depth and (bound == _EXACT or is_outside)


@inlined
def _pick_next(moves: Array, scores: Array, index: int, count: int, sign: int, table_move: int) -> None:
    """Move ordering by selection sort: put at `index` the table's move first, and then the best static score."""
    chosen = best_index(scores, index, count, sign)
    for other in range(count if index == 0 else 0):
        if moves[other] == table_move:
            chosen = other
    moves[index], moves[chosen] = moves[chosen], moves[index]
    scores[index], scores[chosen] = scores[chosen], scores[index]


@inlined
def _move_count_limit(game: Struct, worker: Struct, ours: bool, depth: int) -> int:
    """Late move pruning: how many moves are searched. Three rivals who all conspire would look far too dangerous."""
    if worker.full_width:
        return MAX_MOVES
    return min(4 + 2 * depth, 16) if ours or game.seats == 2 else 2


@inlined
def _reduction(worker: Struct, index: int, depth: int) -> int:
    """Late move reduction, in plies. It is a whole turn, so that the same seat makes the last move."""
    return 2 if index >= 3 and depth >= 4 and not worker.full_width else 0


@inlined
def _is_futile(worker: Struct, shortfall: int, depth: int) -> bool:
    """Futility pruning: whether a move's static score is too far below the best one's."""
    return shortfall > MOVE * (2 + depth) // 4 and not worker.full_width


@kernel
def search(
    network: Struct, worker: Struct, table: Array, stack: Array, ply: int, depth: int, alpha: int, beta: int
) -> int:
    """The fail-soft score of the state `stack[ply]`, `depth` plies deep. It is void if the worker must stop."""
    # 1. Probe the transposition table.
    state, moves, scores = stack[ply], worker.moves[ply], worker.scores[ply]
    key = _key(network, worker, state)
    entry = _probe(table, key)
    if _cuts_off(entry, depth, alpha, beta) or must_stop(worker):
        return entry >> 32

    # 2. Score every move statically. At the horizon, or with a win in one, the best of those is the answer.
    count = generate_and_score(network, worker.accumulator, worker.objective, state, moves, scores)
    worker.nodes += count
    ours = is_ours(network.game, worker.objective, state.seat)
    sign = 1 if ours else -1
    top = best_index(scores, 0, count, sign)
    best_move, static_best = int(moves[top]), int(scores[top])
    if depth <= 1 or sign * static_best >= DECIDED:
        _store(table, key, static_best, best_move, depth, -INFINITY, INFINITY)
        return static_best

    # 3. Search the most promising moves in order.
    best, low, high = -sign * INFINITY, alpha, beta
    for index in range(min(count, _move_count_limit(network.game, worker, ours, depth))):
        _pick_next(moves, scores, index, count, sign, entry >> 16 & 0xFFFF)
        score = int(scores[index])
        if index > 1 and sign * best > -DECIDED and _is_futile(worker, sign * (static_best - score), depth):
            break
        copy_state(state, stack[ply + 1])
        if play_for(network.game, worker.objective, stack[ply + 1], moves[index]) == OPEN:
            # 4. After the first move try a null window, and search in full only what then looks better.
            if index > 0:
                edge, reduced = low if ours else high - 1, depth - 1 - _reduction(worker, index, depth)
                score = search(network, worker, table, stack, ply + 1, reduced, edge, edge + 1)
            if index == 0 or (score > low if ours else score < high):
                score = search(network, worker, table, stack, ply + 1, depth - 1, low, high)
        if must_stop(worker):
            return 0

        # 5. Narrow the window, and cut off once it is empty.
        if sign * score > sign * best:
            best, best_move = score, int(moves[index])
            low, high = (max(low, score), high) if ours else (low, min(high, score))
        if low >= high:
            break
    _store(table, key, best, best_move, depth, alpha, beta)
    return best


@kernel
def table_move(network: Struct, worker: Struct, table: Array, state: Struct) -> int:
    """The best move that the transposition table has for a position, or `NO_MOVE`."""
    entry = _probe(table, _key(network, worker, state))
    return entry >> 16 & 0xFFFF if entry else NO_MOVE
