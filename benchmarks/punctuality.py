"""How far searches overrun their time, and the engine's memory, over whole games of self-play.

python benchmarks/punctuality.py
"""

from time import perf_counter

import psutil

import halma

GAMES = [("halma", 0.02), ("halma", 0.1), ("partners-opposite", 0.05)]


def main():
    overruns, megabytes = [], 0
    for rules, seconds in GAMES:
        game, engine = halma.Game(rules), halma.Engine(seed=0)
        engine.warm_up(rules)
        while not game.outcome():
            began = perf_counter()
            move = engine.best(game, time=seconds).move
            overruns.append(perf_counter() - began - seconds)
            megabytes = max(megabytes, psutil.Process().memory_info().rss >> 20)
            game.push(move)
    print(f"The worst overrun of {len(overruns)} searches: {1000 * max(overruns):+.0f} ms (target 50)")
    print(f"The most memory after any: {megabytes} MB (target 500)")


if __name__ == "__main__":
    main()
