"""Which positions a search has met."""

from collections.abc import Callable, Iterable

import numpy as np

from halma.kernel.jit import Array
from halma.kernel.solver.table import AHEAD, MAX_PLACES, sift
from halma.puzzles.budget import LimitError
from halma.puzzles.search.crew import Crew
from halma.puzzles.search.level import charged

_FULL = 0.7
_CRAMMED = 0.85  # when memory allows no better
_LEAST_PLACES = 1 << 12  # in a shard; with as many, none fills up long before the others
_PLACES_PER_THREAD = 1 << 16
_MAX_SHARDS = 16
_LEAST_SHARED_ROWS = 1 << 12


def load_table_kernel() -> None:
    nothing = np.zeros((0, 2), np.int64)
    sift(np.zeros((1, 1, 1), np.int64), 0, nothing, False, np.zeros(0, np.bool_), nothing)


class Seen:
    """The set of the keys that `source` gives. To grow, it frees its table and reads them again."""

    def __init__(self, crew: Crew, source: Callable[[], Iterable[Array]], expected: int) -> None:
        self._crew, self._source = crew, source
        self._build(0, expected)

    def fresh(self, rows: Array) -> Array:
        """The rows with new keys, each once. From now on `source` must give them too."""
        if self._count + len(rows) > self._most:
            self._build(self._count + len(rows), 2 * (self._count + len(rows)))
        return rows.compress(self._sift(rows, store=True), axis=0)

    def known(self, rows: Array) -> Array:
        return rows.compress(~self._sift(rows, store=False), axis=0)

    def _build(self, needed: int, expected: int) -> None:
        budget, width = self._crew.budget, self._crew.width
        self._table = np.empty(0, np.int64)
        needed = needed or sum(map(len, self._source()))
        # The rows that will fill the table need memory too.
        spare = budget.room - budget.used + 8 * (width + 1) * needed
        affordable = int(spare / (8 * width + 8 * (width + 1) * _CRAMMED))
        wanted = int(max(expected, needed) / _FULL)
        places = max(min(wanted, affordable, MAX_PLACES - 1), _LEAST_PLACES)
        self._most = places * (_FULL if places >= wanted else _CRAMMED) + 1
        if needed > self._most:
            raise LimitError("memory")
        shards = max(1, min(self._crew.threads, _MAX_SHARDS, places // _PLACES_PER_THREAD))
        self._table = charged(budget, np.zeros((shards, places // shards, width), np.int64))
        self._count = 0
        for block in self._source():
            self._sift(block, store=True)
            budget.check()

    def _sift(self, rows: Array, *, store: bool) -> Array:
        shards = len(self._table)
        absent = np.zeros((shards, len(rows)), np.bool_)

        def sift_shard(shard: int) -> None:
            sift(self._table, shard, rows, store, absent[shard], np.empty((AHEAD, 2), np.int64))

        if len(rows) >= _LEAST_SHARED_ROWS:
            self._crew.together(sift_shard, shards)
        else:
            for shard in range(shards):
                sift_shard(shard)
        new: Array = np.logical_or.reduce(absent)
        self._count += int(np.count_nonzero(new)) * store
        return new
