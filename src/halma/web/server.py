"""Running the application until Ctrl-C."""

import asyncio
import gc
import logging
import socket
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import platformdirs
import uvicorn

from halma.web import limits
from halma.web.addresses import Addresses, listen
from halma.web.app import create_app
from halma.web.database import Database
from halma.web.site import Site


def default_database() -> Path:
    return platformdirs.user_data_path("halma", appauthor=False) / "halma.sqlite3"


def run(host: str, port: int | None, path: Path, names: Sequence[str], announce: Callable[[Addresses], None]) -> None:
    """`announce` is called once connections are accepted."""
    logging.basicConfig(format="halma: %(message)s")
    with ExitStack() as resources:
        sockets, addresses = listen(host, port, names)
        for each in sockets:
            resources.enter_context(each)
        site = Site(resources.enter_context(closing(Database(path))), addresses)
        config = uvicorn.Config(
            create_app(site),
            log_config=None,
            log_level="error",
            access_log=False,
            server_header=False,
            ws="websockets-sansio",
            ws_max_size=limits.BODY_BYTES,
            ws_per_message_deflate=False,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=2,
        )
        gc.freeze()  # full collections would otherwise walk all that was imported, and delay a move by 50 ms
        announce(addresses)
        # The default event loop is the one that can run worker processes on Windows too.
        asyncio.run(_Server(config, site).serve(sockets))


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, site: Site) -> None:
        super().__init__(config)
        self._site = site

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """End the searches first, or their streams would hold their connections open."""
        await self._site.close()
        await super().shutdown(sockets)
