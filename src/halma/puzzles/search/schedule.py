"""Shares a run between ever wider beams, which lower the best length, and rounds, which raise the bound."""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from math import inf
from time import monotonic

from halma.formats.solution import EXHAUSTIVE, Certificate, fingerprint
from halma.puzzles.budget import Budget, LimitError
from halma.puzzles.checkpoint import Checkpoint
from halma.puzzles.search.beam import Beam, bytes_per_place
from halma.puzzles.search.capture import Capture
from halma.puzzles.search.capture_proof import CaptureRound
from halma.puzzles.search.crew import Crew
from halma.puzzles.search.seen import load_table_kernel
from halma.puzzles.search.transfer import Transfer
from halma.puzzles.search.transfer_proof import TransferRound
from halma.puzzles.standing import Standing

_FIRST_WIDTH = 128
_FIRST_BEAMS = 3
_BEAM_SHARE = 0.5  # of the positions that rounds look at; a beam's are the cheaper
_PATIENCE, _PATIENT_WIDTH = 4, 1 << 15  # with no limit, `quick` ends after so many beams in vain, the last so wide


class _OvertakenError(Exception):
    """A beam has made the round in progress needless."""


def search(standing: Standing, budget: Budget, saved: Checkpoint, quick: bool, seed: int) -> str | None:
    """Improve `standing` until it is settled or a limit is reached. Gives the name of that limit."""
    with ThreadPoolExecutor(budget.threads, "halma-search") as pool:
        try:
            _Schedule(standing, budget, saved, pool, seed).run(quick)
        except LimitError as reached:
            return reached.limit
        except MemoryError:
            return "memory"
        finally:
            saved.save()
    return None


class _Schedule:
    def __init__(self, standing: Standing, budget: Budget, saved: Checkpoint, pool: Executor, seed: int) -> None:
        self._standing, self._budget, self._saved, self._seed = standing, budget, saved, seed
        self._family: Transfer | Capture
        self._round: Callable[[Crew, Checkpoint, int | None], TransferRound | CaptureRound]
        if standing.puzzle.family == "transfer":
            self._family = transfer = Transfer(standing)
            self._round = partial(TransferRound, transfer)
        else:
            self._family = capture = Capture(standing)
            self._round = partial(CaptureRound, capture)
        self._crew = partial(Crew, budget, pool, self._family.space.width)
        self._beam_crew = self._crew(budget.check)
        self._beam_positions = self._last_positions = self._in_vain = 0
        self._seconds_per_place = 0.0
        self._beams_see_all = False
        self._limit: int | None = None

    def run(self, quick: bool) -> None:
        self._family.load_kernels()
        load_table_kernel()
        self._budget.resume_clock()
        self._standing.needs(self._family.first_bound())
        while self._saved.beams < _FIRST_BEAMS and self._beams_may_help():
            self._beam()
        if quick:
            while self._beams_may_help() and not self._out_of_patience():
                self._beam()
            if not self._beams_see_all:
                return
        try:
            self._prove()
        except LimitError as reached:
            if reached.limit != "memory":
                raise
        # The proof has outgrown the memory, but a beam may yet fit and find something.
        wanted = self._standing.best is None or self._budget.time < inf
        while wanted and self._beams_may_help() and self._planned_width() <= self._widest():
            self._beam()
        if not self._standing.settled:
            raise LimitError("memory")

    def _prove(self) -> None:
        """Try each limit in turn. With no solution to aim at, search without one, so that an end is a proof."""
        standing, crew = self._standing, self._crew(self._between_batches)
        while not standing.settled:
            self._limit = None if standing.best is None else standing.lower_bound
            with suppress(_OvertakenError):
                if self._round(crew, self._saved, self._limit).run():
                    standing.needs(standing.best or 0)
                elif self._limit is None:
                    standing.certificate = _exhaustion(standing)
                else:
                    standing.needs(self._limit + 1)
            self._saved.levels = []
            self._saved.save()

    def _between_batches(self) -> None:
        self._budget.check()
        earned = _BEAM_SHARE * (self._budget.positions - self._beam_positions) - self._beam_positions
        if (
            earned > 2 * self._last_positions
            and self._beams_may_help()
            and self._planned_width() <= self._widest() // 2
        ):
            self._beam()
            if self._standing.settled or (self._limit is None and self._standing.best):
                raise _OvertakenError

    def _beams_may_help(self) -> bool:
        return not (self._standing.settled or self._beams_see_all)

    def _out_of_patience(self) -> bool:
        unlimited = self._budget.time == self._budget.nodes == inf
        enough = _PATIENT_WIDTH if self._standing.best else 16 * _PATIENT_WIDTH
        return unlimited and self._in_vain >= _PATIENCE and self._planned_width() > enough

    def _planned_width(self) -> int:
        return _FIRST_WIDTH << self._saved.beams

    def _widest(self) -> int:
        return (self._budget.room - self._budget.used) // bytes_per_place(self._family.space.width)

    def _beam(self) -> None:
        budget, best = self._budget, self._standing.best
        width = min(self._planned_width(), self._widest())
        if self._seconds_per_place and budget.time < inf:
            # A beam that does not finish finds nothing.
            width = min(width, int(0.85 * budget.time_left / self._seconds_per_place))
        width = max(width, _FIRST_WIDTH)
        began, before = monotonic(), budget.positions
        beam = Beam(self._beam_crew, self._family.guide(self._saved.beams, self._seed), self._standing, width)
        try:
            beam.run()
        except LimitError as reached:
            if reached.limit != "memory":
                raise
        self._seconds_per_place = (monotonic() - began) / width
        self._last_positions = budget.positions - before
        self._beam_positions += self._last_positions
        self._beams_see_all = not beam.was_cut and self._standing.best == best
        self._in_vain = self._in_vain + 1 if self._standing.best == best else 0
        self._saved.beams += 1
        self._saved.save()
        import os

        if os.environ.get("DBG"):
            print("beam", width, self._standing.best, round(monotonic() - began, 3), self._last_positions)


def _exhaustion(standing: Standing) -> Certificate:
    reachable = "one of its two ends" if standing.puzzle.family == "transfer" else "the start"
    explanation = (
        f"A search went through every position that can be reached from {reachable} and might lead on to a "
        "solution, and found none. No simpler reason was found."
    )
    return Certificate(EXHAUSTIVE, explanation, searched=fingerprint(standing.puzzle))
