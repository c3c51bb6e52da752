import numpy as np
import pytest
from hypothesis import given, settings
from strategies import RULE_NAMES, random_position, seeds

from halma import Engine
from halma.engine.weights import network_for
from halma.kernel.board import new_struct, slot_of
from halma.kernel.game import encode_move, to_state
from halma.kernel.play.network import BIASES, TRACKER, WEIGHT_ONE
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


@pytest.mark.parametrize("rules", ["halma", "halma4", "ugolki"])
@settings(max_examples=5)
@given(chance=seeds)
def test_the_tracked_estimate_is_that_of_the_plain_network(rules, chance):
    tracker, learned, guessed = new_struct(TRACKER), np.zeros(4), np.zeros(4)
    for position in (random_position(rules, chance) for _ in range(3)):
        network, state = network_for(position.rules, True), to_state(position)
        estimate_seats(network, tracker, state, learned)
        estimate_seats(network_for(position.rules, False), new_struct(TRACKER), state, guessed)
        weights, armies = network["weights"] / WEIGHT_ONE, list(enumerate(position.armies))
        for viewer, _ in armies:
            rows = [network["row"][viewer, seat, slot_of(cell)] for seat, army in armies for cell in army]
            units = np.maximum(weights[[BIASES, *rows]].sum(axis=0), 0)
            correction = units @ weights[(viewer - position.seat) % len(armies)]
            assert learned[viewer] - guessed[viewer] == pytest.approx(correction)
