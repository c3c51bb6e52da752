"""A breadth-first search that keeps only the best-scoring positions of each level."""

from collections.abc import Callable
from itertools import chain
from typing import Protocol

import numpy as np

from halma.kernel.jit import Array
from halma.kernel.solver.keys import PARENT_MASK, SCORE_SHIFT, TOP_SCORE
from halma.puzzles.search.crew import Crew, Expander
from halma.puzzles.search.level import Level, ancestry, charged, find_row, in_blocks
from halma.puzzles.search.seen import Seen
from halma.puzzles.standing import Standing
from halma.rules.move import Route

_MOST_LEVELS = 600  # while no solution bounds the depth
_THINNED_FROM = 1 << 14  # narrower beams are not worth the trouble


class Guide(Expander, Protocol):
    """An expander that scores children, with what a beam must know of its puzzle."""

    origin: Array
    kept: list[Route]  # moves of the best solution that stay; the beam replaces the others
    reflect: Callable[[Array], Array] | None  # by a symmetry that swaps start and goal

    def aim(self, left: int, spare: int) -> None:
        """Get ready for a level whose children have `left` moves left, and which is `spare` times too small."""

    def skipped_moves(self) -> bool:
        """Whether it has left any move untried."""

    def offer(self, line: Array) -> None:
        """Take the rows of a solution."""


def bytes_per_place(key_width: int) -> int:
    """The memory that a beam needs, for each position of its width."""
    return 8 * 8 * (key_width + 1) + 10 * 8 * key_width


class Beam:
    def __init__(self, crew: Crew, guide: Guide, standing: Standing, width: int) -> None:
        self._crew, self._guide, self._standing, self._width = crew, guide, standing, width
        self._levels = [guide.origin]
        self._was_cut = False

    @property
    def saw_all(self) -> bool:
        """Whether a wider beam would have done just the same."""
        return not (self._was_cut or self._guide.skipped_moves())

    def run(self) -> None:
        """Offer any solution that is shorter than the best so far; or, when reworking that, one as short."""
        levels = self._levels
        while len(levels) <= self._most_moves() and len(rows := self._next_level()):
            if len(goals := rows[rows[:, -1] >> SCORE_SHIFT == TOP_SCORE]):
                self._guide.offer(ancestry(levels, goals[0]))
                return
            levels.append(rows)
            if self._width >= _THINNED_FROM:
                self._thin()

    def _most_moves(self) -> int:
        best, kept = self._standing.best, len(self._guide.kept)
        return _MOST_LEVELS if best is None else best - (kept or 1)

    def _next_level(self) -> Array:
        crew, guide, parents = self._crew, self._guide, self._levels[-1]
        guide.aim(self._most_moves() - len(self._levels), self._width // len(parents))
        guide.plan["cutoff"] = -TOP_SCORE
        found = Level(crew.budget)
        recent = self._levels[-2:]
        seen = Seen(crew, lambda: chain(in_blocks(*recent), found.blocks()), 6 * min(self._width, 16 * len(parents)))
        for rows in crew.children(guide, in_blocks(parents), len(parents)):
            found.add(seen.fresh(rows))
            if len(found) > self._width * 5 // 4:
                found = self._best_of(found)
        found = self._best_of(found)
        if guide.reflect and self._standing.lower_bound <= 2 * len(self._levels) <= self._most_moves() + 1:
            self._meet_reflection(guide.reflect, found, seen)
        return self._best_first(found)

    def _best_of(self, found: Level) -> Level:
        if (surplus := len(found) - self._width) <= 0:
            return found
        self._was_cut = True
        tails = np.concatenate([block[:, -1] for block in found.blocks()])
        tails.partition(surplus)
        self._guide.plan["cutoff"] = (tails[surplus] >> SCORE_SHIFT) + 1
        kept = (block.compress(block[:, -1] >= tails[surplus], axis=0) for block in found.blocks())
        return Level(self._crew.budget, kept)

    def _best_first(self, found: Level) -> Array:
        """A rough order is enough to make the next level's cutoff rise early, and bytes sort fastest."""
        if not len(found):
            return self._levels[0][:0]
        rows = charged(self._crew.budget, np.concatenate(list(found.blocks())))
        scores = rows[:, -1] >> SCORE_SHIFT
        grades = (scores.max() - scores) * 32 // (np.ptp(scores) + 1)
        return charged(self._crew.budget, rows.take(grades.astype(np.uint8).argsort(kind="stable"), axis=0))

    def _meet_reflection(self, reflect: Callable[[Array], Array], found: Level, seen: Seen) -> None:
        """A position whose reflection is also in the beam has its way home already: the other's, backwards."""
        levels = self._levels
        meetings = np.concatenate([levels[0][:0], *(seen.known(reflect(block)) for block in found.blocks())])
        # The set also holds what was cut, so not every one of these has a partner.
        for depth, partners in ((len(levels) - 1, [levels[-1]]), (len(levels), list(found.blocks()))):
            wanted = Seen(self._crew, lambda: [meetings], 0)
            for block in in_blocks(*partners) if len(meetings) else ():
                if len(met := wanted.known(block)):
                    row = find_row(found.blocks(), reflect(met[:1])[0])
                    assert row is not None
                    way_back = reflect(ancestry(levels[:depth], met[0]))[-2::-1]
                    self._guide.offer(np.concatenate([ancestry(levels, row), way_back]))
                    return

    def _thin(self) -> None:
        """Drop the old rows that have no descendants left. The last two levels stay, to tell repeats by."""
        for depth in range(len(self._levels) - 3, 0, -1):
            rows, tails = self._levels[depth], self._levels[depth + 1][:, -1]
            parents = tails & PARENT_MASK
            used = np.zeros(len(rows), np.bool_)
            used[parents] = True
            if np.count_nonzero(used) > 0.9 * len(rows):
                return
            tails += (used.cumsum() - 1)[parents] - parents
            self._levels[depth] = charged(self._crew.budget, rows.compress(used, axis=0))
