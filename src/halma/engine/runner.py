"""Running a search for the facade: loading the kernel, keeping to the limits, and wording the result."""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from halma.engine.analysis import DECIDED_SCORE, Analysis, Candidate
from halma.engine.budget import Budget, Limits
from halma.engine.levels import Level
from halma.engine.options import Focus, Option
from halma.engine.thought import Thought
from halma.engine.weights import network_for
from halma.kernel.game import encode_move
from halma.kernel.play.scoring import DECIDED, MOVE
from halma.kernel.worker import interruptibly
from halma.rules.game import Game
from halma.rules.move import Move
from halma.rules.ruleset import Rules

# Even the weakest level plans its last few moves, so that it never fumbles at the door.
_NODES_TO_FINISH = 20_000
_SECONDS_TO_WORD_A_LINE = 0.01


def warm_up(rules: Rules) -> None:
    _load_kernel()
    for learned in (False, True):
        network_for(rules, learned)


def think(
    game: Game,
    level: Level,
    threads: int,
    chance: random.Random,
    limits: Limits,
    lines: int,
    also: Move | None,
    report: Callable[[Analysis], None] | None,
) -> Analysis:
    _load_kernel()
    network, position = network_for(game.rules, level.learned), game.position
    if level.most_nodes is not None:
        finishing = len(position.armies[position.seat]) - position.counters_in(position.seat) <= 3
        limits = replace(limits, nodes=min(limits.nodes, max(level.most_nodes, _NODES_TO_FINISH * finishing)))
    limits = replace(limits, seconds=max(limits.seconds - _SECONDS_TO_WORD_A_LINE * lines, limits.seconds * 0.7))
    budget, focus = Budget(threads, limits), Focus(lines, encode_move(also) if also else None)
    thought = Thought(game, network, budget, focus)
    depth, options = 1, thought.glance(level, chance)
    for depth, ranking in thought.improve(options) if len(options) > 1 else ():
        options = ranking
        if report:
            report(_analysis(thought, budget, depth, focus.pick(options)))
    return _analysis(thought, budget, depth, focus.pick(options))


def _analysis(thought: Thought, budget: Budget, depth: int, options: list[Option]) -> Analysis:
    lines = [thought.line(option) for option in options]
    found = tuple(
        Candidate(line[0], _in_moves(option.score), line) for option, line in zip(options, lines, strict=True)
    )
    return Analysis(found[0].move, found[0].score, found[0].line, depth, budget.nodes, budget.seconds, found)


def _in_moves(score: int) -> float:
    most = DECIDED_SCORE if abs(score) > DECIDED else DECIDED_SCORE - 1
    return round(float(np.clip(score / MOVE, -most, most)), 2)


@cache
def _load_kernel() -> None:
    """Call every kernel once on a tiny game, off the main thread so that Ctrl-C ends a compilation."""

    def exercise() -> None:
        game = Game("halma,size=5,yard=1")
        network = network_for(game.rules, False)
        thought = Thought(game, network, Budget(1, Limits(depth=2)), Focus())
        options = thought.glance(Level(False, None), random.Random(0))
        for _, ranking in thought.improve(options):
            thought.line(ranking[0])

    interruptibly(exercise, lambda: None)
