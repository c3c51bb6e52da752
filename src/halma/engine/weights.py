"""Laying out the evaluation for a set of rules, and filling in its weights."""

import io
from functools import lru_cache
from importlib import resources

import numpy as np

from halma.errors import HalmaError
from halma.kernel.board import new_struct, slot_of
from halma.kernel.game import make_game
from halma.kernel.jit import Array, Struct
from halma.kernel.play.network import CELL_DISTANCE, FIRST_INPUT, MAX_ROWS, NETWORK, ONE_MOVE
from halma.rules.cells import coordinates
from halma.rules.ruleset import Rules

VERSION = 1
# A seat tells the armies apart by where they start, as (across the files, across the ranks) from its own corner.
_ARMIES = ((False, False), (True, True), (True, False), (False, True))


def weights_name(rules: Rules) -> str:
    """Rules that agree in all of these share their weights."""
    return f"size{rules.size}-yard{''.join(map(str, rules.yard))}-dirs{rules.dirs}-seats{rules.seats}.npz"


@lru_cache(maxsize=8)
def network_for(rules: Rules, learned: bool) -> Struct:
    """With the learned weights if they are wanted and the package has them, and otherwise by distance."""
    network, stored = new_network(rules), resources.files("halma.engine") / "learned" / weights_name(rules)
    if learned and stored.is_file():
        weights = network["weights"][: rows_in_use(rules)]
        with np.load(io.BytesIO(stored.read_bytes())) as file:
            if file["version"] != VERSION or file["weights"].shape != weights.shape:
                raise HalmaError("the stored weights do not fit this release's evaluation")
            weights[:] = file["weights"]
    return network


def to_stored(weights: Array) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(file, version=VERSION, weights=weights.astype("<i2"))
    return file.getvalue()


def rows_in_use(rules: Rules) -> int:
    return FIRST_INPUT + 256 * rules.seats


def new_network(rules: Rules) -> Struct:
    """A network that judges by distance alone."""
    network = new_struct(NETWORK)
    game = network["game"] = make_game(rules)
    inside = (np.minimum(game["file"], game["rank"]) >= 0) & (np.maximum(game["file"], game["rank"]) < rules.size)
    files, ranks = (np.where(inside, game[axis], 0).astype(int) for axis in ("file", "rank"))
    network["diagonal"] = files + ranks
    network["distance"] = CELL_DISTANCE * np.hypot(rules.size - 1 - files, rules.size - 1 - ranks)
    for viewer, (right, bottom) in enumerate(rules.corners):
        for seat, corner in enumerate(rules.corners):
            army = _ARMIES.index((corner[0] != right, corner[1] != bottom))
            network["row"][viewer, seat] = FIRST_INPUT + 256 * army + 16 * ranks[viewer] + files[viewer]
    _weigh_distance(network, rules, files - ranks)
    return network


def mirrored_rows(rules: Rules) -> Array:
    """Each row's image in the long diagonal; or the row itself, if the rules lack that symmetry."""
    rows, home = np.arange(MAX_ROWS), {coordinates(cell) for cell in rules.homes[0]}
    if home == {(rank, file) for file, rank in home}:
        armies = [_ARMIES.index((ranks, files)) for files, ranks in _ARMIES]
        rows[FIRST_INPUT:] = rows[FIRST_INPUT:].reshape(4, 16, 16)[armies].transpose(0, 2, 1).ravel()
    return rows


def _weigh_distance(network: Struct, rules: Rules, aside: Array) -> None:
    """A counter costs its distance, more off the long diagonal and outside the target; the rearmost costs extra."""
    per_diagonal = 0.9 / rules.dirs
    for seat, target in enumerate(rules.targets):
        slots = [slot_of(cell) for cell in target]
        outside = 0.5 + 0.004 * aside[seat] ** 2 + 0.02 * abs(aside[seat])
        outside[slots] = 0
        cost = outside - per_diagonal * network["diagonal"][seat]
        network["cost"][seat] = ONE_MOVE * (cost - cost[slots].mean())
    edge = min(sum(coordinates(cell)) for cell in rules.targets[0])
    network["rear_cost"][:edge] = ONE_MOVE * 2 * per_diagonal * (edge - np.arange(edge))
