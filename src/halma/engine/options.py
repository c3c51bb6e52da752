"""The moves at the root of a search."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Option:
    """A move in the kernel's code, and its score. `plan` has our side's moves from it on, if one was made."""

    move: int
    score: int
    plan: tuple[int, ...] = ()


def ranked(options: Iterable[Option]) -> list[Option]:
    return sorted(options, key=lambda option: -option.score)


@dataclass(frozen=True)
class Focus:
    """Which options need a true score: the first `lines`, and the move `also`. Others need only rank behind."""

    lines: int = 1
    also: int | None = None

    def pick(self, options: list[Option]) -> list[Option]:
        return options[: self.lines] + [option for option in options[self.lines :] if option.move == self.also]

    def at_least(self, lines: int) -> "Focus":
        return Focus(max(self.lines, lines), self.also)
