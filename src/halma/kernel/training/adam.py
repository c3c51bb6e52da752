"""Fitting the network to a replay buffer of samples, by Adam with decoupled weight decay (AdamW) on a Huber loss."""

import math

import numpy as np

from halma.kernel.bits import drop_lowest, lowest, scramble, shift_down, wrapping_add
from halma.kernel.evaluation.nnue import (
    BIASES,
    MAX_ROWS,
    ONE_MOVE,
    WEIGHT_ONE,
    handwritten_estimate,
    output_row,
)
from halma.kernel.evaluation.vectors import UNITS
from halma.kernel.game import STATE
from halma.kernel.jit import Array, Struct, helper, inlined

BATCH = 512
_BUFFER = 1 << 18
_BETA1, _BETA2 = 0.9, 0.995
_WEIGHT_DECAY = 0.04  # a search seeks out and believes any noise that is left in the weights
_LARGEST_ERROR = 1.5  # the Huber threshold, in moves: a game that stalls must not outweigh many that do not
_LARGEST_WEIGHT = 4.0  # keeps each weight within 16 bits; `halma.engine.weights` checks their sums

_MATRIX = ("f4", (MAX_ROWS, UNITS))
_SAMPLE = np.dtype([("state", STATE), ("viewer", "i8"), ("correction", "f8")], align=True)
LEARNER = np.dtype(
    [
        ("weights", *_MATRIX),  # the network's are these, rounded
        ("gradient", *_MATRIX),
        ("mean", *_MATRIX),  # Adam's first and second moments
        ("mean_square", *_MATRIX),
        ("units", "f4", UNITS),
        ("inputs", "i8", 256),  # the rows of the sample in hand
        ("mirrored", "u2", MAX_ROWS),  # each row's image in the line from home to target
        ("rows", "i8"),  # in use
        ("rate", "f8"),
        ("steps", "i8"),  # taken so far
        ("random", "i8"),
        # The replay buffer mixes many games, since the positions of one are too alike to learn from together.
        ("samples", "i8"),  # added so far
        ("buffer", _SAMPLE, _BUFFER),
    ],
    align=True,
)


@inlined
def random_below(owner: Struct, below: int) -> int:
    """A random number from 0 to `below - 1`, from the generator `random` of any struct that has one."""
    owner.random = wrapping_add(owner.random, 0x1E3779B97F4A7C15)
    return shift_down(scramble(owner.random), 32) * below >> 32


@inlined
def new_sample(network: Struct, learner: Struct, state: Struct, viewer: int, needed: float) -> Struct:
    """Replace the oldest sample by one whose target is `needed`, in `ONE_MOVE`. The caller fills in its state."""
    sample = learner.buffer[learner.samples & (_BUFFER - 1)]
    sample.viewer, sample.correction = viewer, (needed - handwritten_estimate(network, state, viewer)) / ONE_MOVE
    learner.samples += 1
    return sample.state


@inlined
def _list_inputs(network: Struct, learner: Struct, sample: Struct) -> int:
    """Write the rows of a sample's counters to `inputs`, mirrored half of the time, and return their number."""
    count, mirror = 0, random_below(learner, 2)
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
    """The forward and backward pass for one sample."""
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
    """Update one row, of which decay leaves the share `kept`."""
    weights, gradient = learner.weights[row], learner.gradient[row]
    mean, mean_square, limit = learner.mean[row], learner.mean_square[row], np.float32(_LARGEST_WEIGHT)
    for unit in range(UNITS):
        # The tiny term keeps the means of unused weights from becoming subnormal, which is very slow.
        slope, gradient[unit] = gradient[unit] + np.float32(1e-12), 0
        mean[unit] += np.float32(1 - _BETA1) * (slope - mean[unit])
        mean_square[unit] += np.float32(1 - _BETA2) * (slope * slope - mean_square[unit])
    for unit in range(UNITS):
        moved = kept * weights[unit] - rate * mean[unit] / (np.sqrt(mean_square[unit]) + np.float32(1e-3))
        weights[unit] = min(max(moved, -limit), limit)
        network.weights[row, unit] = np.int32(np.rint(weights[unit] * np.float32(WEIGHT_ONE)))


@helper
def adam_step(network: Struct, learner: Struct) -> None:
    """One step on a random batch of the buffer, after which the network has the new weights."""
    for _ in range(BATCH):
        _add_gradient(network, learner, learner.buffer[random_below(learner, min(learner.samples, _BUFFER))])
    learner.steps += 1
    rate = learner.rate * math.sqrt(1 - _BETA2**learner.steps) * min(learner.steps / 50, 1)
    for row in range(learner.rows):
        _step_row(network, learner, row, np.float32(rate), np.float32(1 - _WEIGHT_DECAY * rate))
