"""Names that stand for many puzzles, such as `transfer,army=333/4321,size=4..9`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from math import prod

from halma.errors import HalmaError, NotationError, located, quoted
from halma.formats.files import is_file
from halma.formats.puzzle_file import load_puzzle
from halma.rules import options
from halma.rules.cells import MAX_SIZE
from halma.rules.puzzle import Puzzle
from halma.rules.puzzle_names import OPTIONS, is_puzzle_name, named_puzzle

MAX_PUZZLES = 5000


def puzzles_in(patterns: Iterable[str]) -> tuple[list[Puzzle], list[str]]:
    """The puzzles of some names and files, and why any were left out, as when an army outgrows the smallest boards."""
    puzzles, left_out = [], []
    for pattern in patterns:
        if not is_puzzle_name(pattern) or (is_file(pattern) and "," not in pattern):
            puzzle = load_puzzle(pattern)
            puzzles.append(puzzle if puzzle.name else replace(puzzle, name=pattern))
            continue
        found, refused = [], []
        for name in _names(pattern):
            try:
                found.append(named_puzzle(name))
            except NotationError:
                raise
            except HalmaError as error:
                refused.append(str(error))
        if not found:
            raise HalmaError(refused[0])
        puzzles += found
        left_out += refused
        if len(puzzles) > MAX_PUZZLES:
            raise HalmaError(f"a survey has at most {MAX_PUZZLES:,} puzzles")
    return puzzles, left_out


def _names(pattern: str) -> list[str]:
    with located(f"puzzles {quoted(pattern)}"):
        preset, given = options.split_name(pattern, OPTIONS)
        choices = [[f"{key}={value}" for value in dict.fromkeys(_values(key, text))] for key, text in given.items()]
        if prod(map(len, choices)) > MAX_PUZZLES:
            raise HalmaError(f"a survey has at most {MAX_PUZZLES:,} puzzles")
    return [",".join([preset, *chosen]) for chosen in product(*choices)]


def _values(key: str, text: str) -> Iterator[str]:
    for part in re.split(r"[/|]", text):
        ends = [end.strip() for end in re.split(r"\.\.\.?|[-–…]", part)]
        if len(ends) == 1:
            yield ends[0]
        elif key not in ("size", "dirs") or len(ends) > 2:
            raise NotationError(f"{key}={quoted(part)} is no range; write size=4..9, or a list such as army=22/333")
        else:
            numbers = (options.whole_number(key, end, 2, MAX_SIZE) for end in ends)
            low, high = map(options.direction_count, ends) if key == "dirs" else numbers
            if low > high:
                raise NotationError(f"the range {key}={low}..{high} is empty")
            yield from map(str, range(low, high + 1, 2 if key == "dirs" else 1))
