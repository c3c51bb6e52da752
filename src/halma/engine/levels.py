"""The levels of play."""

from dataclasses import dataclass

from halma.rules.options import whole_number


@dataclass(frozen=True)
class Level:
    """Whether it uses the `learned` weights, and its own limit of nodes a move, if it has one.

    `sight` is the chance of noticing each further hop of a chain: weak players miss long ones. `rivalry` is what a move
    lost by the rival is worth beside one gained: nearer 1 it wins a little more, in longer games.
    """

    learned: bool
    most_nodes: int | None
    sight: float = 1.0
    rivalry: float = 0.8


LEVELS = {
    1: Level(learned=False, most_nodes=1, sight=0.3),
    2: Level(learned=False, most_nodes=1, sight=0.9),
    3: Level(learned=True, most_nodes=1, sight=0.9),
    4: Level(learned=True, most_nodes=30_000),
    5: Level(learned=True, most_nodes=None, rivalry=0.94),
}
STRONGEST = max(LEVELS)


def parse_computer(text: str) -> int | None:
    """The level that `computer` or `computer:LEVEL` names, or None if the text is neither."""
    word, colon, level = text.strip().lower().partition(":")
    if word.strip() != "computer":
        return None
    return whole_number("a computer's level", level.strip(), 1, STRONGEST) if colon else STRONGEST
