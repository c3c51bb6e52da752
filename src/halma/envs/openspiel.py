"""Importing this registers the OpenSpiel game `python_halma`, which has the parameter `rules`."""

from typing import Any

import numpy as np

from halma.envs import pictures
from halma.envs.actions import cell_of_action
from halma.envs.episode import Episode
from halma.errors import HalmaError, IllegalMoveError
from halma.extras import needing_extra
from halma.rules.cells import cell_name
from halma.rules.game import Game
from halma.rules.ruleset import Rules

with needing_extra("rl", "the OpenSpiel game"):
    import pyspiel
    from open_spiel.python.observation import IIGObserverForPublicInfoGame

__all__ = ["HalmaGame", "HalmaState"]

# OpenSpiel splits the name of a game at commas and equals signs, so there rules are written `halma;size:9`.
_TO_PARAMETER, _FROM_PARAMETER = str.maketrans(",=", ";:"), str.maketrans(";:", ",=")


def _game_type(zero_sum: bool) -> Any:
    kinds = pyspiel.GameType
    return kinds(
        short_name="python_halma",
        long_name="Python Halma",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.DETERMINISTIC,
        information=kinds.Information.PERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=4,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"rules": "halma"},
    )


class HalmaGame(pyspiel.Game):  # type: ignore[misc]
    """The game under one set of rules. Actions and observations are those of the other environments."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        rules = Rules.parse((params or {}).get("rules", "halma").translate(_FROM_PARAMETER))
        episode, zero_sum = Episode(rules), len(rules.sides) == 2
        info = pyspiel.GameInfo(
            num_distinct_actions=episode.action_count,
            max_chance_outcomes=0,
            num_players=rules.seats,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0 if zero_sum else None,
            max_game_length=2 * rules.seats * ((episode.rules.limit or 0) + 1),
        )
        super().__init__(_game_type(zero_sum), info, {"rules": str(rules).translate(_TO_PARAMETER)})

    def new_initial_state(self) -> "HalmaState":
        return HalmaState(self, self._new_episode())

    def make_py_observer(self, iig_obs_type: Any = None, params: dict[str, Any] | None = None) -> Any:
        if iig_obs_type is not None and (iig_obs_type.perfect_recall or not iig_obs_type.public_info):
            return IIGObserverForPublicInfoGame(iig_obs_type, params)
        if params:
            raise HalmaError(f"an observation takes no parameters, and was given {params}")
        return _Observer(self._new_episode().shape)

    def _new_episode(self) -> Episode:
        return Episode(self.get_parameters()["rules"].translate(_FROM_PARAMETER))


class HalmaState(pyspiel.State):  # type: ignore[misc]
    """A game in progress. A player acts twice for a move."""

    def __init__(self, game: HalmaGame, episode: Episode) -> None:
        super().__init__(game)
        self._episode = episode

    @property
    def halma_game(self) -> Game:
        """A copy of the game so far."""
        return self._episode.game()

    def current_player(self) -> Any:
        return pyspiel.PlayerId.TERMINAL if self._episode.over else self._episode.seat

    def is_terminal(self) -> bool:
        return self._episode.over

    def returns(self) -> list[float]:
        return self._episode.returns if self._episode.over else [0.0] * self._episode.rules.seats

    def _legal_actions(self, player: int) -> list[int]:
        actions: list[int] = np.flatnonzero(self._episode.mask(player)).tolist()
        return actions

    def _apply_action(self, action: int) -> None:
        if action not in self._legal_actions(self._episode.seat):
            raise IllegalMoveError(f"the action {action} is not legal here")
        self._episode.act(action)

    def _action_to_string(self, player: int, action: int) -> str:
        rules = self._episode.rules
        return "pass" if action == rules.size**2 else cell_name(cell_of_action(rules, player, action))

    def __str__(self) -> str:
        chosen = self._episode.chosen()
        return pictures.as_text(self._episode.position()) + ("" if chosen is None else f", from {cell_name(chosen)}")


class _Observer:
    """OpenSpiel has planes first."""

    def __init__(self, shape: tuple[int, int, int]) -> None:
        self.tensor = np.zeros(np.prod(shape), np.float32)
        self.dict = {"observation": self.tensor.reshape(shape[2], shape[0], shape[1])}

    def set_from(self, state: HalmaState, player: int) -> None:
        self.dict["observation"][:] = state._episode.observation(player).transpose(2, 0, 1)

    def string_from(self, state: HalmaState, player: int) -> str:
        return str(state)


pyspiel.register_game(_game_type(zero_sum=True), HalmaGame)
