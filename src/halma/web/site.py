"""The parts of a running server, put together."""

import asyncio

from halma.web import limits
from halma.web.addresses import Addresses
from halma.web.database import Database
from halma.web.games.computers import Computers
from halma.web.games.lobby import Lobby
from halma.web.games.store import Store
from halma.web.puzzles.bests import Bests
from halma.web.searches.pool import Pool


class Site:
    def __init__(self, database: Database, addresses: Addresses) -> None:
        self.addresses = addresses
        self.rates = limits.Rates()
        self.sockets = limits.Sockets()
        self.pool = Pool()
        self.lobby = Lobby(Store(database))
        self.computers = Computers(self.lobby, self.pool.moves)
        self.bests = Bests(database)

    def start(self) -> None:
        self.pool.moves.prepare()
        self.computers.resume()

    async def close(self) -> None:
        await self.computers.close()
        await asyncio.gather(*(lane.close() for lane in self.pool.lanes))
