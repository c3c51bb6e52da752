"""Learning the evaluation's weights by self-play.

Training goes in rounds. In each, every shard learns from its own seeded games, and the shards' weights are
then averaged. So the result depends on the seed and the number of shards, and not on where they run.
"""

import base64
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from halma.cluster.tasks import TaskRunner
from halma.engine.evaluation import mirrored_rows, new_network
from halma.engine.weights import rows_in_use, to_stored
from halma.kernel.board import new_struct
from halma.kernel.evaluation.nnue import BIASES, FIRST_INPUT, WEIGHT_ONE
from halma.kernel.evaluation.vectors import UNITS
from halma.kernel.game import STATE, to_state
from halma.kernel.jit import Array, Struct
from halma.kernel.training.adam import LEARNER
from halma.kernel.training.selfplay import SELFPLAY, learn
from halma.rules.position import Position
from halma.rules.ruleset import Rules

_ROUNDS = 20
_FIRST_RATE = 0.002  # it falls in even steps, round by round
_RIVALRY = 12  # the weight of delaying the other seat, in sixteenths of that of arriving
_PEACEFUL_ROUNDS = 2  # they learn to cross first, and to hinder later


@dataclass(frozen=True)
class TrainingRound:
    """The games so far, the mean moves of the seats that followed the network, and the weights' file."""

    games: int
    moves: float
    stored: bytes


def train(
    rules: Rules, games: int, seed: int, shards: int, scheduler: str | None = None, journal: Path | None = None
) -> Iterator[TrainingRound]:
    """Play exactly `games` games, and yield after each round that has any."""
    weights, played = _first_weights(rules, seed), 0
    shares = np.diff([games * share // (_ROUNDS * shards) for share in range(_ROUNDS * shards + 1)])
    with TaskRunner(scheduler=scheduler, journal=journal) as runner:
        for number, counts in enumerate(shares.reshape(_ROUNDS, shards).tolist()):
            task = {"rules": str(rules), "round": number, "weights": _pack(weights)}
            tasks = [task | {"games": n, "seed": [seed, number, shard]} for shard, n in enumerate(counts) if n]
            if not tasks:
                continue
            results = [result for _, result in sorted(runner.run(_learn_shard, tasks))]
            weights = np.mean([_unpack(result["weights"]) for result in results], axis=0)
            moves = sum(result["turns"] for result in results) / max(sum(result["arrivals"] for result in results), 1)
            played += sum(counts)
            yield TrainingRound(
                played, moves, to_stored(np.rint(weights * WEIGHT_ONE), rules, games=played, seed=seed, shards=shards)
            )


def _first_weights(rules: Rules, seed: int) -> Array:
    random, weights = np.random.default_rng(seed), np.zeros((rows_in_use(rules), UNITS))
    weights[:BIASES] = random.normal(0, 0.02, UNITS)
    weights[FIRST_INPUT:] = random.normal(0, 0.02, weights[FIRST_INPUT:].shape)
    return weights


def _learn_shard(task: dict[str, Any]) -> dict[str, Any]:
    """Play one shard's games of a round, from the weights in the task, and give the new ones."""
    rules, weights = Rules.parse(task["rules"]), _unpack(task["weights"])
    network, learner, selfplay = new_network(rules), new_struct(LEARNER), _new_selfplay(rules, task["round"])
    selfplay["random"], learner["random"] = np.random.SeedSequence(task["seed"]).generate_state(2)
    network["weights"][: len(weights)] = np.rint(weights * WEIGHT_ONE)
    learner["weights"][: len(weights)], learner["mirrored"] = weights, mirrored_rows(rules)
    learner["rows"] = len(weights)
    learner["rate"] = _FIRST_RATE * (1 - (task["round"] + 0.5) / _ROUNDS)
    states = np.zeros(3 * selfplay["typical_turns"] * rules.seats, STATE)
    states[0] = to_state(Position.start(rules))
    learn(network, selfplay, learner, states, task["games"])
    learned = _pack(learner["weights"][: len(weights)])
    return {"weights": learned, "turns": int(selfplay["turns"]), "arrivals": int(selfplay["arrivals"])}


def _new_selfplay(rules: Rules, round_number: int) -> Struct:
    selfplay = new_struct(SELFPLAY)
    selfplay["typical_turns"] = (rules.geometry.length + 2 + sum(rules.yard)) * 8 // rules.dirs
    # With four seats, what a seat spends on hindering one rival it loses to the other two.
    # With fewer directions, keen rivals jam the board.
    selfplay["rivalry"] = _RIVALRY * rules.dirs // 8 if rules.seats == 2 and round_number >= _PEACEFUL_ROUNDS else 0
    return selfplay


def _pack(weights: Array) -> str:
    return base64.b64encode(weights.astype("<f4").tobytes()).decode()


def _unpack(text: str) -> Array:
    return np.frombuffer(base64.b64decode(text), "<f4").reshape(-1, UNITS)
