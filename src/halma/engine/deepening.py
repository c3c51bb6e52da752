"""Iterative deepening of the alpha-beta search, with the root's moves shared among the threads."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from halma.engine.budget import Budget, cut_short
from halma.engine.race import Race
from halma.kernel.game import OPEN, STATE, play_move
from halma.kernel.jit import Array, Struct
from halma.kernel.play.lookahead import INFINITY, MAX_DEPTH, search
from halma.kernel.play.scoring import DECIDED

_ROOT_BREADTH = 20


@dataclass
class Option:
    """A move at the root. `plan` has our side's moves from it on, where a plan has been made."""

    move: int
    score: int
    plan: tuple[int, ...] = ()


def ranked(options: list[Option]) -> list[Option]:
    return sorted(options, key=lambda option: -option.score)


def deepen(
    race: Race, budget: Budget, table: Array, options: list[Option], exact: int, deepest: int, until: float
) -> Iterator[tuple[int, list[Option]]]:
    """After each depth, the options ranked. The first `exact` scores are true, and the rest upper bounds."""
    aim = race.aim()
    for thinker in budget.thinkers:
        thinker["aim"] = aim
    for depth in range(2, min(deepest, MAX_DEPTH) + 1):
        if options[0].score > DECIDED:
            return
        in_danger = options[0].score < -DECIDED
        searched = options if depth <= 2 or in_danger else options[: max(_ROOT_BREADTH, exact)]
        scores, complete = _search_options(race, budget, table, searched, exact, depth, until)
        if options[0].move not in scores:
            return
        # Scores swing from one depth to the next, so a move that was not reached keeps its place behind.
        ceiling = scores[options[0].move] if len(scores) < len(searched) else min(scores.values())
        swing = 0 if abs(ceiling) > DECIDED else scores[options[0].move] - options[0].score
        options = ranked(
            [Option(old.move, scores.get(old.move, min(old.score + swing, ceiling - 1))) for old in options]
        )
        yield depth - (not complete), options
        if not complete or (in_danger and options[0].score < -DECIDED):
            return


def _search_options(
    race: Race, budget: Budget, table: Array, options: list[Option], exact: int, depth: int, until: float
) -> tuple[dict[int, int], bool]:
    scores: dict[int, int] = {}

    def search_one(thinker: Struct, option: Option) -> None:
        line = np.zeros(depth + 1, STATE)
        line[0] = race.state
        if play_move(race.network["game"], line[0], option.move) != OPEN or race.drops_out(line[0]):
            scores[option.move] = option.score
            return
        known = sorted(scores.values(), reverse=True)
        alpha = known[exact - 1] if len(known) >= exact else -INFINITY
        score = INFINITY
        if alpha > -INFINITY:
            score = search(race.network, thinker, table, line, 0, depth - 1, alpha, alpha + 1)
        if score > alpha:
            score = search(race.network, thinker, table, line, 0, depth - 1, alpha, INFINITY)
        if not cut_short(thinker):
            scores[option.move] = score if score > alpha else min(score, alpha - 1)

    return scores, budget.run(search_one, options, until)
