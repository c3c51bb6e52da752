import numpy as np
import pytest
from hypothesis import given, settings
from strategies import RULE_NAMES, random_position, seeds

from halma import Engine
from halma.engine.weights import network_for
from halma.kernel.board import new_struct
from halma.kernel.game import encode_move, to_state
from halma.kernel.play.network import TRACKER
from halma.kernel.play.scoring import AIM, FULL_CARE, MOVE, estimate_seats, score_root


@pytest.mark.parametrize("rules", RULE_NAMES)
@settings(max_examples=5)
@given(chance=seeds)
def test_a_moves_score_is_that_of_the_position_after_it(rules, chance):
    position = random_position(rules, chance)
    if position.outcome:
        return
    move, viewer = chance.choice(position.legal_moves), chance.randrange(position.rules.seats)
    after, network = position.play(move), network_for(position.rules, True)
    assert Engine(threads=2).best(position, nodes=20_000).move in position.legal_moves
    if after.outcome or not all(after.armies):
        return
    aim, scores, needed = new_struct(AIM), np.zeros(1, np.int32), np.zeros(4)
    aim["seat"], aim["care"][viewer] = position.seat, FULL_CARE
    codes = np.array([encode_move(move)], np.int32)
    score_root(network, new_struct(TRACKER), aim, to_state(position), codes, scores)
    estimate_seats(network, new_struct(TRACKER), to_state(after), needed)
    assert scores[0] / MOVE == pytest.approx(needed[viewer] + position.turn + (viewer <= position.seat), abs=0.01)
