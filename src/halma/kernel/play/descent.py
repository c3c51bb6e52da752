"""Fitting the network to a pool of samples, by gradient descent with Adam."""

import math

import numpy as np

from halma.kernel.bits import drop_lowest, lowest, scramble, shift_down, wrapping_add
from halma.kernel.game import STATE
from halma.kernel.jit import Array, Struct, helper, inlined
from halma.kernel.play.network import BIASES, FIRST_INPUT, MAX_ROWS, ONE_MOVE, WEIGHT_ONE, guess, output_row
from halma.kernel.play.vectors import UNITS

BATCH = 512
_POOL = 1 << 18
_MOMENTUM, _MEMORY = 0.9, 0.995  # Adam's betas
_DECAY = 0.04  # of the weights, times the rate: a search finds and believes any noise that is left in them
_LARGEST_ERROR = 1.5  # in moves: a game that stalls must not outweigh many that do not
_LARGEST_WEIGHT = 4.0  # keeps the hidden units within 16 bits

_MATRIX = ("f4", (MAX_ROWS, UNITS))
_SAMPLE = np.dtype([("state", STATE), ("viewer", "i8"), ("correction", "f8")], align=True)
LEARNER = np.dtype(
    [
        ("weights", *_MATRIX),  # the network's are these, rounded
        ("gradient", *_MATRIX),
        ("mean", *_MATRIX),
        ("mean_square", *_MATRIX),
        ("units", "f4", UNITS),
        ("inputs", "i8", 256),  # the rows of the sample in hand
        ("mirrored", "u2", MAX_ROWS),  # each row's image in the long diagonal
        ("rate", "f8"),
        ("steps", "i8"),
        ("random", "i8"),
        # Positions of one game are so alike that they would be overlearned, so they are mixed in a pool.
        ("filed", "i8"),
        ("pool", _SAMPLE, _POOL),
    ],
    align=True,
)


@inlined
def draw(owner: Struct, below: int) -> int:
    """A random number from the stream of any struct that has one."""
    owner.random = wrapping_add(owner.random, 0x1E3779B97F4A7C15)
    return shift_down(scramble(owner.random), 32) * below >> 32


@inlined
def new_sample(network: Struct, learner: Struct, state: Struct, viewer: int, needed: float) -> Struct:
    """Take the place of the oldest sample. Returns the state for the caller to fill in."""
    sample = learner.pool[learner.filed & (_POOL - 1)]
    sample.viewer, sample.correction = viewer, (needed - guess(network, state, viewer)) / ONE_MOVE
    learner.filed += 1
    return sample.state


@inlined
def _list_inputs(network: Struct, learner: Struct, sample: Struct) -> int:
    count, mirror = 0, draw(learner, 2)
    for seat in range(network.game.seats):
        for parity in range(4):
            counters = sample.state.armies[seat, parity]
            while counters:
                row = network.row[sample.viewer, seat, 64 * parity + lowest(counters)]
                learner.inputs[count] = learner.mirrored[row] if mirror else row
                count += 1
                counters = drop_lowest(counters)
    return count


@inlined
def _add_to(total: Array, row: Array) -> None:
    for unit in range(UNITS):
        total[unit] += row[unit]


@helper
def _add_gradient(network: Struct, learner: Struct, sample: Struct) -> None:
    count, units = _list_inputs(network, learner, sample), learner.units
    output = output_row(network, sample.viewer, sample.state.seat)
    outputs, estimate = learner.weights[output], np.float32(0)
    for unit in range(UNITS):
        units[unit] = learner.weights[BIASES, unit]
    for index in range(count):
        _add_to(units, learner.weights[learner.inputs[index]])
    for unit in range(UNITS):
        units[unit] = max(units[unit], np.float32(0))
    for unit in range(UNITS):
        estimate += units[unit] * outputs[unit]
    error = np.float32(min(max(estimate - sample.correction, -_LARGEST_ERROR), _LARGEST_ERROR))
    for unit in range(UNITS):
        learner.gradient[output, unit] += error * units[unit]
        units[unit] = error * outputs[unit] * np.float32(units[unit] > 0)
    _add_to(learner.gradient[BIASES], units)
    for index in range(count):
        _add_to(learner.gradient[learner.inputs[index]], units)


@inlined
def _step_row(network: Struct, learner: Struct, row: int, rate: np.float32, kept: np.float32) -> None:
    weights, gradient = learner.weights[row], learner.gradient[row]
    mean, mean_square, limit = learner.mean[row], learner.mean_square[row], np.float32(_LARGEST_WEIGHT)
    for unit in range(UNITS):
        # The tiny term keeps the means of unused weights from becoming subnormal, which is very slow.
        slope, gradient[unit] = gradient[unit] + np.float32(1e-12), 0
        mean[unit] += np.float32(1 - _MOMENTUM) * (slope - mean[unit])
        mean_square[unit] += np.float32(1 - _MEMORY) * (slope * slope - mean_square[unit])
    for unit in range(UNITS):
        moved = kept * weights[unit] - rate * mean[unit] / (np.sqrt(mean_square[unit]) + np.float32(1e-3))
        weights[unit] = min(max(moved, -limit), limit)
        network.weights[row, unit] = np.int32(np.rint(weights[unit] * np.float32(WEIGHT_ONE)))


@helper
def study(network: Struct, learner: Struct) -> None:
    """One step, on a random batch of the pool."""
    for _ in range(BATCH):
        _add_gradient(network, learner, learner.pool[draw(learner, min(learner.filed, _POOL))])
    learner.steps += 1
    rate = learner.rate * math.sqrt(1 - _MEMORY**learner.steps) * min(learner.steps / 50, 1)
    for row in range(FIRST_INPUT + 256 * network.game.seats):
        _step_row(network, learner, row, np.float32(rate), np.float32(1 - _DECAY * rate))
