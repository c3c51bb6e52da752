"""A round of search for a transfer puzzle, from both ends."""

from collections.abc import Iterable, Iterator

import numpy as np

from halma.kernel.jit import Array
from halma.kernel.solver.bands import FAR
from halma.puzzles.checkpoint import Checkpoint
from halma.puzzles.search.crew import Crew
from halma.puzzles.search.level import Level, ancestry, find_row
from halma.puzzles.search.rounds import Round
from halma.puzzles.search.seen import Seen
from halma.puzzles.search.transfer import Transfer, TransferExpander

_PROFILES_PER_PARENT = 6  # keeps the cost of the bands' table below that of the level that it prunes
_LEAST_PARENTS = 200


class TransferRound:
    """Where a symmetry swaps start and goal, the backward levels are reflections of the forward ones, and not kept."""

    def __init__(self, family: Transfer, crew: Crew, saved: Checkpoint, limit: int | None) -> None:
        self._family, self._crew = family, crew
        self._expanders = [TransferExpander(family, side) for side in range(1 if family.reflect else 2)]
        self._round = Round(crew, saved, limit, [expander.origin for expander in self._expanders])
        forward, backward = self._round.levels[0], self._round.levels[-1]
        self._levels = (forward, backward)
        self._depths = [len(forward) - 1, len(backward) - 1]
        if family.reflect:
            self._depths[1] = max(self._depths[1] - 1, 0)

    def run(self) -> bool:
        """Whether there is a solution within the limit, which is then offered. No shorter one may exist."""
        limit = self._round.limit
        while all(len(self._frontier(side)) for side in (0, 1)):
            side = int(len(self._frontier(1)) < len(self._frontier(0)))
            if sum(self._depths) + 1 == limit:
                # The last level would be the largest, and needs no keeping.
                side = 0 if self._family.reflect else side
                frontier = self._frontier(side)
                return self._meet(side, self._crew.children(self._aimed(side), frontier.blocks(), len(frontier)))
            if self._family.reflect:
                side = int(self._depths[1] < self._depths[0])
            if self._depths[side] + 1 == len(self._levels[side]):
                # Every move can be taken back, so a repeat is at most two levels old.
                self._round.deepen(side, self._aimed(side), remembered=2)
            if limit is None and self._meet(side, self._blocks(side, self._depths[side] + 1)):
                return True
            self._depths[side] += 1
            if limit is None:
                self._family.standing.needs(sum(self._depths) + 1)
            self._round.save()
        return False

    def _frontier(self, side: int) -> Level:
        return self._levels[side][self._depths[side]]

    def _seen_from(self, side: int, rows: Array) -> Array:
        """Turns kept rows into those of a side, and back."""
        return self._family.reflect(rows) if side and self._family.reflect else rows

    def _blocks(self, side: int, depth: int) -> Iterator[Array]:
        return (self._seen_from(side, block) for block in self._levels[side][depth].blocks())

    def _aimed(self, side: int) -> TransferExpander:
        """Prune the children that cannot reach the other end in time, or the other frontier on their way."""
        expander, limit, banding = self._expanders[side], self._round.limit, self._family.banding
        expander.aim(None if limit is None else limit - self._depths[side] - 1)
        parents, budget = len(self._frontier(side)), self._crew.budget
        if limit is not None and parents >= _LEAST_PARENTS and (gap := limit - sum(self._depths) - 1) < FAR - 1:
            bands = banding.finest(min(_PROFILES_PER_PARENT * parents, (budget.room - budget.used) // 4))
            opposite = self._blocks(1 - side, self._depths[1 - side])
            expander.bands, expander.plan["gap"] = bands, gap
            expander.distances = banding.distances(self._crew, bands, opposite, gap + 1)
        return expander

    def _meet(self, side: int, children: Iterable[Array]) -> bool:
        """Whether any of these children of a side's frontier is in the other frontier."""
        other, depth = 1 - side, self._depths[1 - side]
        opposite = Seen(self._crew, lambda: self._blocks(other, depth), 2 * len(self._frontier(other)))
        for rows in children:
            if len(met := opposite.known(rows)):
                partner = find_row(self._blocks(other, depth), met[0])
                assert partner is not None
                halves = {
                    side: self._line(side, self._depths[side] + 1, met[:1]),
                    other: self._line(other, depth, partner[None]),
                }
                self._expanders[0].offer(np.concatenate([halves[0], halves[1][-2::-1]]))
                return True
            self._crew.pause()
        return False

    def _line(self, side: int, depth: int, row: Array) -> Array:
        return self._seen_from(side, ancestry(self._levels[side][:depth], self._seen_from(side, row)[0]))
