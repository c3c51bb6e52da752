"""A worker process. Each line of its input is a job or `"stop"`, and each line of its output an event."""

import json
import os
import queue
import signal
import sys
import threading
import traceback
from typing import Any, TextIO

import psutil

from halma.errors import HalmaError
from halma.web.searches.tasks import TASKS, Control


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    if "--background" in sys.argv:
        _give_way()
    incoming, outgoing = _private_pipes()
    jobs: queue.SimpleQueue[tuple[dict[str, Any], threading.Event]] = queue.SimpleQueue()
    lock = threading.Lock()

    def send(event: dict[str, Any]) -> None:
        try:
            with lock:
                print(json.dumps(event), file=outgoing, flush=True)
        except OSError:
            os._exit(0)

    def listen() -> None:
        stop = threading.Event()
        for message in map(json.loads, incoming):
            if message == "stop":
                stop.set()
            else:
                stop = threading.Event()
                jobs.put((message, stop))
        os._exit(0)  # the server has gone, perhaps by `kill -9`

    threading.Thread(target=listen, daemon=True).start()
    while True:
        job, stop = jobs.get()
        send(_run(job, Control(stop, lambda progress: send({"progress": progress}))))


def _run(job: dict[str, Any], control: Control) -> dict[str, Any]:
    try:
        return {"result": TASKS[job["task"]](control, **job["arguments"])}
    except HalmaError as error:
        return {"error": str(error)}
    except Exception as error:
        traceback.print_exc()
        return {"error": f"the search failed: {error!r}"}


def _give_way() -> None:
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)


def _private_pipes() -> tuple[TextIO, TextIO]:
    """Move the pipes off the standard streams, where a library's stray output would garble them."""
    incoming, outgoing = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return incoming, outgoing


if __name__ == "__main__":
    main()
