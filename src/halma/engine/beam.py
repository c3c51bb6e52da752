"""One beam search over a side's own moves."""

from dataclasses import dataclass

import numpy as np

from halma.engine.budget import cut_short
from halma.engine.race import Race
from halma.kernel.board import new_struct
from halma.kernel.game import NEVER, STATE
from halma.kernel.jit import Array, Struct
from halma.kernel.play.beam import LAYER, advance, expand, unpack
from halma.kernel.play.scoring import DECIDED, MOVE

_ANY_MOVE = np.zeros(0, np.int32)


@dataclass(frozen=True)
class Plan:
    """Our side's moves. `arrival` is the turn in which they win, or NEVER."""

    moves: tuple[int, ...]
    score: int
    arrival: int = NEVER


@dataclass(frozen=True)
class Outlook:
    """How many of our plies to plan, whether the rivals reply, and how a line's score is made up."""

    plies: int
    replies: bool = False
    discount: float = 1.0  # on the gain of each further ply
    grudge: float = 0.0  # the cost of each unit of distance that the replies gain


def plan(
    race: Race, thinker: Struct, first_moves: list[int], outlook: Outlook, width: int, to_beat: int
) -> tuple[Plan | None, bool]:
    """The best plan that opens with one of `first_moves`, and whether the beam had room for every line.

    Given a turn `to_beat`, only a plan that arrives before it will do.
    """
    layer, heap = new_struct(LAYER), np.zeros(width, np.int64)
    layer["last_turn"], layer["weight"], layer["replies"] = to_beat - 1, 1, outlook.replies
    seen = np.zeros(16 << width.bit_length(), np.int64)
    states, spare = np.zeros(width, STATE), np.zeros(width, STATE)
    states[0], count = race.state, 1
    history: list[Array] = []
    for ply in range(outlook.plies):
        opening = _ANY_MOVE if ply else np.array(sorted(first_moves), np.int32)
        expand(race.network, thinker, layer, heap, seen, states[:count], opening)
        if cut_short(thinker):
            return None, False
        if not (count := int(layer["size"])):
            break
        history.append(-np.sort(-heap[:count]))
        score, parent, _ = unpack(int(history[-1][0]))
        if score > DECIDED:
            turn, seat = int(states[parent]["turn"]), int(states[parent]["seat"])
            return Plan(_trace(history), race.score_of_arrival(turn, seat), turn), not layer["dropped"]
        scores, parents, _ = unpack(history[-1])
        layer["carried"][:count] = outlook.discount * layer["carried"][parents] + (1 - outlook.discount) * scores
        layer["weight"] *= outlook.discount
        advance(race.network, thinker, layer, history[-1], states, spare)
        layer["carried"][:count] -= layer["weight"] * outlook.grudge * layer["conceded"][:count]
        states, spare = spare, states
    if to_beat != NEVER or not history:
        return None, not layer["dropped"]
    return _unfinished(history, outlook, len(race.ours)), not layer["dropped"]


def _unfinished(history: list[Array], outlook: Outlook, plies_per_turn: int) -> Plan:
    scores = np.array([unpack(int(candidates[0]))[0] for candidates in history])
    open_layers = max(int(np.count_nonzero(scores > -DECIDED)), 1)
    if not outlook.replies:
        # A plan that cannot finish gains nothing by hurrying, and would dither: end it where it stops gaining.
        plies = np.arange(open_layers)
        open_layers = 1 + int(np.argmax(scores[:open_layers] + 0.9 * MOVE * plies / plies_per_turn))
    return Plan(_trace(history[:open_layers]), int(scores[open_layers - 1]))


def _trace(history: list[Array]) -> tuple[int, ...]:
    moves, index = [], 0
    for candidates in reversed(history):
        _, index, move = unpack(int(candidates[index]))
        moves.append(move)
    return tuple(reversed(moves))
