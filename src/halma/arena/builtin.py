"""The players that need no other program."""

import random
from collections.abc import Sequence

from halma.arena.player import Limits, Player
from halma.arena.racing import distances
from halma.engine import Engine
from halma.engine.limits import time_for_move
from halma.rules.game import Game
from halma.rules.move import Move
from halma.rules.position import Position
from halma.rules.ruleset import Rules

_ROUNDING = 1e-9


def gains(position: Position) -> dict[Move, float]:
    """How much nearer to its target each legal move brings the mover."""
    distance = distances(position, position.seat)
    return {move: 0 if move.is_pass else distance[move.start] - distance[move.end] for move in position.legal_moves}


class RandomPlayer(Player):
    def __init__(self, seed: int | None) -> None:
        self._random = random.Random(seed)

    def choose(self, game: Game, clocks: Sequence[float] | None = None) -> Move:
        return self._random.choice(game.legal_moves)


class GreedyPlayer(RandomPlayer):
    """Plays the move that gains the most distance, and any one of several that gain the same."""

    def choose(self, game: Game, clocks: Sequence[float] | None = None) -> Move:
        return self.choose_among(gains(game.position))

    def choose_among(self, gain: dict[Move, float]) -> Move:
        most = max(gain.values())
        return self._random.choice([move for move in gain if gain[move] > most - _ROUNDING])


class StandIn(GreedyPlayer):
    """Moves for a seat that has forfeited while other sides play on: it clears the way, and does not win."""

    def choose(self, game: Game, clocks: Sequence[float] | None = None) -> Move:
        position, gain = game.position, gains(game.position)
        harmless = {move: gain[move] for move in gain if not position.play(move).arrived(position.seat)}
        return self.choose_among(harmless or gain)


class ComputerPlayer(Player):
    def __init__(self, engine: Engine, rules: Rules, limits: Limits, depth: int | None = None) -> None:
        self._engine, self._rules, self._limits, self._depth = engine, rules, limits, depth

    def prepare(self) -> None:
        """Where time is not counted, loading can wait for the first move."""
        if self._limits.time or self._limits.clock:
            self._engine.warm_up(self._rules)
            self._engine.weights_for(self._rules)

    def choose(self, game: Game, clocks: Sequence[float] | None = None) -> Move:
        time = self._limits.time
        if clocks:
            share = time_for_move(game.position, clocks[game.position.seat], self._limits.increment)
            time = min(share, time or share)
        return self._engine.best(game, time, self._limits.nodes, depth=self._depth, vary=self.faces_a_human).move
