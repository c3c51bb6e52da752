"""An executor on a Dask cluster."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from typing import Any

from halma.errors import HalmaError, quoted
from halma.extras import needing_extra

_CONNECT_SECONDS = 8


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
        distributed.comm.get_address_host_port(scheduler, strict=True)
        return distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError, NotImplementedError):
        raise HalmaError(f"{quoted(scheduler, 100)} is no scheduler's address; write tcp://HOST:PORT") from None
    except (OSError, RuntimeError):
        raise HalmaError(f"{name} does not answer; is `dask scheduler` running there?") from None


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
