"""The environments on the star and with long hops; and start positions, opponents and the reward for progress."""

import copy

import numpy as np
import pyspiel
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import halma.envs.openspiel  # noqa: F401 - registers the game
from halma import Game, HalmaError, IllegalMoveError, Position
from halma.arena.builtin import GreedyPlayer
from halma.envs import BatchedEnv, actions_to_move, env, gym_env, move_to_actions, observe

WIN_IN_ONE = "B7/8/8/2B5/7A/5AAA/5AAA/4AAA1 A 20"
pytestmark = pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent)")


def first_move(game):
    return game.legal_moves[0]


@pytest.mark.parametrize(
    "rules", ["star3", "star4-partners,hops=long", "star6-partners,deadline=3", "halma8,hops=long"]
)
def test_a_batch_agrees_with_the_rules_for_a_whole_game(rules):
    game, batch, greedy = Game(rules), BatchedEnv(1, rules), GreedyPlayer(0)
    step, returns = batch.reset(), 0
    while not game.outcome():
        position, move = game.position, greedy.choose(game)
        assert (batch.position(0), step.observations[0].tolist()) == (position, observe(position).tolist())
        actions = move_to_actions(position, move)
        for index, action in enumerate(actions):
            if index:
                ends = {actions_to_move(position, (actions[0], end)) for end in np.flatnonzero(step.masks[0])}
                assert ends == {each for each in position.legal_moves if each.start == move.start}
            step = batch.step([action])
            returns += step.rewards[0]
        game.push(move)
    assert step.terminated[0]
    assert returns.tolist() == [1 if letter in game.outcome().winners else -1 for letter in game.rules.letters]


@pytest.mark.parametrize("rules", ["star", "star3", "star4", "star6"])
def test_every_seat_sees_the_star_alike(rules):
    start = Position.start(rules)
    seats, views = start.rules.seats, [observe(start, seat) for seat in range(start.rules.seats)]
    assert views[0].shape == (17, 17, seats + 4)
    assert (views[0][4, 4, 0], views[0][12, 12, seats + 1]) == (1, 1)
    for seat, planes in enumerate(views):
        assert (planes[..., : seats + 2] == views[0][..., : seats + 2]).all()
        assert np.argwhere(planes[..., seats + 2]).tolist() == [[0, seat]]


def test_an_action_that_is_no_cell_is_illegal():
    assert BatchedEnv(1, "star").step([0]).illegal.tolist() == [True]
    with pytest.raises(IllegalMoveError, match="action 0 is no cell"):
        actions_to_move(Position.start("star"), (72, 0))


def test_the_libraries_accept_the_star_and_the_options():
    api_test(env("star6-partners,hops=long,deadline=2", progress=1), num_cycles=30)
    check_env(gym_env("star3,hops=long", seat="C", opponent="greedy", progress=1))
    for params in ({"rules": "star6,deadline=2"}, {"rules": "star,hops=long,limit=3", "progress": 1.0}):
        pyspiel.random_sim_test(pyspiel.load_game("python_halma", params), 1, serialize=True, verbose=False)


def test_the_star_is_rendered():
    text, picture = env("star6", "ansi"), env("star6", "rgb_array")
    text.reset()
    picture.reset()
    lines, pixels = text.render().splitlines(), picture.render()
    assert (lines[0].split(), lines[-1]) == (["A", "E5"], "A to move, turn 1")
    assert (pixels.shape, pixels[16, 208].tolist()) == ((475, 416, 3), [0xC8, 0x37, 0x2D])
    assert pixels[127, 16].tolist() == [0x12, 0x90, 0x9C]


def test_many_positions_are_observed_at_once():
    game = Game("halma4,classic")
    for _ in range(5):
        game.push(first_move(game))
    assert observe(game.positions).tolist() == [observe(position).tolist() for position in game.positions]
    environment = env(game.rules, position=game.position)
    environment.reset()
    assert observe(game.position, 3).tolist() == environment.observe("player_3")["observation"].tolist()


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: observe([Position.start(), Position.start("star")]), "position 1 has the rules star"),
        (lambda: observe(WIN_IN_ONE), "takes a Position"),
        (lambda: observe(Position.start(), 2), "from 0 to 1"),
        (lambda: env(progress=float("nan")), "progress must be"),
        (lambda: BatchedEnv(1, position=WIN_IN_ONE), "found 8 ranks"),
        (lambda: gym_env(opponent="gredy"), "choose from"),
        (lambda: gym_env(opponent=3), "a function or a player's name"),
        (lambda: gym_env(seat="B", opponent=lambda game: None).reset(), "the opponent: 'None' is neither"),
        (lambda: gym_env(seat="B", opponent=lambda game: "a1-h8").reset(), "the opponent: a1-h8 is illegal"),
    ],
)
def test_bad_input(make, why):
    with pytest.raises(HalmaError, match=why):
        make()


def test_every_environment_takes_a_start_and_rewards_progress():
    """On halma8 an army gains 100 diagonals in all, and f6-h8 gains 4 and wins."""
    options = {"position": WIN_IN_ONE, "progress": 5.0}
    aec, gym, batch = env("halma8", **options), gym_env("halma8", **options), BatchedEnv(1, "halma8", **options)
    game = pyspiel.load_game(str(pyspiel.load_game("python_halma", {"rules": "halma8", **options})))
    state, start = game.new_initial_state(), Position.parse(WIN_IN_ONE, "halma8")
    for each in (aec, gym, batch):
        each.reset(options={"position": Position.start("halma8")})
        each.reset()
    for action in move_to_actions(start, "f6-h8"):
        aec.step(action)
        state.apply_action(action)
        reward, step = gym.step(action)[1], batch.step([action])
    for rewards in (list(aec.rewards.values()), step.rewards[0].tolist(), state.rewards(), [reward, -1]):
        assert rewards == pytest.approx([1.2, -1])
    assert batch.position(0) == start


def test_partners_share_progress_and_going_back_costs_it():
    environment, rewards = env("partners-opposite,size=4,yard=1", progress=6), []
    environment.reset()
    for move in ("a1-b2", "d1-d2", "d4-d3", "a4-a3", "b2-a1"):
        for action in move_to_actions(environment.unwrapped.game.position, move):
            environment.step(action)
        rewards.append(list(environment.rewards.values()))
    assert (rewards[0], rewards[-1]) == ([1, 0, 1, 0], [-1, 0, -1, 0])
    assert not any(environment.terminations.values())


def test_an_opponent_of_ones_own_has_every_other_seat():
    asked = []

    def opponent(game):
        asked.append(game.position.mover)
        return str(game.push(first_move(game)))

    environment = gym_env("star3", seat="B", opponent=opponent)
    environment.reset(seed=0)
    for action in move_to_actions(environment.game.position, first_move(environment.game)):
        environment.step(action)
    assert (asked, len(copy.deepcopy(environment).game.moves)) == (["A", "C", "A"], 4)
