"""Learning the evaluation's weights by self-play.

Training goes in rounds. In each, every shard learns from its own seeded games, and the shards' weights are
then averaged. So the result depends on the seed and the number of shards, and not on where they run.
"""

import base64
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from halma.cluster import run_tasks
from halma.engine.weights import finished_entries, new_network, to_stored
from halma.kernel.board import new_struct
from halma.kernel.game import STATE, to_state
from halma.kernel.jit import Array
from halma.kernel.play.lookahead import new_thinker
from halma.kernel.play.scoring import AIM
from halma.kernel.play.selfplay import LESSON, learn
from halma.rules.position import Position
from halma.rules.ruleset import Rules

# Round by round: the share of its error that each sample removes, and how much seats care to delay each other,
# in sixteenths. They learn to cross first, and to hinder later.
_RATES = (0.15, 0.12, 0.1, 0.08, 0.06, 0.045, 0.03, 0.02, 0.012, 0.006)
_RIVALRIES = (0, 4, 8, 9, 9, 9, 9, 9, 9, 9)
_SLOWING = 0.005
_TRACE = 0.6
_RETREAT = 2


@dataclass(frozen=True)
class Round:
    """The games so far, the mean moves that a careful seat needed in this round, and the weights' file."""

    games: int
    moves: float
    stored: bytes


def train(
    rules: Rules, games: int, seed: int, shards: int, scheduler: str | None = None, journal: Path | None = None
) -> Iterator[Round]:
    weights = initial = new_network(rules)[1]
    pace, each = np.ones(len(weights)), -(-games // (len(_RATES) * shards))
    for number, (rate, rivalry) in enumerate(zip(_RATES, _RIVALRIES, strict=True)):
        task = {"rules": str(rules), "games": each, "rate": rate, "rivalry": rivalry, "tables": _pack(weights, pace)}
        tasks = [task | {"seed": [seed, number, shard]} for shard in range(shards)]
        finished = run_tasks(_learn_shard, tasks, scheduler=scheduler, journal=journal)
        results = [result for _, result in sorted(finished)]
        weights, pace = np.mean([_unpack(result["tables"]) for result in results], axis=0)
        moves = sum(result["turns"] for result in results) / max(sum(result["arrivals"] for result in results), 1)
        yield Round((number + 1) * each * shards, moves, to_stored(weights, initial))


def _learn_shard(task: dict[str, Any]) -> dict[str, Any]:
    rules = Rules.parse(task["rules"])
    network, weights = new_network(rules)
    typical_turns = (2 * rules.size + sum(rules.yard)) * 8 // rules.dirs
    lesson = new_struct(LESSON)
    pace = lesson["pace"][: len(weights)]
    weights[:], pace[:] = _unpack(task["tables"])
    lesson["random"] = np.random.SeedSequence(task["seed"]).generate_state(1)[0]
    lesson["rate"], lesson["trace"], lesson["typical_turns"] = task["rate"], _TRACE, typical_turns
    # With four seats, what a seat spends on hindering one rival it loses to the other two.
    lesson["rivalry"] = task["rivalry"] if rules.seats == 2 else 0
    lesson["slowing"], lesson["finished"] = _SLOWING, finished_entries(network, rules)
    aims = np.zeros(4, AIM)
    aims["seat"], aims["retreat"] = range(4), _RETREAT
    states = np.zeros(3 * typical_turns * rules.seats, STATE)
    states[0] = to_state(Position.start(rules))
    learn(network, new_thinker(network), lesson, aims, states, task["games"])
    return {"tables": _pack(weights, pace), "turns": int(lesson["turns"]), "arrivals": int(lesson["arrivals"])}


def _pack(weights: Array, pace: Array) -> str:
    return base64.b64encode(zlib.compress(np.array([weights, pace], "<f4").tobytes(), 1)).decode()


def _unpack(text: str) -> Array:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), "<f4").reshape(2, -1)
