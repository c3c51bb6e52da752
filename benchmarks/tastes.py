"""Fit the weights by which a beam judges an army that travels, by the cross-entropy method.

python benchmarks/tastes.py DIRS [WIDTH] [GENERATIONS]

It starts from the weights in `halma.puzzles.search.transfer_taste`, and prints the new ones.
"""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import halma
from halma.puzzles.budget import Budget
from halma.puzzles.construction import construct
from halma.puzzles.search.beam import Beam
from halma.puzzles.search.crew import Crew
from halma.puzzles.search.transfer import Transfer
from halma.puzzles.search.transfer_taste import LEEWAY, MARCHING, Taste
from halma.puzzles.standing import Standing

ARMIES = [(16, 55432), (16, 4432), (16, 65431), (12, 54321), (16, 54442), (10, 4321), (15, 4444)]
TRIALS, ELITE = 32, 8


def length(family, first, taste, width, random):
    """The moves that one beam needs."""
    budget, standing = Budget(threads=1), family.standing
    standing.routes = first
    with ThreadPoolExecutor(1) as pool:
        Beam(Crew(budget, pool, family.space.width, budget.check), family.scoring(taste, random), standing, width).run()
    return standing.best


def main(dirs, width=500, generations=21):
    random = np.random.default_rng(0)
    mean, spread = MARCHING[dirs].vector(), LEEWAY.vector()
    for generation in range(generations):
        size, army = ARMIES[generation % len(ARMIES)]
        puzzle = halma.load_puzzle(f"transfer,size={size},army={army},dirs={dirs}")
        family, first = Transfer(Standing(puzzle)), list(construct(puzzle))
        trials = random.normal(mean, spread, (TRIALS, len(mean)))
        lengths = np.array([length(family, first, Taste.of(trial), width, random) for trial in trials])
        elite = trials[np.argsort(lengths, kind="stable")[:ELITE]]
        mean = 0.4 * mean + 0.6 * elite.mean(axis=0)
        spread = np.maximum(0.85 * spread + 0.15 * elite.std(axis=0), LEEWAY.vector() / 4)
        print(f"{puzzle.name}: best {lengths.min()}, median {np.median(lengths):g}", flush=True)
    print(Taste.of(mean.round(2)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
