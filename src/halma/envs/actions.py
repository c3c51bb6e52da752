"""Between moves and actions. A move is two actions, a counter and its destination; a pass is one.

An action is `size * rank + file`, with both counted from the mover's own corner. The pass is `size * size`.
On the star `size` is 17, and most numbers name no cell.
"""

from collections.abc import Sequence

from halma.errors import HalmaError, IllegalMoveError
from halma.rules.cells import Cell
from halma.rules.move import PASS, Move
from halma.rules.position import Position
from halma.rules.ruleset import Rules


def move_to_actions(position: Position, move: Move | str) -> tuple[int, ...]:
    """The actions that play a move, which is checked."""
    move, rules = position.check(move), position.rules
    if move.is_pass:
        return (rules.size**2,)
    ends = (rules.geometry.views[position.seat].place[cell] for cell in (move.start, move.end))
    return tuple(rules.size * rank + file for file, rank in ends)


def actions_to_move(position: Position, actions: Sequence[int]) -> Move:
    """The move that some actions play, which is checked."""
    rules = position.rules
    if list(actions) == [rules.size**2]:
        return position.check(PASS)
    if len(actions) != 2 or not all(0 <= action < rules.size**2 for action in actions):
        raise HalmaError(f"a move is two actions below {rules.size**2}, or that one alone for a pass")
    start, end = (cell_of_action(rules, position.seat, action) for action in actions)
    if start is None or end is None:
        raise IllegalMoveError(f"the action {actions[start is not None]} is no cell of the star")
    return position.check(Move((start, end)))


def cell_of_action(rules: Rules, seat: int, action: int) -> Cell | None:
    rank, file = divmod(int(action), rules.size)
    return rules.geometry.views[seat].cell.get((file, rank))
