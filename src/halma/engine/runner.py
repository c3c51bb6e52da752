"""Running a search for the facade: loading the kernel, keeping to the limits, and wording the result."""

import random
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from time import perf_counter

import numpy as np

from halma.engine.analysis import DECIDED_SCORE, Analysis, Candidate
from halma.engine.budget import Budget
from halma.engine.deepening import Option
from halma.engine.levels import Level
from halma.engine.thought import Thought
from halma.engine.weights import network_for
from halma.kernel.play.lookahead import MAX_DEPTH
from halma.kernel.play.scoring import DECIDED, MOVE
from halma.kernel.worker import interruptibly
from halma.rules.game import Game
from halma.rules.ruleset import Rules

# Even the weakest level plans its last few moves, so that it never fumbles at the door.
_NODES_TO_FINISH = 20_000


@dataclass(frozen=True)
class Limits:
    seconds: float
    nodes: float
    depth: int | None
    stop: threading.Event | None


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
    report: Callable[[Analysis], None] | None,
) -> Analysis:
    _load_kernel()
    network, began = network_for(game.rules, level.learned), perf_counter()
    position, nodes = game.position, limits.nodes
    if level.most_nodes is not None:
        finishing = len(position.armies[position.seat]) - position.counters_in(position.seat) <= 3
        nodes = min(nodes, max(level.most_nodes, _NODES_TO_FINISH * finishing))
    budget = Budget(network, threads, limits.seconds, nodes, limits.stop, began)
    thought = Thought(game, network, budget, lines)
    depth, options = 1, thought.glance(level, chance)
    if len(game.legal_moves) > 1:
        for depth, options in thought.improve(options, limits.depth or MAX_DEPTH):  # noqa: B020
            if report:
                report(_analysis(thought, budget, depth, options[:lines]))
    return _analysis(thought, budget, depth, options[:lines])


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
        thought = Thought(game, network, Budget(network, 1, np.inf, 2000, None, 0.0), 1)
        options = thought.glance(Level(False, None), random.Random(0))
        for _, options in thought.improve(options, 2):  # noqa: B020
            thought.line(options[0])

    interruptibly(exercise, lambda: None)
