"""A bounded pool of worker processes, in lanes, so that no kind of search waits for another kind."""

import asyncio
import json
import os
import secrets
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from typing import Any, TypeAlias

from halma.errors import HalmaError
from halma.web import limits
from halma.web.refusal import RefusedError

Event: TypeAlias = dict[str, Any]

_LONGEST_LINE = 16 << 20
_HUNG_SECONDS = 2 * limits.SOLVE_SECONDS


def _is_last(event: Event) -> bool:
    return "result" in event or "error" in event


class _Worker:
    """One process that runs `worker.py`, and speaks in lines of JSON."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin
        assert process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout

    @classmethod
    async def start(cls, *, background: bool) -> "_Worker":
        command = [sys.executable, "-P", "-m", "halma.web.searches.worker", *["--background"] * background]
        pipe = asyncio.subprocess.PIPE
        # A group of its own keeps the terminal's Ctrl-C from it even while it starts.
        start = asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, limit=_LONGEST_LINE, process_group=0)
        return cls(await start)

    @property
    def is_alive(self) -> bool:
        return self._process.returncode is None

    def send(self, message: object) -> None:
        self._input.write(json.dumps(message).encode() + b"\n")

    async def run(self, job: object, report: Callable[[Event], None]) -> Event:
        self.send(job)
        async with asyncio.timeout(_HUNG_SECONDS):
            while line := await self._output.readline():
                event: Event = json.loads(line)
                if _is_last(event):
                    return event
                report(event)
        raise ConnectionError("its process ended")

    async def end(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._process.wait()


class Search:
    """One job. Its events are `progress` or `compiling`, and at last one `result` or `error`."""

    def __init__(self, lane: "Lane", job: object, after: "Search | None") -> None:
        self.id = secrets.token_hex(12)
        self._events: asyncio.Queue[Event] = asyncio.Queue()
        self._worker: _Worker | None = None
        self.task = asyncio.create_task(self._run(lane, job, after))
        self.task.add_done_callback(self._finish)

    def stop(self) -> None:
        """A search that has begun ends with the best that it has found."""
        if self._worker:
            self._worker.send("stop")
        else:
            self.task.cancel()

    async def events(self) -> AsyncIterator[Event]:
        """Leaving early stops the search."""
        try:
            while not _is_last(event := await self._events.get()):
                yield event
            yield event
        finally:
            self.stop()

    async def result(self) -> Any:
        last = [event async for event in self.events()][-1]
        if "error" in last:
            raise HalmaError(last["error"])
        return last["result"]

    async def _run(self, lane: "Lane", job: object, after: "Search | None") -> Event:
        if after and not after.task.done():
            self._events.put_nowait({"compiling": True})
            await asyncio.wait([after.task])
        async with lane.worker() as worker:
            self._worker = worker
            try:
                return await worker.run(job, self._events.put_nowait)
            finally:
                self._worker = None

    def _finish(self, task: asyncio.Task[Event]) -> None:
        if task.cancelled():
            self._events.put_nowait({"error": "the search was cancelled"})
        elif error := task.exception():
            self._events.put_nowait({"error": f"the search failed: {str(error) or 'it did not answer'}"})
        else:
            self._events.put_nowait(task.result())


class Lane:
    """Up to `workers` searches at once. Processes start when they are first needed, and are then kept."""

    def __init__(self, workers: int, warm_up: str, *, background: bool) -> None:
        self._workers, self._warm_up_task, self._background = workers, warm_up, background
        self._free = asyncio.Semaphore(workers)
        self._idle: list[_Worker] = []
        self._warm_up: Search | None = None
        self.searches: dict[str, Search] = {}

    @property
    def is_ready(self) -> bool:
        return self._warm_up is not None and self._warm_up.task.done()

    @property
    def share(self) -> float:
        """The part of a worker that one more search can count on: 1 unless they are all busy."""
        return min(1.0, self._workers / (len(self.searches) + 1))

    def prepare(self) -> None:
        """Load or compile the kernel. Searches wait for this, so that two do not compile the same."""
        self._warm_up = self._warm_up or self._start(self._warm_up_task, {})

    def check_room(self) -> None:
        if len(self.searches) >= self._workers + limits.WAITING_SEARCHES:
            reason = f"the queue of searches is full ({limits.WAITING_SEARCHES} are waiting); try again soon"
            raise RefusedError(HTTPStatus.TOO_MANY_REQUESTS, reason)

    def start(self, task: str, **arguments: object) -> Search:
        self.prepare()
        return self._start(task, arguments)

    @asynccontextmanager
    async def worker(self) -> AsyncIterator[_Worker]:
        async with self._free:
            self._idle = [worker for worker in self._idle if worker.is_alive]
            worker = self._idle.pop() if self._idle else await _Worker.start(background=self._background)
            try:
                yield worker
            except BaseException:
                await worker.end()
                raise
            self._idle.append(worker)

    async def close(self) -> None:
        tasks = [search.task for search in self.searches.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, *(worker.end() for worker in self._idle), return_exceptions=True)

    def _start(self, task: str, arguments: dict[str, object]) -> Search:
        search = Search(self, {"task": task, "arguments": arguments}, self._warm_up)
        self.searches[search.id] = search
        search.task.add_done_callback(lambda _: self.searches.pop(search.id))
        return search


class Pool:
    def __init__(self) -> None:
        cores = os.cpu_count() or 1
        self.moves = Lane(min(4, max(2, cores // 2)), "warm_engine", background=False)
        self.analysis = Lane(2, "warm_engine", background=True)
        self.puzzles = Lane(2, "warm_solver", background=True)
        self.lanes = (self.moves, self.analysis, self.puzzles)
