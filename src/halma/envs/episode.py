"""One game, for the environments that have one."""

import operator
from collections.abc import Mapping
from typing import Any, SupportsIndex

import numpy as np

from halma.envs.actions import actions_to_move
from halma.envs.episodes import Bits, Episodes
from halma.errors import HalmaError
from halma.rules.cells import Cell
from halma.rules.game import Game
from halma.rules.position import Position
from halma.rules.ruleset import Rules


class Episode:
    """`seat`, `returns` and the flags are as the last action left them."""

    def __init__(self, rules: Rules | str, position: Position | str | None = None, progress: float = 0.0) -> None:
        self._batch = Episodes(rules, 1, position, progress)
        self.rules, self.action_count, self.shape = self._batch.rules, self._batch.action_count, self._batch.shape
        self.restart()

    def __getstate__(self) -> dict[str, object]:
        """Tree searches copy an episode at every step, and the replayed game can be made again."""
        return vars(self) | {"_game": None, "_replayed": 0}

    def restart(self, options: Mapping[str, Any] | None = None) -> None:
        self._batch.reset(options)
        self._game: Game | None = None
        self._actions: list[int] = []
        self._replayed = 0
        self._note_state()

    def act(self, action: SupportsIndex) -> list[float]:
        """Take an action, and give each seat's reward for it."""
        action = operator.index(action)
        if not 0 <= action < self.action_count:
            raise HalmaError(f"an action is from 0 to {self.action_count - 1}, not {action}")
        if self.over:
            raise HalmaError("the episode is over; reset the environment")
        rewards: list[float] = self._batch.act(np.array([action], np.int64))[0].tolist()
        self._note_state()
        if not self.illegal:
            self._actions.append(action)
        return rewards

    def mask(self, seat: int) -> Bits:
        """A seat's legal actions. It has none unless it is to move."""
        return self._batch.masks().ravel() if seat == self.seat else np.zeros(self.action_count, np.int8)

    def observation(self, seat: int) -> Bits:
        return self._batch.observations(np.array([seat], np.int64)).reshape(self.shape)

    def position(self) -> Position:
        return self._batch.position()

    def chosen(self) -> Cell | None:
        """The counter that the last action chose, while its move is half made."""
        return self._batch.chosen()

    def game(self) -> Game:
        """The moves so far, replayed through the rules. That is slow, so it waits until it is asked for."""
        self._game = self._game or Game(position=self._batch.start)
        while self._replayed < len(self._actions):
            length = 1 if self._actions[self._replayed] == self.action_count - 1 else 2
            actions = self._actions[self._replayed : self._replayed + length]
            if len(actions) < length:
                break
            self._game.push(actions_to_move(self._game.position, actions))
            self._replayed += length
        return self._game.copy()

    def progress_so_far(self) -> list[float]:
        """Each seat's rewards for progress, added up."""
        earned: list[float] = (self._batch.reward_per_diagonal * self._batch.advanced[0]).tolist()
        return earned

    def most_progress(self) -> float:
        """A bound on `progress_so_far`, either way: each counter of a side goes the whole length of the board."""
        counters = sum(self.rules.yard) * len(self.rules.sides[0])
        return self._batch.reward_per_diagonal * counters * self.rules.geometry.length

    def ending(self, seat: int) -> tuple[bool, bool]:
        """Whether the episode is terminated for a seat, and whether it is truncated. A seat that is out is done."""
        terminated = self.returns[seat] != 0 or (self.over and not self.truncated)
        return terminated, self.truncated and not terminated

    def _note_state(self) -> None:
        batch = self._batch
        self.seat = int(batch.seats[0])
        self.returns: list[float] = batch.returns[0].tolist()
        self.over = bool(batch.over[0])
        self.truncated = self.over and bool(batch.truncated[0])
        self.illegal = self.over and bool(batch.illegal[0])
