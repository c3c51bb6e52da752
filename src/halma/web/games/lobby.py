"""All tables: changing one safely, and telling those who follow it."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus

from halma.web.games.store import Store
from halma.web.games.table import Table
from halma.web.refusal import RefusedError

HEARTBEAT_SECONDS = 5


class Lobby:
    """The database has the last word on a table, so even two servers on one file agree."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.on_change: Callable[[Table], None] = lambda _: None
        self._followers: dict[str, set[asyncio.Queue[Table | None]]] = {}

    def table(self, table_id: str) -> Table:
        if table := self.store.table(table_id):
            return table
        self._check_stored(table_id)
        raise RefusedError(HTTPStatus.INTERNAL_SERVER_ERROR, "this game is damaged in the database")

    async def add(self, table: Table) -> None:
        await self.store.add([table])
        self.on_change(table)

    async def change(self, table_id: str, action: Callable[[Table], Table]) -> Table:
        """Apply `action`, and return once the result is on disk. It is judged anew if another came first."""
        while True:
            before = self.table(table_id)
            if (after := action(before)) is before:
                return before
            if saved := await self._save(after):
                return saved

    async def rematch(self, table_id: str) -> str:
        """The id of a table's one rematch, which the first to ask creates."""
        while not (table := self.table(table_id)).rematch:
            successor = table.next_table()
            await self._save(replace(table, rematch=successor.id, undo=None), successor)
        return table.rematch

    async def delete(self, table_id: str) -> None:
        self._check_stored(table_id)
        await self.store.delete(table_id)
        self._tell(table_id, None)

    async def follow(self, table_id: str) -> AsyncGenerator[Table | None]:
        """A table now and after each change, until it is deleted. None is a heartbeat."""
        news: asyncio.Queue[Table | None] = asyncio.Queue(1)
        followers = self._followers.setdefault(table_id, set())
        followers.add(news)
        try:
            table = self.store.table(table_id)
            while table:
                yield table
                while not (newer := await _next(news)) and self.store.version(table_id) == table.version:
                    yield None
                table = newer or self.store.table(table_id)
        finally:
            followers.remove(news)
            if not followers:
                del self._followers[table_id]

    def _check_stored(self, table_id: str) -> None:
        if self.store.version(table_id) is None:
            raise RefusedError(HTTPStatus.NOT_FOUND, "there is no such game; it may have been deleted")

    async def _save(self, table: Table, *successors: Table) -> Table | None:
        table = replace(table, version=table.version + 1)
        if not await self.store.replace(table, successors):
            return None
        self._tell(table.id, table)
        for changed in (table, *successors):
            self.on_change(changed)
        return table

    def _tell(self, table_id: str, table: Table | None) -> None:
        for news in self._followers.get(table_id, ()):
            if news.full():
                news.get_nowait()  # a slow follower needs only the newest
            news.put_nowait(table)


async def _next(news: asyncio.Queue[Table | None]) -> Table | None:
    with suppress(TimeoutError):
        async with asyncio.timeout(HEARTBEAT_SECONDS):
            return await news.get()
    return None
