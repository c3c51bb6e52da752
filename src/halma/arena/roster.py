"""Players by name."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from halma.arena.builtin import ComputerPlayer, GreedyPlayer, RandomPlayer
from halma.arena.csci561.client import CoursePlayer, check_rules
from halma.arena.player import Limits, Player
from halma.arena.programs import split_command
from halma.arena.ugi.client import UgiPlayer
from halma.engine.levels import parse_computer
from halma.errors import HalmaError, located, quoted
from halma.rules.ruleset import Rules

_Maker: TypeAlias = Callable[[int | None], Player]


def player_maker(name: str, rules: Rules, limits: Limits) -> _Maker:
    """Check a player's name, and give what makes that player from a seed."""
    kind, colon, command = name.strip().partition(":")
    with located(f"player {quoted(name)}"):
        match kind.lower(), colon:
            case "greedy", "":
                return GreedyPlayer
            case "random", "":
                return RandomPlayer
            case "ugi", _:
                return partial(UgiPlayer, split_command(command), rules, limits)
            case "csci561", _:
                check_rules(rules)
                words = split_command(command)
                return lambda seed: CoursePlayer(words, limits)
        if (level := parse_computer(name)) is None:
            raise HalmaError("choose from computer, computer:LEVEL, greedy, random, ugi:COMMAND and csci561:COMMAND")
        return partial(ComputerPlayer, level, rules, limits)
