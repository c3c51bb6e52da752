"""A search's threads, and its allowance of time and nodes."""

import math
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import wait
from dataclasses import dataclass
from time import perf_counter
from typing import TypeVar

from halma.kernel.board import new_struct
from halma.kernel.jit import Struct
from halma.kernel.play.beam import MAX_WIDTH
from halma.kernel.play.lookahead import MAX_DEPTH, THINKER
from halma.kernel.worker import in_background

Job = TypeVar("Job")

_POLL_SECONDS = 0.01
_UNLIMITED = 1 << 62


@dataclass(frozen=True)
class Limits:
    seconds: float = math.inf
    nodes: float = math.inf
    depth: int | None = None
    stop: threading.Event | None = None


class Budget:
    def __init__(self, threads: int, limits: Limits) -> None:
        self._began = perf_counter()
        self.thinkers = [new_struct(THINKER) for _ in range(threads)]
        self._seconds, self._nodes, self._stop = limits.seconds, limits.nodes, limits.stop
        self.deepest = min(limits.depth or MAX_DEPTH, MAX_DEPTH)
        # A limit on depth must bound the beams too.
        self.widest = min(2**self.deepest, MAX_WIDTH)

    @property
    def nodes(self) -> int:
        return sum(int(thinker["meter"]["nodes"]) for thinker in self.thinkers)

    @property
    def seconds(self) -> float:
        return perf_counter() - self._began

    @property
    def spent(self) -> float:
        """The share of the allowance that is gone."""
        if self._stop and self._stop.is_set():
            return math.inf
        return max(self.seconds / self._seconds, self.nodes / self._nodes)

    def aim_at(self, aim: Struct) -> None:
        for thinker in self.thinkers:
            thinker["aim"] = aim

    def run(self, work: Callable[[Struct, Job], None], jobs: Iterable[Job], until: float = 1.0) -> bool:
        """Do the jobs on all threads, until that share of the allowance is spent. Say whether all were finished.

        `work` learns from `cut_short` that what it has just computed is void.
        """
        if self.spent >= until:
            return False
        queue = iter(list(jobs))
        share = min((until * self._nodes - self.nodes) / len(self.thinkers), _UNLIMITED)

        def drain(thinker: Struct) -> Callable[[], bool]:
            def job_after_job() -> bool:
                for job in queue:
                    work(thinker, job)
                    if cut_short(thinker):
                        return False
                return True

            thinker["meter"]["limit"] = thinker["meter"]["nodes"] + int(share)
            return job_after_job

        futures = [in_background(drain(thinker)) for thinker in self.thinkers]
        try:
            while wait(futures, min(_POLL_SECONDS, max(until * self._seconds - self.seconds, 0.001))).not_done:
                if self.seconds >= until * self._seconds or self.spent == math.inf:
                    self._halt()
        finally:
            self._halt()
        return all([future.result() for future in futures])  # noqa: C419 - every thread's error must be raised

    def _halt(self) -> None:
        for thinker in self.thinkers:
            thinker["meter"]["limit"] = 0


def cut_short(thinker: Struct) -> bool:
    return bool(thinker["meter"]["nodes"] >= thinker["meter"]["limit"])
