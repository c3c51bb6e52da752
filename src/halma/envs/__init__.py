"""Halma for reinforcement learning: PettingZoo, Gymnasium and a batch in NumPy.

For OpenSpiel, import `halma.envs.openspiel`. All but `BatchedEnv` need the extra `rl`.
"""

from typing import TYPE_CHECKING, cast

from halma.envs.actions import actions_to_move, move_to_actions
from halma.envs.batched import BatchedEnv, Step, random_actions
from halma.extras import needing_extra
from halma.rules.ruleset import Rules

if TYPE_CHECKING:
    from pettingzoo import AECEnv

    from halma.envs.gym import HalmaEnv

__all__ = ["BatchedEnv", "Step", "actions_to_move", "env", "gym_env", "move_to_actions", "random_actions"]


def env(rules: Rules | str = "halma", render_mode: str | None = None) -> "AECEnv":
    """A PettingZoo AEC environment with an agent for each seat."""
    with needing_extra("rl", "the PettingZoo environment"):
        from pettingzoo.utils import wrappers

        from halma.envs.aec import HalmaAEC
    return wrappers.OrderEnforcingWrapper(HalmaAEC(rules, render_mode))


def gym_env(
    rules: Rules | str = "halma",
    level: int = 2,
    *,
    seat: str = "A",
    nodes: int = 20_000,
    render_mode: str | None = None,
) -> "HalmaEnv":
    """A Gymnasium environment in which the agent has `seat`, and our engine every other, with `nodes` a move."""
    with needing_extra("rl", "the Gymnasium environment"):
        import gymnasium

        from halma.envs.gym import ID
    made = gymnasium.make(ID, rules=str(rules), level=level, seat=seat, nodes=nodes, render_mode=render_mode)
    return cast("HalmaEnv", made.unwrapped)
