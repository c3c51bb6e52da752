"""Which beams to run, and how wide.

Each stage runs one beam from scratch, twice as wide as the last. Then narrow beams rework the best
solution: each keeps some of its moves and finds the rest anew. They may replace it by one of the
same length, so the solution drifts until it finds a way down.
"""

from math import inf
from time import monotonic

import numpy as np

from halma.puzzles.budget import LimitError
from halma.puzzles.checkpoint import Checkpoint
from halma.puzzles.search.beam import Beam, bytes_per_place
from halma.puzzles.search.capture import Capture
from halma.puzzles.search.crew import Crew
from halma.puzzles.search.transfer import Transfer

_FIRST_WIDTH = 128
_REWORKS, _REWORK_NARROWING = 24, 16  # together they cost about as much as their stage's first beam
_LEAST_REWORK_WIDTH = 512
_LEAST_REWORK_GAP = 2  # with bounds closer than this, the time is better spent on the proof
_PATIENCE, _PATIENT_WIDTH = 4, 1 << 15


class Beams:
    def __init__(self, family: Transfer | Capture, crew: Crew, saved: Checkpoint, seed: int) -> None:
        self._family, self._crew, self._saved, self._seed = family, crew, saved, seed
        self._standing, self._budget = family.standing, crew.budget
        self._seconds_per_place = 0.0
        self._too_wide = 1 << 32
        self._width = self._in_vain = 0
        self.positions = self.last_positions = 0  # looked at in all stages, and in the last
        self.saw_all = False

    @property
    def may_help(self) -> bool:
        return not (self._standing.settled or self.saw_all)

    @property
    def seem_spent(self) -> bool:
        """Whether the last few stages found nothing, though they were wide."""
        enough = _PATIENT_WIDTH if self._standing.best else 16 * _PATIENT_WIDTH
        return self._in_vain >= _PATIENCE and self._planned_width() > enough

    def next_fits(self, share: float = 1) -> bool:
        """Whether the next stage fits in this share of the memory that is left."""
        return self._planned_width() <= share * self._widest()

    def run_stage(self) -> None:
        standing, budget = self._standing, self._budget
        best, before = standing.best, budget.positions
        random, width = np.random.default_rng([self._seed, self._saved.beams]), self._next_width()
        # When time allows only a far narrower beam than the last, reworking is the better use of it.
        if 2 * width > self._width or not self._may_rework():
            began, self._width = monotonic(), width
            self.saw_all = self._run(random, width, keep=0) and standing.best == best
            self._seconds_per_place = (monotonic() - began) / width
        for _ in range(_REWORKS):
            if standing.best and self._may_rework():
                keep = random.integers(standing.best // 4, standing.best // 2 + 1)
                self._run(random, self._width // _REWORK_NARROWING, keep=int(keep))
        self.last_positions = budget.positions - before
        self.positions += self.last_positions
        self._in_vain = self._in_vain + 1 if standing.best == best else 0
        self._saved.beams += 1
        self._saved.save()

    def _may_rework(self) -> bool:
        gap = (self._standing.best or 0) - self._standing.lower_bound
        return self.may_help and gap >= _LEAST_REWORK_GAP and self._width // _REWORK_NARROWING >= _LEAST_REWORK_WIDTH

    def _run(self, random: np.random.Generator, width: int, keep: int) -> bool:
        """True if the beam saw all that a wider one would."""
        best = self._standing.best
        beam = Beam(self._crew, self._family.guide(self._saved.beams, random, keep), self._standing, width)
        try:
            beam.run()
        except LimitError as reached:
            if reached.limit != "memory":
                raise
            self._too_wide = width
            return False
        if self._standing.best != best:
            self._saved.save()
        return beam.saw_all

    def _planned_width(self) -> int:
        return _FIRST_WIDTH << self._saved.beams

    def _widest(self) -> int:
        fits = (self._budget.room - self._budget.used) // bytes_per_place(self._crew.width)
        return min(fits, self._too_wide * 2 // 3)

    def _next_width(self) -> int:
        width = min(self._planned_width(), self._widest())
        if self._seconds_per_place and self._budget.time < inf:
            # A beam that does not finish finds nothing.
            width = min(width, int(0.7 * self._budget.time_left / self._seconds_per_place))
        return max(width, _FIRST_WIDTH)
