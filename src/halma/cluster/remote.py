"""An executor on a Dask cluster."""

import asyncio
import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from halma.errors import HalmaError, quoted
from halma.extras import needing_extra

_CONNECT_SECONDS = 6


@contextmanager
def dask_executor(scheduler: str) -> Iterator[Executor]:
    with needing_extra("cluster", "a Dask scheduler"):
        import distributed
    name = f"the scheduler at {quoted(scheduler, 100)}"
    with _without_dask_logs():
        client = _connect(distributed, scheduler, name)
        try:
            if not client.nthreads():
                logging.getLogger(__name__).warning("Waiting for a worker to join %s.", name)
            # A pure task would be shared with an equal one, and two equal games are still two games.
            yield client.get_executor(pure=False)
        except distributed.KilledWorker:
            raise HalmaError("worker after worker died on one task; are they out of memory?") from None
        except ModuleNotFoundError as error:
            raise HalmaError(f"a worker lacks {error.name}; install this release of halma on each") from None
        except (CancelledError, distributed.comm.CommClosedError, distributed.client.ClosedClientError):
            raise HalmaError(f"the connection to {name} was lost") from None
        finally:
            client.close(timeout=_CONNECT_SECONDS)


def _connect(distributed: Any, scheduler: str, name: str) -> Any:
    try:
        # Given no address, Dask would start a cluster of its own.
        host, port = distributed.comm.get_address_host_port(scheduler)
    except (ValueError, TypeError, NotImplementedError):
        host, port = "", 0
    if not (host and 0 < port < 1 << 16):
        raise HalmaError(f"{quoted(scheduler, 100)} is no scheduler's address; write tcp://HOST:PORT")
    try:
        # A thread, since a notebook has an event loop running already.
        with ThreadPoolExecutor(1) as thread:
            kind = thread.submit(asyncio.run, _kind_of_server(distributed, scheduler)).result()
        if kind == "Scheduler":
            return distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception:  # Dask has no one error for a peer that speaks something else
        pass
    raise HalmaError(f"{name} does not answer; is `dask scheduler` running there?")


async def _kind_of_server(distributed: Any, address: str) -> str:
    """`Client` waits for ever on a port that accepts and stays silent, so this asks first."""
    security = distributed.Security().get_connection_args("client")
    async with distributed.rpc(address, timeout=_CONNECT_SECONDS, connection_args=security) as server:
        return str((await asyncio.wait_for(server.identity(), _CONNECT_SECONDS))["type"])


@contextmanager
def _without_dask_logs() -> Iterator[None]:
    """Dask logs a traceback for each failure that is reported here in a line."""
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        logger.setLevel(level)
