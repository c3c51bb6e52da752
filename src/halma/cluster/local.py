"""An executor on local processes.

`ProcessPoolExecutor` loses every running task when one worker dies, cannot stop a running task, and
needs a guard in the caller's main script. Here each thread of a pool drives one plain subprocess.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, ParamSpec, TypeVar

import cloudpickle

from halma.cluster import processes
from halma.errors import HalmaError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

MAX_WORKERS = 1024
_ATTEMPTS = 3
_WORKER = "import sys; sys.path[:] = sys.argv[1:]; from halma.cluster.worker import main; main()"


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class LocalExecutor(Executor):
    """Workers start as they are needed. Shutting down ends them at once, with whatever they are running."""

    def __init__(self, workers: int | None = None) -> None:
        if workers is not None and not 1 <= workers <= MAX_WORKERS:
            raise HalmaError(f"the number of workers must be from 1 to {MAX_WORKERS}, not {workers}")
        self._threads = ThreadPoolExecutor(workers or core_count())
        self._workers: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._open = True

    def submit(
        self, function: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        return self._threads.submit(self._run, cloudpickle.dumps(partial(function, *args, **kwargs)))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        with self._lock:
            self._open = False
            while self._workers:
                _dismiss(self._workers.popitem()[1])
        self._threads.shutdown(wait, cancel_futures=True)

    def _run(self, call: bytes) -> Any:
        for _ in range(_ATTEMPTS):
            worker = self._own_worker()
            assert worker.stdin
            assert worker.stdout
            try:
                pickle.dump(call, worker.stdin)
                worker.stdin.flush()
                answer = pickle.load(worker.stdout)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                with self._lock:
                    if self._workers.pop(threading.get_ident(), None):
                        _dismiss(worker)
                continue
            result, error = pickle.loads(answer)
            if error:
                raise error
            return result
        raise HalmaError(f"{_ATTEMPTS} workers in a row died on one task; is the machine out of memory?")

    def _own_worker(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if not self._open:
                raise CancelledError
            if (thread := threading.get_ident()) not in self._workers:
                command = [sys.executable, "-c", _WORKER, *sys.path]
                self._workers[thread] = processes.start(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            return self._workers[thread]


def _dismiss(worker: subprocess.Popen[bytes]) -> None:
    processes.end(worker)
    for pipe in filter(None, (worker.stdin, worker.stdout)):
        with suppress(OSError):
            pipe.close()
