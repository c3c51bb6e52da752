"""A local worker: pickled calls come in on standard input, and their results leave on standard output."""

import os
import pickle
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO

import cloudpickle

from halma.cluster import processes


def main() -> None:
    # The pipes move aside, so that a task that reads or prints cannot disturb them.
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    calls: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(inbox, calls), daemon=True).start()
    while True:
        answer = _answer(calls.get())
        with suppress(OSError):
            pickle.dump(answer, outbox)
            outbox.flush()


def _listen(inbox: BinaryIO, calls: SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent dies, even by `kill -9`, and then the worker goes too."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            calls.put(pickle.load(inbox))
    processes.end_descendants(os.getpid())
    os._exit(0)


def _answer(call: bytes) -> bytes:
    try:
        return bytes(cloudpickle.dumps((pickle.loads(call)(), None)))
    except Exception as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        return bytes(cloudpickle.dumps((None, error)))
