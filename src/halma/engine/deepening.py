"""Iterative deepening of the alpha-beta search, with the root's moves shared among the threads."""

from collections.abc import Iterator

import numpy as np

from halma.engine.budget import Budget, cut_short
from halma.engine.options import Focus, Option, ranked
from halma.engine.race import Race
from halma.kernel.game import OPEN, STATE, play_move
from halma.kernel.jit import Array, Struct
from halma.kernel.play.lookahead import INFINITY, search
from halma.kernel.play.scoring import DECIDED

_ROOT_BREADTH = 20


def deepen(
    race: Race, budget: Budget, table: Array, options: list[Option], focus: Focus, until: float
) -> Iterator[tuple[int, list[Option]]]:
    """After each depth, the options ranked. Scores out of focus are upper bounds."""
    budget.aim_at(race.aim(selfish=False))
    for depth in range(2, budget.deepest + 1):
        if options[0].score > DECIDED and (depth > 2 or focus == Focus()):
            return
        in_danger = options[0].score < -DECIDED
        searched = options if depth <= 2 or in_danger else focus.at_least(_ROOT_BREADTH).pick(options)
        scores, complete = _search_options(race, budget, table, searched, focus, depth, until)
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
    race: Race, budget: Budget, table: Array, options: list[Option], focus: Focus, depth: int, until: float
) -> tuple[dict[int, int], bool]:
    scores: dict[int, int] = {}

    def search_one(thinker: Struct, option: Option) -> None:
        line = np.zeros(depth + 1, STATE)
        line[0] = race.state
        if play_move(race.network["game"], line[0], option.move) != OPEN or race.drops_out(line[0]):
            scores[option.move] = option.score
            return
        known = sorted(scores.values(), reverse=True)
        alpha = known[focus.lines - 1] if len(known) >= focus.lines and option.move != focus.also else -INFINITY
        score = INFINITY
        if alpha > -INFINITY:
            score = search(race.network, thinker, table, line, 0, depth - 1, alpha, alpha + 1)
        if score > alpha:
            score = search(race.network, thinker, table, line, 0, depth - 1, alpha, INFINITY)
        if not cut_short(thinker):
            scores[option.move] = score if score > alpha else min(score, alpha - 1)

    return scores, budget.run(search_one, options, until)
