"""Every limit of the server, in one place. `docs/browser.md` lists them for users."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from halma.web.refusal import RefusedError

BODY_BYTES = 64 << 10
RECORD_BYTES = 2 << 20
GUEST_RECORD_BYTES = 256 << 10
NAME_LENGTH = 60
PLIES = 5_000  # of one game, variations included
IMPORTED_GAMES = 2_000
PUZZLE_MOVES = 1_000
PAGE_OF_GAMES = 100

ANALYSIS_SECONDS = 30
REVIEW_SECONDS = 300
SOLVE_SECONDS = 600
GUEST_SOLVE_SECONDS = 60
SOLVE_MEGABYTES = 2048
WAITING_SEARCHES = 8  # in each lane
WAITING_COMPUTERS = 256
SOCKETS = 2_000
GUEST_SOCKETS = 50  # from one address

_MOST_CLIENTS = 4096


class Rate:
    """A token bucket for each client: `burst` at once, and `per_second` from then on."""

    def __init__(self, what: str, per_second: float, burst: int) -> None:
        self._what, self._per_second, self._burst = what, per_second, burst
        self._buckets: dict[str, tuple[float, float]] = {}

    def charge(self, client: str) -> None:
        now = time.monotonic()
        left, then = self._buckets.pop(client, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._per_second)
        self._buckets[client] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > _MOST_CLIENTS:
            del self._buckets[next(iter(self._buckets))]
        if left < 1:
            reason = f"too many {self._what}: the limit is {self._per_second:g} a second; wait a moment"
            raise RefusedError(HTTPStatus.TOO_MANY_REQUESTS, reason)


class Rates:
    def __init__(self) -> None:
        self.owner = Rate("requests", 1_000, 20_000)
        self.guest = Rate("requests", 30, 200)
        self.costly_owner = Rate("searches and records", 20, 200)
        self.costly_guest = Rate("searches and records", 3, 30)


class Sockets:
    """Counts the pages that follow a game."""

    def __init__(self) -> None:
        self._open: Counter[str] = Counter()

    @contextmanager
    def held(self, client: str, *, is_owner: bool) -> Iterator[None]:
        if self._open.total() >= SOCKETS or (not is_owner and self._open[client] >= GUEST_SOCKETS):
            raise RefusedError(HTTPStatus.TOO_MANY_REQUESTS, "too many pages are following games")
        self._open[client] += 1
        try:
            yield
        finally:
            self._open[client] -= 1
            if not self._open[client]:
                del self._open[client]
