"""Merson's regions: sets of cells that, once full, only a move from inside can disturb."""

from collections import defaultdict
from itertools import combinations

from halma.puzzles.geometry import all_hops
from halma.rules.cells import Cell, Cells, towards
from halma.rules.puzzle import Puzzle


def merson_regions(puzzle: Puzzle) -> list[Cells]:
    """The least such sets within any two-by-two block, smallest first: corners, pairs on an edge, whole blocks.

    Each hop over a cell of a region starts or lands in the region. So the first move to touch a
    full one starts in it, and full regions that do not overlap need a move each. A region that is
    full in the goal may need none, unless the goal is one counter: that counter made the last move.
    """
    passing: dict[Cell, list[set[Cell]]] = defaultdict(list)
    for start, over, landing in all_hops(puzzle):
        passing[over].append({start, landing})
    regions: set[Cells] = set()
    for file in range(-1, puzzle.width):
        for rank in range(-1, puzzle.height):
            around = (towards(0, (file + across, rank + down)) for across in (0, 1) for down in (0, 1))
            block, found = [cell for cell in around if cell in puzzle.board], list[Cells]()
            for size in range(1, len(block) + 1):
                for region in map(frozenset, combinations(block, size)):
                    closed = all(ends & region for cell in region for ends in passing[cell])
                    if closed and not any(smaller <= region for smaller in found):
                        found.append(region)
            regions.update(found)
    if puzzle.goal and len(puzzle.goal) > 1:
        regions = {region for region in regions if not region <= puzzle.goal}
    return sorted(regions, key=lambda region: (len(region), sorted(region)))
