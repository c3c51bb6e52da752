"""Plays the plies that no human has to: the computers' moves, and forced passes."""

import asyncio
import logging
from http import HTTPStatus

from halma.web import limits
from halma.web.games.lobby import Lobby
from halma.web.games.table import Table
from halma.web.refusal import RefusedError
from halma.web.searches.pool import Lane

_THINKING_SECONDS, _LEAST_SECONDS = 1.0, 0.01
_PACE_SECONDS = 0.25  # so that a game between computers can be followed
_PASS_SECONDS = 1.0  # a program that holds the seat may want to send the pass itself
_LONGEST_RETRY_SECONDS = 60

_log = logging.getLogger(__name__)


class Computers:
    def __init__(self, lobby: Lobby, lane: Lane) -> None:
        self._lobby, self._lane = lobby, lane
        self._playing: dict[str, asyncio.Task[None]] = {}
        lobby.on_change = self._attend

    def resume(self) -> None:
        """Take up the games that waited for a computer when the server last stopped."""
        for table_id in self._lobby.store.moving_themselves():
            self._start(table_id)

    def check_room(self) -> None:
        if len(self._playing) >= limits.WAITING_COMPUTERS:
            reason = f"{limits.WAITING_COMPUTERS} games are already waiting for the computer; try again soon"
            raise RefusedError(HTTPStatus.TOO_MANY_REQUESTS, reason)

    async def close(self) -> None:
        tasks = list(self._playing.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _attend(self, table: Table) -> None:
        if table.id not in self._playing and table.moves_itself:
            self._start(table.id)

    def _start(self, table_id: str) -> None:
        self._playing[table_id] = asyncio.create_task(self._play_on(table_id))

    async def _play_on(self, table_id: str) -> None:
        retry = 1
        try:
            while (table := self._lobby.store.table(table_id)) and table.moves_itself:
                try:
                    await self._play_one(table)
                except Exception as error:
                    _log.error("The computer could not move, and tries again in %d s: %s", retry, error)
                    await asyncio.sleep(retry)
                    retry = min(2 * retry, _LONGEST_RETRY_SECONDS)
        finally:
            del self._playing[table_id]

    async def _play_one(self, table: Table) -> None:
        pause = asyncio.sleep(_PASS_SECONDS if table.mover.is_human else _PACE_SECONDS)
        move, _ = await asyncio.gather(self._choose(table), pause)

        def play(now: Table) -> Table:
            # An undo or a resignation may have come during the search.
            return now.after(move) if now.moves == table.moves and not now.ending else now

        if self._lobby.store.version(table.id) is not None:
            await self._lobby.change(table.id, play)

    async def _choose(self, table: Table) -> str:
        if table.position.must_pass:
            return "pass"
        # With many games waiting, each thinks for less, so that all still get an answer in about a second.
        seconds = max(_LEAST_SECONDS, _THINKING_SECONDS * self._lane.share)
        search = self._lane.start("move", **game_arguments(table), level=table.mover.level, time=seconds)
        return str((await search.result())["move"])


def game_arguments(table: Table) -> dict[str, object]:
    """A table's game, as the tasks of a worker take it."""
    return {"rules": str(table.rules), "start": str(table.start), "moves": table.moves}
