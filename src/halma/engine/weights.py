"""Laying out the evaluation's windows for a set of rules, and filling in their weights."""

import io
from functools import lru_cache
from importlib import resources
from itertools import product

import numpy as np

from halma.errors import HalmaError
from halma.kernel.board import new_struct
from halma.kernel.game import make_game
from halma.kernel.jit import Array, Struct
from halma.kernel.play.network import ARMY_TABLES_END, CELL_DISTANCE, NETWORK, ONE_MOVE, REAR, ROW
from halma.rules.cells import cell_at, coordinates
from halma.rules.ruleset import Rules

Shape = tuple[tuple[int, int], ...]

VERSION = 1
_STORED_UNIT = ONE_MOVE // 256
# A search picks the best of millions of estimates, and so finds their errors. It plays far better when only this
# share of what was learned is added to the smooth weights of distance.
_CONFIDENCE = 0.55


def _block(files: int, ranks: int) -> Shape:
    return tuple(product(range(files), range(ranks)))


# Each shape is laid wherever it fits, and says whether it sees other seats' counters too.
SHAPES: tuple[tuple[Shape, bool], ...] = (
    (_block(1, 1), True),
    (_block(2, 2), True),
    (_block(3, 3), True),
    (tuple((step, step) for step in range(5)), True),
    (_block(4, 1), True),
    (_block(1, 4), True),
)


def weights_name(rules: Rules) -> str:
    """Rules that agree in all of these share their weights."""
    return f"size{rules.size}-yard{''.join(map(str, rules.yard))}-dirs{rules.dirs}-seats{rules.seats}.npz"


@lru_cache(maxsize=8)
def network_for(rules: Rules, learned: bool) -> Struct:
    """With the learned weights if they are wanted and the package has them, and otherwise by distance."""
    stored = resources.files("halma.engine") / "learned" / weights_name(rules)
    if not (learned and stored.is_file()):
        return new_network(rules, SHAPES[:1])[0]
    network, weights = new_network(rules)
    add_stored(weights, stored.read_bytes(), _CONFIDENCE)
    return network


def new_network(rules: Rules, shapes: tuple[tuple[Shape, bool], ...] | None = None) -> tuple[Struct, Array]:
    """A network that judges by distance alone, and the part of its weights that is in use."""
    network = new_struct(NETWORK)
    game = network["game"] = make_game(rules)
    inside = (np.minimum(game["file"], game["rank"]) >= 0) & (np.maximum(game["file"], game["rank"]) < rules.size)
    network["seen_as"] = np.where(inside, game["file"] + 16 * game["rank"].astype(int), 0)
    network["diagonal"] = np.where(inside, game["file"] + game["rank"], 0)
    network["distance"] = CELL_DISTANCE * np.hypot(rules.size - 1.0 - game["file"], rules.size - 1.0 - game["rank"])
    network["target_classes"] = np.bitwise_count(game["target"].view(np.uint64))
    used = _lay_windows(network, rules, shapes or SHAPES)
    _weigh_distance(network, rules)
    return network, network["weights"][:used]


def finished_entries(network: Struct, rules: Rules) -> Array:
    """The entry of each window when a seat's target is full of its counters and the board is otherwise empty."""
    entries: Array = network["origin"].copy()
    for cell in rules.targets[0]:
        reach = network["reach"][0, cell]
        entries[network["window"][0, cell, :reach]] += network["stride"][0, cell, :reach]
    return entries


def to_stored(weights: Array, initial: Array) -> bytes:
    """What learning has added to the initial weights, rounded so that it packs well."""
    file = io.BytesIO()
    added = np.rint((weights - initial) / _STORED_UNIT).astype("<i2")
    np.savez_compressed(file, version=VERSION, added=added)
    return file.getvalue()


def add_stored(weights: Array, data: bytes, share: float) -> None:
    with np.load(io.BytesIO(data)) as stored:
        added = stored["added"]
        if stored["version"] != VERSION or added.shape != weights.shape:
            raise HalmaError("the stored weights do not fit this release's evaluation")
    weights += added.astype(np.int32) * round(share * _STORED_UNIT)


def _mirrors(rules: Rules) -> bool:
    home = {coordinates(cell) for cell in rules.homes[0]}
    return home == {(rank, file) for file, rank in home}


def _lay_windows(network: Struct, rules: Rules, shapes: tuple[tuple[Shape, bool], ...]) -> int:
    """A window and its mirror image in the long diagonal share one table. Returns the weights used."""
    used, laid, mirrors = ARMY_TABLES_END, set(), _mirrors(rules)
    origins: list[int] = []
    at_cell: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for (shape, sees_others), file, rank in product(shapes, range(rules.size), range(rules.size)):
        cells = [(file + right, rank + down) for right, down in shape]
        if max(map(max, cells)) >= rules.size or (frozenset(cells), sees_others) in laid:
            continue
        base = 2 + sees_others
        for window in (cells, [(y, x) for x, y in cells])[: 1 + mirrors]:
            if (frozenset(window), sees_others) not in laid:
                laid.add((frozenset(window), sees_others))
                for (place, cell), whose in product(enumerate(window), range(base - 1)):
                    at_cell.setdefault((whose, cell_at(*cell)), []).append((len(origins), (whose + 1) * base**place))
                origins.append(used)
        used += base ** len(shape)
    network["windows"], network["origin"][: len(origins)] = len(origins), origins
    reach, windows, strides = network["reach"], network["window"], network["stride"]
    for key, pairs in at_cell.items():
        reach[key] = len(pairs)
        windows[key][: len(pairs)], strides[key][: len(pairs)] = zip(*pairs, strict=True)
    return used


def _weigh_distance(network: Struct, rules: Rules) -> None:
    """A counter costs its distance, more off the long diagonal and outside the target; the rearmost costs extra."""
    far, per_diagonal = 2 * (rules.size - 1), 0.9 / rules.dirs
    cost = {}
    for cell in rules.board:
        file, rank = coordinates(cell)
        outside = 0 if cell in rules.targets[0] else 0.5 + 0.004 * (file - rank) ** 2 + 0.02 * abs(file - rank)
        cost[cell] = per_diagonal * (far - file - rank) + outside
    arrived = sum(cost[cell] for cell in rules.targets[0]) / len(rules.targets[0])
    for cell in rules.board:
        single_cell = network["origin"][network["window"][0, cell, 0]]
        costs = np.array([0, cost[cell] - arrived, 0])  # empty, our counter, another's
        network["weights"][single_cell : single_cell + 3] = ONE_MOVE * (costs - costs[int(cell in rules.targets[0])])
    edge = min(sum(coordinates(cell)) for cell in rules.targets[0])
    for rear in range(edge):
        network["weights"][REAR + ROW * rear : REAR + ROW * (rear + 1)] = ONE_MOVE * 2 * per_diagonal * (edge - rear)
