"""Learning the weights by temporal differences, from games of self-play.

A game here goes on until every seat has arrived, since each seat learns its own number of moves.
"""

import numpy as np

from halma.kernel.game import arrived, toggle
from halma.kernel.jit import Array, Struct, helper, kernel
from halma.kernel.play.characters import CHARACTER, choose, deal, is_earnest, set_rivalry
from halma.kernel.play.descent import BATCH, draw, new_sample, study
from halma.kernel.play.network import ONE_MOVE, clear, moves_needed, track
from halma.kernel.play.scoring import copy_state

LESSON = np.dtype(
    [
        ("random", "i8"),
        ("typical_turns", "i8"),
        ("rivalry", "i8"),  # the mean of the characters'
        # By seat, for the game in hand.
        ("characters", CHARACTER, 4),
        ("arrival", "i8", 4),  # the number of plies played when it arrived, or -1
        # Over the seats that played in earnest from the start.
        ("arrivals", "i8"),
        ("turns", "i8"),
    ],
    align=True,
)
_TRACE = 0.6  # TD's lambda
_COMPANIES = 40


@helper
def _deal_seats(game: Struct, lesson: Struct) -> None:
    pupil, company = draw(lesson, game.seats), draw(lesson, _COMPANIES)
    for seat in range(game.seats):
        character = lesson.characters[seat]
        character.random, lesson.arrival[seat] = draw(lesson, 1 << 30), -1
        deal(character, seat, _COMPANIES - 1 if seat == pupil else company, lesson.typical_turns, lesson.rivalry)


@helper
def _play_game(network: Struct, thinker: Struct, lesson: Struct, states: Array) -> int:
    """Fill `states` from `states[0]` on, and return the number of plies."""
    game = network.game
    for ply in range(1, len(states)):
        state, seat, racing = states[ply], states[ply - 1].seat, 0
        copy_state(states[ply - 1], state)
        if state.turn == lesson.typical_turns:
            set_rivalry(lesson.characters[seat], 0)  # or two seats might hold each other up for ever
        if lesson.arrival[seat] < 0:
            toggle(state, seat, choose(network, thinker, lesson.characters[seat], state))
        state.seat = (seat + 1) & (game.seats - 1)
        state.turn += state.seat == 0
        for other in range(game.seats):
            if lesson.arrival[other] < 0 and arrived(game, state, other):
                lesson.arrival[other] = ply
            racing += lesson.arrival[other] < 0 and not lesson.characters[other].stays_within
        if not racing:
            return ply
    return len(states) - 1


@helper
def _file_samples(network: Struct, tracker: Struct, lesson: Struct, learner: Struct, states: Array, seat: int) -> None:
    """Walk back from the end. Each position should have been given a mix of later estimates and the true count."""
    last, wanted = len(states) - 1, 0.0
    for ply in range(last, -1, -1):
        state = states[ply]
        if state.turn < lesson.characters[seat].careless_until:
            break
        track(network, tracker, state)
        estimate = float(moves_needed(network, tracker, state, seat))
        if ply == last and lesson.arrival[seat] < 0:
            wanted = min(estimate, float(lesson.typical_turns * ONE_MOVE))
        copy_state(state, new_sample(network, learner, state, seat, wanted))
        if state.seat == (seat + 1) & (network.game.seats - 1):
            settled = 1.0 if ply == last else _TRACE
            wanted = ONE_MOVE + settled * wanted + (1 - settled) * estimate


@kernel
def learn(network: Struct, thinker: Struct, lesson: Struct, learner: Struct, states: Array, games: int) -> None:
    """Play and learn from games that start at `states[0]`, and last at most as long as `states`."""
    for _ in range(games):
        _deal_seats(network.game, lesson)
        plies = _play_game(network, thinker, lesson, states)
        for seat in range(network.game.seats):
            last = plies if lesson.arrival[seat] < 0 else lesson.arrival[seat]
            if not lesson.characters[seat].stays_within:
                _file_samples(network, thinker.tracker, lesson, learner, states[: last + 1], seat)
            if is_earnest(lesson.characters[seat]):
                lesson.arrivals += 1
                lesson.turns += states[last - 1].turn
        while learner.steps * BATCH < learner.filed:
            study(network, learner)
        clear(thinker.tracker)
